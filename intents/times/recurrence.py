"""Writes a repeat as an RFC 5545 rule, and finds its first occurrence."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from core.readings import Assumption, When
from intents.times import hours
from intents.times.almanac import add, add_months
from intents.times.hours import DEFAULT_HOUR, HOUR, MIDNIGHT, on_the_wall
from intents.times.terms import Terms
from intents.times.values import (
    DAY,
    SECONDS,
    Cycle,
    Length,
    MuddleError,
    Part,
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
_FURTHEST_START = 366 * 2


def resolve_repeat(terms: Terms, view: Viewpoint) -> When:
    cycle = _without(terms.cycle, terms.days_off)
    times, assumed = _times(terms)
    first = _first_occurrence(cycle, terms, times, view)
    due = first.astimezone(view.now.tzinfo)
    # Named in another zone, the time may fall on another weekday here.
    moved = (due.date() - first.date()).days
    if moved and cycle.nth:
        raise MuddleError
    cycle = replace(cycle, weekdays=tuple((day + moved) % 7 for day in cycle.weekdays))
    offset = hours.seconds_of(due) - hours.seconds_of(first) if terms.zone else 0
    rule = (
        _several_times(cycle, [(t + offset) % MIDNIGHT for t in times])
        if len(times) > 1
        else _pattern(cycle)
    )
    if end := _end(terms, first, view):
        if end < first:
            raise MuddleError
        rule.append(f"UNTIL={end.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    elif terms.count:
        rule.append(f"COUNT={terms.count}")
    skip = tuple(sorted(terms.skip))
    return When(start=due, due=due, assumed=assumed, repeat=";".join(rule), skip=skip)


def _end(terms: Terms, first: datetime, view: Viewpoint) -> datetime | None:
    length, last = terms.length, terms.last
    if length and length.unit not in SECONDS:
        last = add(first.date(), length) - DAY
    elif length and terms.cycle.unit in SECONDS:
        return hours.after(view.now, length.count * SECONDS[length.unit])
    if terms.closes and terms.cycle.unit in SECONDS:
        seconds = hours.closing(hours.seconds_of(first), terms.closes)
        return on_the_wall(last or first.date(), seconds, first.tzinfo)
    return on_the_wall(last, MIDNIGHT - 1, first.tzinfo) if last else None


def _without(cycle: Cycle, days_off: set[int]) -> Cycle:
    weekdays = set(cycle.weekdays or (range(7) if days_off else ())) - days_off
    if days_off and not weekdays:
        raise MuddleError
    unit = Unit.WEEK if weekdays and cycle.unit is Unit.DAY and cycle.interval == 1 else cycle.unit
    return replace(cycle, unit=unit, weekdays=tuple(weekdays))


def _times(terms: Terms) -> tuple[list[int], Assumption | None]:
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


def _first_occurrence(cycle: Cycle, terms: Terms, times: list[int], view: Viewpoint) -> datetime:
    now = view.now
    zone = ZoneInfo(terms.zone) if terms.zone else now.tzinfo
    if not times and terms.first == view.today:
        soon = hours.after(now, cycle.interval * SECONDS[cycle.unit])
        if _falls_on(cycle, soon.date()):
            return soon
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
        rule += [_listed("BYMONTHDAY", range(28, nth + 1)), "BYSETPOS=-1"]
    elif nth:
        rule.append(f"BYMONTHDAY={-1 if nth == 31 else nth}")
    return rule


def _several_times(cycle: Cycle, times: list[int]) -> list[str]:
    """A rule crosses its hours with its minutes; BYSETPOS keeps the pairs that were named."""
    pairs = sorted(divmod(seconds // 60, 60) for seconds in times)
    on_hours, minutes = sorted({hour for hour, _ in pairs}), sorted({minute for _, minute in pairs})
    if len(minutes) == 1:
        return [*_pattern(cycle), _listed("BYHOUR", on_hours)]
    if cycle.unit is Unit.WEEK and cycle.interval == 1 and cycle.weekdays:
        cycle = replace(cycle, unit=Unit.DAY)
    if cycle.unit is not Unit.DAY:
        raise MuddleError
    places = [
        on_hours.index(hour) * len(minutes) + minutes.index(minute) + 1 for hour, minute in pairs
    ]
    crossed = [_listed("BYHOUR", on_hours), _listed("BYMINUTE", minutes)]
    return [*_pattern(cycle), *crossed, _listed("BYSETPOS", places)]


def _listed(name: str, numbers: Iterable[int]) -> str:
    return f"{name}={','.join(map(str, numbers))}"
