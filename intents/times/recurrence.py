"""Writes a repeat as an RFC 5545 rule, and finds its first occurrence."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from core.readings import Assumption, When
from intents.times import hours
from intents.times.almanac import add, add_months
from intents.times.hours import DEFAULT_HOUR, HOUR, MIDNIGHT, on_the_wall
from intents.times.mentions import days_of
from intents.times.pieces import Link, Piece
from intents.times.values import (
    DAY,
    SECONDS,
    Clock,
    Cycle,
    Days,
    Length,
    MuddleError,
    Part,
    Relation,
    Unit,
    Viewpoint,
)

_FREQUENCIES = {
    Unit.MINUTE: "MINUTELY",
    Unit.HOUR: "HOURLY",
    Unit.DAY: "DAILY",
    Unit.WEEK: "WEEKLY",
    Unit.MONTH: "MONTHLY",
    Unit.YEAR: "YEARLY",
}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_ENDINGS = (Relation.UNTIL, Relation.BY, Relation.BEFORE)
_FURTHEST_START = 366 * 2


class _Terms(Struct):
    """All that the sentence says about its repeat."""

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


def resolve_repeat(pieces: list[Piece], view: Viewpoint) -> When:
    terms = _Terms(
        next(p.value for p in pieces if p.slot == "cycle" and p.relation is not Relation.EXCEPT),
        view.today,
    )
    excepting = False
    for piece in pieces:
        listed = excepting and piece.link in (Link.AND, Link.OR, Link.BESIDE) and not piece.relation
        excepting = piece.relation is Relation.EXCEPT or (
            listed and piece.slot in ("days", "weekday", "cycle")
        )
        (_note_exception if excepting else _note)(terms, piece, view)
    cycle = _without(terms.cycle, terms.days_off)
    times, assumed = _times(terms)
    due = _first_occurrence(cycle, terms, times, view)
    local = due.astimezone(view.now.tzinfo)
    moved = (local.date() - due.date()).days
    cycle = replace(cycle, weekdays=tuple((day + moved) % 7 for day in cycle.weekdays))
    rule = _pattern(cycle)
    if len(times) > 1 and not terms.zone:
        rule += _several_times(times)
    if terms.length and terms.length.unit not in SECONDS:
        terms.last = add(due.date(), terms.length) - DAY
    end = on_the_wall(terms.last, MIDNIGHT - 1, due.tzinfo) if terms.last else None
    if terms.length and terms.length.unit in SECONDS and cycle.unit in SECONDS:
        end = hours.after(view.now, terms.length.count * SECONDS[terms.length.unit])
    if terms.closes and cycle.unit in SECONDS:
        end = on_the_wall(
            terms.last or due.date(), hours.closing(hours.seconds_of(due), terms.closes), due.tzinfo
        )
    if end and end < due:
        raise MuddleError
    if end:
        rule.append(f"UNTIL={end.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    elif terms.count:
        rule.append(f"COUNT={terms.count}")
    return When(
        start=local,
        due=local,
        assumed=assumed,
        repeat=";".join(rule),
        skip=tuple(sorted(terms.skip)),
    )


def _note(terms: _Terms, piece: Piece, view: Viewpoint) -> None:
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
            _note_days(terms, value if piece.slot == "days" else days_of(value, view), piece, ends)
        case "length" | "count" | "zone" if piece.link is not Link.APART or piece.relation:
            setattr(terms, piece.slot, value)


def _note_days(terms: _Terms, days: Days, piece: Piece, ends: bool) -> None:
    cycle = terms.cycle
    if cycle.unit is Unit.MONTH and days.recurs is Unit.MONTH and not cycle.nth:
        terms.cycle = replace(cycle, nth=days.first.day)
    elif ends and piece.relation is not Relation.FROM:
        terms.last = days.first - DAY if piece.relation is Relation.BEFORE else days.last
    else:
        terms.first = max(
            terms.first, days.last + DAY if piece.relation is Relation.AFTER else days.first
        )
        if days.first != days.last and piece.relation not in (Relation.FROM, Relation.AFTER):
            terms.last = days.last


def _note_exception(terms: _Terms, piece: Piece, view: Viewpoint) -> None:
    value = piece.value
    if piece.slot in ("weekday", "cycle"):
        terms.days_off.update(value if piece.slot == "weekday" else value.weekdays)
    elif piece.slot == "days" and value.recurs is Unit.WEEKEND:
        terms.days_off.update((5, 6))
    elif piece.slot == "days":
        size = min((value.last - value.first).days + 1, 366)
        terms.skip.update(value.first + DAY * step for step in range(size))


def _without(cycle: Cycle, days_off: set[int]) -> Cycle:
    weekdays = set(cycle.weekdays or (range(7) if days_off else ())) - days_off
    if days_off and not weekdays:
        raise MuddleError
    unit = Unit.WEEK if weekdays and cycle.unit is Unit.DAY and cycle.interval == 1 else cycle.unit
    return replace(cycle, unit=unit, weekdays=tuple(weekdays))


def _times(terms: _Terms) -> tuple[list[int], Assumption | None]:
    clocks, parts = terms.clocks, terms.parts
    if clocks:
        if terms.closes and terms.closes.settled:
            clocks = [hours.opening(clocks[0], terms.closes.seconds)]
        paired = [parts[min(i, len(parts) - 1)] if parts else None for i in range(len(clocks))]
        times: list[int] = []
        for clock, part in zip(clocks, paired, strict=True):
            seconds = hours.on_some_day(clock, part) % MIDNIGHT
            # The second 8 of "at 8 and 8" is the evening's.
            times.append(
                seconds + hours.NOON if seconds in times and seconds < hours.NOON else seconds
            )
        return sorted(set(times)), None if parts or clocks[0].settled else Assumption.AM_OR_PM
    if parts:
        return sorted({part.due for part in parts}), Assumption.PART_OF_DAY
    if terms.cycle.unit in SECONDS:
        return [], None
    return [hour * HOUR for hour in terms.cycle.hours] or [DEFAULT_HOUR], Assumption.HOUR


def _first_occurrence(cycle: Cycle, terms: _Terms, times: list[int], view: Viewpoint) -> datetime:
    now = view.now
    zone = ZoneInfo(terms.zone) if terms.zone else now.tzinfo
    if not times and terms.first == view.today:
        return hours.after(now, cycle.interval * SECONDS[cycle.unit])
    day = terms.first
    for _ in range(_FURTHEST_START):
        if day not in terms.skip and _falls_on(cycle, day):
            for seconds in times or [Part.MORNING.due]:
                if (moment := on_the_wall(day, seconds, zone)) > now:
                    return moment
        by_date = cycle.unit in (Unit.WEEK, Unit.MONTH, Unit.YEAR) and not (
            cycle.weekdays or cycle.nth
        )
        day = add(day, Length(1, cycle.unit)) if by_date else day + DAY
    raise MuddleError


def _falls_on(cycle: Cycle, day: date) -> bool:
    if cycle.weekdays and day.weekday() not in cycle.weekdays:
        return False
    if not cycle.nth:
        return True
    size = (add_months(day.replace(day=1), 1) - DAY).day
    if cycle.weekdays:
        return day.day + 7 > size if cycle.nth < 0 else (day.day + 6) // 7 == cycle.nth
    return day.day == (size if cycle.nth < 0 else min(cycle.nth, size))


def _pattern(cycle: Cycle) -> list[str]:
    rule, nth = [f"FREQ={_FREQUENCIES[cycle.unit]}"], cycle.nth
    if cycle.interval > 1:
        rule.append(f"INTERVAL={cycle.interval}")
    if cycle.weekdays:
        rule.append(
            "BYDAY=" + ",".join(f"{nth or ''}{_WEEKDAYS[d]}" for d in sorted(cycle.weekdays))
        )
    elif nth in (29, 30):  # a month too short for it uses its last day
        rule += ["BYMONTHDAY=" + ",".join(map(str, range(28, nth + 1))), "BYSETPOS=-1"]
    elif nth:
        rule.append(f"BYMONTHDAY={-1 if nth == 31 else nth}")
    return rule


def _several_times(times: list[int]) -> list[str]:
    """One rule crosses its hours with its minutes, so it cannot say 8:00 and 20:30."""
    on_hours, minutes = sorted({t // HOUR for t in times}), {t % HOUR for t in times}
    if len(minutes) > 1:
        raise MuddleError
    return ["BYHOUR=" + ",".join(map(str, on_hours))]
