"""Finds the time that a sentence names."""

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from core.readings import Circumstances, When
from intents.times.grammar import GRAMMAR
from intents.times.mentions import choose, gather, is_said
from intents.times.pieces import pieces_of
from intents.times.recurrence import resolve_repeat
from intents.times.resolve import resolve
from intents.times.terms import terms_of
from intents.times.tokens import may_name_a_time, tokenise
from intents.times.values import Viewpoint

Spans = tuple[tuple[int, int], ...]


class Found(Struct, frozen=True):
    when: When
    spans: Spans
    """Where the time words are in the text, with their "at", "by" or "tak"."""


def find_time(text: str, circumstances: Circumstances, past: bool = False) -> Found | None:
    """`past` is the sentence's tense, which decides "kal" and weekdays."""
    if not may_name_a_time(text):
        return None
    now = circumstances.now
    try:
        return _find(text, Viewpoint(now, now.date(), past, circumstances.dates))
    except (ValueError, OverflowError):  # "31 February", "in 9999 years"
        return None


def _find(text: str, view: Viewpoint) -> Found | None:
    tokens = tokenise(text)
    if view.past and is_said("planned", tokens):  # "The hall is booked on Friday"
        view = replace(view, past=False)
    tokens = GRAMMAR.rewrite(tokens, view)
    pieces = pieces_of(tokens)
    if not pieces:
        return None
    if terms := terms_of(pieces, view):
        spans = [(piece.start, piece.end) for piece in pieces]
        spans += [(one.end, other.start) for one, other in pairwise(pieces) if other.link]
        return Found(resolve_repeat(terms, view), _merged(spans))
    mention = choose(gather(pieces, view), tokens, view)
    if mention is None:
        return None
    spans = mention.spans + mention.until.spans if mention.until else mention.spans
    return Found(resolve(mention, view), _merged(spans))


def _merged(spans: list[tuple[int, int]]) -> Spans:
    if len(spans) == 1:
        return (spans[0],)
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
