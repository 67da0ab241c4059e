"""Picks the days, hours and repeats out of a text, each with the small words around it."""

from enum import Enum, auto
from typing import Any

from msgspec import Struct

from intents.times.grammar import GRAMMAR
from intents.times.rules import Token
from intents.times.tokens import tokenise
from intents.times.values import Relation, Viewpoint

SLOTS = frozenset({
    "days", "weekday", "clock", "part", "part_today", "delay", "length", "now", "cycle", "count",
    "zone", "notice",
})  # fmt: skip
_LOOSE_SLOTS = SLOTS | {"whenever"}
PLAIN = (Relation.AT, Relation.ON, Relation.IN)
_GLUE = frozenset({"comma", "of", "_of", "dot", "colon", "bracket"})


class Link(Enum):
    """How a piece stands to the one before it."""

    APART = auto()
    BESIDE = auto()
    DASH = auto()
    TO = auto()
    AND = auto()
    OR = auto()


class Piece(Struct, gc=False):
    slot: str
    value: Any
    relation: Relation | None
    link: Link
    start: int
    end: int
    weak: bool
    """It has another common meaning, and nothing beside it says that it is a time."""
    aside: bool
    """It describes something else, or is denied: "Friday's meeting", "not today"."""


def read_tokens(text: str, view: Viewpoint) -> list[Token]:
    return GRAMMAR.rewrite(tokenise(text), view)


def pieces_of(tokens: list[Token], trusting: bool = False) -> list[Piece]:
    """`trusting` is for text known to be about times, where "sat" needs nothing beside it."""
    pieces: list[Piece] = []
    slots = _LOOSE_SLOTS if trusting else SLOTS
    taken = 0
    for index, token in enumerate(tokens):
        if index <= taken or slots.isdisjoint(token.tags):
            continue
        slot = min(slots.intersection(token.tags))
        left, leading = _reach_left(tokens, index, taken)
        right, trailing = _reach_right(tokens, index)
        relation = trailing if trailing and (not leading or leading in PLAIN) else leading
        link = _link(tokens[taken + 1 : left], tokens[taken]) if pieces else Link.APART
        if relation is Relation.UNTIL and link is Link.BESIDE and pieces[-1].slot == slot:
            link = Link.TO
        before, after = tokens[left - 1].tags, tokens[right + 1].tags
        weak = "weak" in token.tags and not _is_vouched_for(tokens, left, index, right, relation)
        if link is not Link.APART and not (weak and "word" in after and pieces[-1].weak):
            weak = pieces[-1].weak = False
        aside = (
            "not" in before
            or "_not" in after
            or relation is Relation.EXCEPT
            or ("the" in tokens[index - 1].tags and "word" in after and not relation)
            or (slot != "clock" and ("_of" in after or relation is Relation.FOR))
        )
        start, end = tokens[left].start, tokens[right].end
        pieces.append(Piece(slot, token.tags[slot], relation, link, start, end, weak, aside))
        taken = right
    return [piece for piece in pieces if trusting or not piece.weak]


def _is_vouched_for(
    tokens: list[Token], left: int, index: int, right: int, relation: Relation | None
) -> bool:
    if "weekday" in tokens[index].tags and "the" in tokens[index - 1].tags:
        return False  # "in the sun"
    if left == 1 and right == len(tokens) - 2:
        return True
    if "the" in tokens[index - 1].tags and "word" in tokens[right + 1].tags:
        return relation is Relation.IN  # "on the morning train"
    return relation is not None and relation is not Relation.FOR


def _reach_left(tokens: list[Token], index: int, taken: int) -> tuple[int, Relation | None]:
    left, relation = index, None
    while left - 1 > taken:
        tags = tokens[left - 1].tags
        if "leading" in tags:
            found = tags["leading"]
            # In "turn it on tomorrow" and "drop by at 5", the verb keeps its particle.
            if found in PLAIN and "bare" in tokens[index].tags:
                break
            if relation and not (relation in PLAIN and found in (Relation.EXCEPT, Relation.FROM)):
                break
            relation = found
        elif "about" in tags:
            if "_of" in tokens[index + 1].tags:  # "about tomorrow's meeting"
                break
        elif relation or "the" not in tags:
            break
        left -= 1
    return left, relation


def _reach_right(tokens: list[Token], index: int) -> tuple[int, Relation | None]:
    right, relation = index, None
    while "trailing" in (tags := tokens[right + 1].tags) or "_about" in tags:
        if relation is None or relation in PLAIN:
            relation = tags.get("trailing", relation)
        right += 1
    return right, relation


def _link(gap: list[Token], previous: Token) -> Link:
    if not gap:
        return Link.TO if "to" in previous.tags else Link.BESIDE
    if len(gap) <= 2:
        tags = gap[-1].tags
        if len(gap) == 1 or not _GLUE.isdisjoint(gap[0].tags):
            for tag, link in (
                ("dash", Link.DASH),
                ("to", Link.TO),
                ("and", Link.AND),
                ("or", Link.OR),
            ):
                if tag in tags:
                    return link
            if not _GLUE.isdisjoint(tags):
                return Link.BESIDE
    return Link.APART
