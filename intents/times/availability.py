"""Reads when someone is free: "Mon-Fri 10:00-12:00; Sat 09:00-18:00", "weekdays after 6pm"."""

import re
from datetime import date

from msgspec import Struct

from core.availability import Availability, DatedSlot, WeeklySlot
from core.readings import Circumstances
from intents.times import hours
from intents.times.hours import HOUR, MIDNIGHT
from intents.times.pieces import Link, Piece, pieces_of, read_tokens
from intents.times.values import DAY, Clock, MuddleError, Part, Relation, Unit, Viewpoint

_CLAUSES = re.compile(r"[;|\n]")
_LONGEST_TEXT = 2000
_MOST_DATES = 366
_EVERY_DAY = range(7)
_Day = int | date
"""A weekday, or one date."""


class _Hours(Struct):
    relation: Relation | None = None
    part: Part | None = None
    clock: Clock | None = None
    until: "_Hours | None" = None


class _Offer(Struct):
    """Some days, and the hours that go with them."""

    days: list[_Day] = []
    hours: list[_Hours] = []


def read_availability(text: str, circumstances: Circumstances) -> Availability | None:
    """Named weekdays recur; "tomorrow" and "next Friday" do not. None if any part is unclear."""
    if len(text) > _LONGEST_TEXT:
        return None
    now = circumstances.now
    view = Viewpoint(now, now.date(), False, circumstances.dates)
    offers: list[_Offer] = []
    days_off: list[_Day] = []
    try:
        for clause in filter(str.strip, _CLAUSES.split(text)):
            _collect(_pieces(clause, view), offers, days_off, view)
        # Hours with no day mean every day, unless a day beside them could not be read.
        if any(o.days for o in offers) and any(o.hours and not o.days for o in offers):
            return None
        return _availability(offers, days_off)
    except (ValueError, OverflowError):
        return None


def _pieces(clause: str, view: Viewpoint) -> list[Piece]:
    tokens = read_tokens(clause, view)
    pieces = pieces_of(tokens, trusting=True)
    for token in tokens:
        is_used = any(piece.start <= token.start < piece.end for piece in pieces)
        # An hour or a "not" left over would make the rest say more than was meant.
        if not is_used and not {"digits", "dotted", "unclear", "not", "_not", "busy"}.isdisjoint(
            token.tags
        ):
            raise MuddleError
    if not pieces:
        raise MuddleError
    return pieces


def _collect(
    pieces: list[Piece], offers: list[_Offer], days_off: list[_Day], view: Viewpoint
) -> None:
    offers.append(offer := _Offer())
    hours_lead = excepting = False
    for piece in pieces:
        days = _days(piece, view)
        listed = excepting and days is not None and piece.link in (Link.AND, Link.OR)
        excepting = piece.relation is Relation.EXCEPT or listed
        if excepting:
            if days is None:
                raise MuddleError
            days_off += days
        elif days is None:
            if hours_lead and offer.days:
                offers.append(offer := _Offer())
            hours_lead = not offer.days
            _add_hours(offer.hours, piece)
        else:
            if offer.hours and not hours_lead:
                offers.append(offer := _Offer())
            if piece.link in (Link.TO, Link.DASH) and offer.days and days:
                days = _dates(offer.days[-1], days[-1])
            offer.days += days
            if piece.slot == "part_today":
                offer.hours.append(_Hours(part=piece.value))


def _days(piece: Piece, view: Viewpoint) -> list[_Day] | None:
    value = piece.value
    match piece.slot:
        case "clock" | "part":
            return None
        case "part_today":
            return [view.today]
        case "whenever":
            return []
        case "weekday":
            return list(value)
        case "cycle" if value.interval == 1 and not value.nth:
            return list(value.weekdays or _EVERY_DAY)
        case "days" if value.recurs is Unit.WEEKEND:
            return [5, 6]
        case "days" if piece.relation not in (Relation.AFTER, Relation.BEFORE, Relation.UNTIL):
            return _dates(value.first, value.last)
    raise MuddleError


def _dates(first: _Day, last: _Day) -> list[_Day]:
    if (
        isinstance(first, int)
        or isinstance(last, int)
        or not 0 <= (last - first).days < _MOST_DATES
    ):
        raise MuddleError
    return [first + DAY * step for step in range((last - first).days + 1)]


def _add_hours(listed: list[_Hours], piece: Piece) -> None:
    new = _Hours(piece.relation)
    setattr(new, piece.slot, piece.value)
    last = listed[-1] if listed and piece.link else None
    tail = last and (last.until or last)
    closes = piece.link in (Link.TO, Link.DASH) or piece.relation in (
        Relation.UNTIL,
        Relation.BEFORE,
    )
    between = last is not None and Relation.BETWEEN in (last.relation, piece.relation)
    if tail and piece.link is Link.BESIDE and getattr(tail, piece.slot) is None:
        setattr(tail, piece.slot, piece.value)
        tail.relation = piece.relation if piece.slot == "clock" else tail.relation
    elif last and not last.until and (closes or between):
        last.until = new
    else:
        listed.append(new)


def _span(said: _Hours) -> tuple[int, int]:
    """In seconds. An hour alone is an hour long."""
    clock, part, until = said.clock, said.part, said.until
    if clock and not part and until and until.clock and (until.clock.settled or until.part):
        clock = hours.opening(clock, hours.on_some_day(until.clock, until.part))
    start = hours.on_some_day(clock, part) if clock else part.start if part else 0
    if until and until.clock:
        return start, hours.closing(start, until.clock, until.part)
    if until and until.part:
        return start, until.part.end
    if said.relation in (Relation.AFTER, Relation.FROM):
        is_evening = clock and not clock.settled and not part and start < 9 * HOUR
        return start + hours.NOON * bool(is_evening), MIDNIGHT
    if said.relation in (Relation.BEFORE, Relation.UNTIL, Relation.BY):
        return (part.start if part and clock else 0), start
    return start, part.end if part and not clock else start + HOUR


def _availability(offers: list[_Offer], days_off: list[_Day]) -> Availability | None:
    weekly, dated = set(), set()
    for offer in [each for each in offers if each.days or each.hours] or offers:
        for start, end in map(_span, offer.hours) if offer.hours else [(0, MIDNIGHT)]:
            if start >= end:
                raise MuddleError
            for day in set(offer.days or _EVERY_DAY).difference(days_off):
                if isinstance(day, int):
                    weekly.add(WeeklySlot(day, start // 60, end // 60))
                elif day.weekday() not in days_off:
                    dated.add(DatedSlot(day, start // 60, end // 60))
    if not weekly and not dated:
        return None
    off = sorted({day for day in days_off if isinstance(day, date)})
    return Availability(tuple(sorted(weekly)), tuple(sorted(dated)), tuple(off))
