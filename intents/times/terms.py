"""Gathers all that a sentence says about its repeat: days, hours, start, end and exceptions."""

from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from intents.times.almanac import days_of
from intents.times.pieces import Link, Piece
from intents.times.values import (
    DAY,
    SECONDS,
    Clock,
    Cycle,
    Days,
    Length,
    Part,
    Relation,
    Unit,
    Viewpoint,
)

_ENDINGS = (Relation.UNTIL, Relation.BY, Relation.BEFORE)


class Terms(Struct):
    cycle: Cycle
    first: date
    clocks: list[Clock] = []
    parts: list[Part] = []
    days_off: set[int] = set()
    skip: set[date] = set()
    last: date | None = None
    closes: Clock | None = None
    length: Length | None = None
    count: int | None = None
    zone: str | None = None


def terms_of(pieces: list[Piece], view: Viewpoint) -> Terms | None:
    """None if the sentence's time does not repeat."""
    for piece in pieces:
        if piece.slot == "cycle" and piece.relation is not Relation.EXCEPT:
            return _terms(piece.value, pieces, view)
    return None


def _terms(cycle: Cycle, pieces: list[Piece], view: Viewpoint) -> Terms | None:
    terms, excepting = Terms(cycle, view.today), False
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        joins_cycle = following and following.slot == "cycle" and following.link
        if not piece.link and not joins_cycle and _is_another_time(piece, cycle):
            return None
        listed = excepting and piece.link is not None and not piece.relation
        excepting = piece.relation is Relation.EXCEPT or (
            listed and piece.slot in ("days", "weekday", "cycle")
        )
        (_note_exception if excepting else _note)(terms, piece, view)
    return terms


def _is_another_time(piece: Piece, cycle: Cycle) -> bool:
    """The "tomorrow" of "tomorrow I'll ask why the lift stops every day"."""
    if piece.relation not in (None, Relation.ON):
        return False
    if piece.slot == "weekday":
        return bool(cycle.weekdays) or cycle.unit is not Unit.WEEK
    if piece.slot == "days":
        return piece.value.recurs is not cycle.unit
    return piece.slot in ("delay", "part_today")


def _note(terms: Terms, piece: Piece, view: Viewpoint) -> None:
    value, cycle = piece.value, terms.cycle
    ends = piece.relation in _ENDINGS or piece.link is Link.TO
    match piece.slot:
        case "clock" if (piece.link in (Link.TO, Link.DASH) and terms.clocks) or (
            ends and cycle.unit in SECONDS
        ):
            terms.closes = value
        case "clock":
            terms.clocks.append(value)
        case "part" | "part_today":
            terms.parts.append(value)
        case "cycle" if value.weekdays and value is not cycle:
            terms.cycle = replace(cycle, weekdays=cycle.weekdays + value.weekdays)
        case "weekday" if (
            piece.relation is not Relation.FROM
            and not (ends and cycle.unit is not Unit.WEEK)
            and not (ends and cycle.weekdays)
        ):
            terms.cycle = replace(cycle, weekdays=cycle.weekdays + value)
        case "weekday" | "days":
            _note_days(terms, days_of(value, view), piece, ends)
        case "length" | "count" | "zone" if piece.link or piece.relation:
            setattr(terms, piece.slot, value)


def _note_days(terms: Terms, days: Days, piece: Piece, ends: bool) -> None:
    cycle = terms.cycle
    if cycle.unit is Unit.MONTH and days.recurs is Unit.MONTH and not cycle.nth:
        terms.cycle = replace(cycle, nth=days.first.day)
    elif ends and piece.relation is not Relation.FROM:
        terms.last = days.first - DAY if piece.relation is Relation.BEFORE else days.last
    else:
        terms.first = max(
            terms.first, days.last + DAY if piece.relation is Relation.AFTER else days.first
        )
        is_open = days.due and piece.relation in (Relation.FROM, Relation.AFTER)
        if days.first != days.last and not is_open:
            terms.last = days.last


def _note_exception(terms: Terms, piece: Piece, view: Viewpoint) -> None:
    value = piece.value
    if piece.slot in ("weekday", "cycle"):
        terms.days_off.update(value if piece.slot == "weekday" else value.weekdays)
    elif piece.slot == "days" and value.recurs is Unit.WEEKEND:
        terms.days_off.update((5, 6))
    elif piece.slot == "days":
        size = min(value.size, 366)
        terms.skip.update(value.first + DAY * step for step in range(size))
