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
_NOT_WHEN, _NOT_WHEN_CLOCK = (Relation.EXCEPT, Relation.FOR), (Relation.EXCEPT,)
_GLUE = frozenset({"comma", "of", "_of", "dot", "colon", "bracket", "likely"})


class Link(Enum):
    """How a piece is joined to the one before it."""

    BESIDE = auto()
    DASH = auto()
    TO = auto()
    AND = auto()
    OR = auto()


class Piece(Struct, gc=False):
    slot: str
    value: Any
    relation: Relation | None
    link: Link | None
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
    taken, any_weak = 0, False
    for index, token in enumerate(tokens):
        for slot in token.tags:
            if slot in slots and index > taken:
                piece, taken = _piece(slot, tokens, index, taken, pieces[-1] if pieces else None)
                pieces.append(piece)
                any_weak |= piece.weak
    return [piece for piece in pieces if not piece.weak] if any_weak and not trusting else pieces


def _piece(
    slot: str, tokens: list[Token], index: int, taken: int, last: Piece | None
) -> tuple[Piece, int]:
    """The piece around this token, and its last token. `taken` is that of the `last` piece."""
    tags = tokens[index].tags
    left, leading = _reach_left(tokens, index, taken)
    right, trailing = _reach_right(tokens, index)
    relation = trailing if trailing and (not leading or leading in PLAIN) else leading
    before, after = tokens[left - 1].tags, tokens[right + 1].tags
    weak = "weak" in tags and not _is_vouched_for(tokens, left, index, right, relation)
    link = None
    if last and (link := _link(tokens[taken + 1 : left], tokens[taken])):
        if not (weak and "word" in after and last.weak):
            weak = last.weak = False
        if last.slot == slot and relation is Relation.UNTIL and link is Link.BESIDE:
            link = Link.TO
    aside = (
        "not" in before
        or "_not" in after
        or (slot != "clock" and "_of" in after)
        or (
            relation in (_NOT_WHEN_CLOCK if slot == "clock" else _NOT_WHEN)
            if relation
            else "word" in after and "the" in tokens[index - 1].tags
        )
    )
    start, end = tokens[left].start, tokens[right].end
    return Piece(slot, tags[slot], relation, link, start, end, weak, aside), right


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


def _link(gap: list[Token], previous: Token) -> Link | None:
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
    return None
