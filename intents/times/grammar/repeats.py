"""Repeats: "every other Monday", "roz", "the last Friday of every month"."""

from intents.times.rules import Rules
from intents.times.values import Cycle, Edge, Length, Unit, Weekdays

WORKING_DAYS, WEEKEND = (0, 1, 2, 3, 4), (5, 6)
_HOURS_FOR_DOSES = {1: (), 2: (9, 21), 3: (9, 15, 21), 4: (9, 13, 17, 21)}
rule = Rules()


def _cycle(unit: Unit, interval: int = 1) -> Cycle | None:
    match unit:
        case Unit.SECOND:
            return None
        case Unit.WORKDAY | Unit.WORKWEEK:
            return Cycle(Unit.WEEK, 1, WORKING_DAYS)
        case Unit.WEEKEND:
            return Cycle(Unit.WEEK, interval, WEEKEND)
        case Unit.FORTNIGHT:
            return Cycle(Unit.WEEK, 2 * interval)
        case Unit.QUARTER:
            return Cycle(Unit.MONTH, 3 * interval)
    return Cycle(unit, interval)


@rule("weekday", "moved < from? weekday to last=weekday")
def moved_to(last: Weekdays) -> Weekdays:
    return last


@rule("weekday", "!which < first=weekday to|until last=weekday")
def run_of_weekdays(first: Weekdays, last: Weekdays) -> Weekdays:
    return tuple((first[0] + step) % 7 for step in range((last[0] - first[0]) % 7 + 1))


@rule("weekday", "first=weekday comma? and|or|slash? last=weekday", again=True)
def list_of_weekdays(first: Weekdays, last: Weekdays) -> Weekdays:
    return tuple(dict.fromkeys(first + last))


@rule("weekday_habit", "first=weekday_habit comma? and|slash? last=weekday_habit", again=True)
def list_of_habits(first: Weekdays, last: Weekdays) -> Weekdays:
    return list_of_weekdays(first, last)


@rule("monthly", "every period", "period=frequency > on|_of|nth")
def monthly(period: Unit) -> bool | None:
    return period is Unit.MONTH or None


@rule(
    "cycle",
    "every? nth=ordinal|final weekday of|in monthly",
    "every nth=ordinal|final weekday of|in the|a? period",
    "monthly _of|on? the? nth=ordinal|final weekday",
    "nth=final|ordinal period of monthly",
    "monthly _of|on? the? nth=final period|date_word",
    "every nth=nth weekday",
)
def nth_in_month(nth: int, weekday: Weekdays = ()) -> Cycle | None:
    return Cycle(Unit.MONTH, 1, weekday, nth) if nth <= (5 if weekday else 31) else None


@rule("cycle", "every end_of")
def every_month_end(end_of: Unit) -> Cycle | None:
    return Cycle(Unit.MONTH, nth=-1) if end_of is Unit.MONTH else None


@rule("cycle", "edge of monthly", "monthly _of? edge")
def edge_of_month(edge: Edge) -> Cycle:
    return Cycle(Unit.MONTH, nth=1 if edge is Edge.START else 15 if edge is Edge.MIDDLE else -1)


@rule(
    "cycle",
    "nth=ordinal|monthday of monthly",
    "monthly _of|on? the? nth=ordinal > stop",
    "monthly _of? nth=monthday > _on",
    "every nth > stop",
)
def day_of_month(nth: int) -> Cycle:
    return Cycle(Unit.MONTH, nth=nth)


@rule(
    "cycle",
    "every? interval=alternate weekday=weekday|weekday_habit",
    "every interval=ordinal? weekday",
    "weekday=weekday_habit",
)
def on_weekdays(weekday: Weekdays, interval: int = 1) -> Cycle:
    return Cycle(Unit.WEEK, interval, weekday)


@rule(
    "cycle",
    "count=number times a|every unit",
    "!number < count=times a|every unit",
    "count=number times unit=frequency",
    "count=times unit=frequency",
    "unit _in count=number times",
    "every unit count=number times",
    "unit=frequency count=number times",
)
def so_many_times(count: float, unit: Unit) -> Cycle | None:
    if count == 1:
        return _cycle(unit)
    hours = _HOURS_FOR_DOSES.get(int(count))
    return Cycle(unit, hours=hours) if hours and unit is Unit.DAY else None


@rule("cycle", "every length _in|_after?")
def every_so_long(length: Length) -> Cycle | None:
    if length.unit is Unit.HOUR and length.count % 1:
        return _cycle(Unit.MINUTE, round(length.count * 60))
    return _cycle(length.unit, int(length.count)) if length.count >= 1 else None


@rule("word", "the|owner < frequency > word|measure")
def adjective() -> bool:
    """ "The daily paper"."""
    return True


@rule(
    "cycle",
    "every? interval=alternate unit",
    "every interval=ordinal? unit",
    "unit=frequency > stop",
    "unit=daily",
)
def every_unit(unit: Unit | bool, interval: int = 1) -> Cycle | None:
    return _cycle(unit if isinstance(unit, Unit) else Unit.DAY, interval)


@rule("cycle", "monthly")
def every_month() -> Cycle:
    return Cycle(Unit.MONTH)


@rule("cycle weak", "frequency")
def perhaps_an_adjective(frequency: Unit) -> Cycle | None:
    return _cycle(frequency)


@rule("cycle", "every interval=alternate? > part")
def every_part(interval: int = 1) -> Cycle:
    return Cycle(Unit.DAY, interval)


@rule("cycle", "period > part")
def weekday_mornings(period: Unit) -> Cycle | None:
    return _cycle(period) if period is Unit.WORKDAY else None


@rule("cycle", "every > date")
def every_year() -> Cycle:
    return Cycle(Unit.YEAR)


@rule("count", "for? number times")
def so_often(number: float) -> int | None:
    return int(number) if number > 1 else None
