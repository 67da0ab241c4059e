"""Days and periods counted from now: "kal", "next week", "in May", "the next three days"."""

from datetime import date

from msgspec.structs import replace

from intents.times import almanac
from intents.times.almanac import add, one_day
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    SECONDS,
    Days,
    Length,
    Unit,
    Viewpoint,
)

rule = Rules()


@rule("days bare", "day")
def named_day(view: Viewpoint, day: int) -> Days:
    return almanac.days_on(view.today, day)


@rule("days bare", "!of|every < the? period after > bound|at|clock|part|comma")
def day_after(view: Viewpoint, period: Unit) -> Days | None:
    """Short for "the day after tomorrow"."""
    return named_day(view, 2) if period is Unit.DAY else None


@rule("days bare", "either_day")
def day_by_tense(view: Viewpoint, either_day: int) -> Days:
    return named_day(view, -either_day if view.past else either_day)


@rule(
    "days", "!the|in|within|for|during < coming length > !_in|_within", "!the < number coming unit"
)
def so_many_ahead(
    view: Viewpoint, length: Length | None = None, number: float = 1, unit: Unit = Unit.DAY
) -> Days | None:
    """With no "in the" to make it a stretch, "upcoming 2 weeks" points to the second."""
    length = length or Length(number, unit)
    return (
        None
        if length.unit in SECONDS
        else almanac.period(view.today, length.unit, int(length.count))
    )


@rule("days", "in|within|for|during? the? which length > !of", "the number which unit")
def the_next_few(
    view: Viewpoint,
    which: int,
    length: Length | None = None,
    number: float = 1,
    unit: Unit = Unit.DAY,
) -> Days | None:
    length, today = length or Length(number, unit), view.today
    if length.unit in SECONDS or not which:
        return None
    if which < 0:
        return Days(add(today, Length(-length.count, length.unit)), today)
    last = add(today, length)
    return Days(min(today + DAY, last), last, last)


@rule("days", "same_time < which period")
def a_period_away(view: Viewpoint, which: int, period: Unit) -> Days:
    """ "This time next week"."""
    return one_day(add(view.today, Length(which, period)))


@rule("days", "length before|after|from|of < the? nth > stop")
def counted_from_date(view: Viewpoint, nth: int) -> Days:
    return one_day(almanac.nearest_date(view, nth))


@rule("final", "final > period|weekday|length part? of|in", "month < final > period", "_of < final")
def last_of_something() -> int:
    """The last week of May is not last week."""
    return -1


@rule("days", "period|weekday|length|edge of|in < year > stop")
def whole_year(year: int) -> Days:
    return almanac.period(date(year, 1, 1), Unit.YEAR)


@rule(
    "days",
    "period which=after_next",
    "which period",
    "whole|during|perhaps_this the? period",
    "in|for the period > stop",
    "edge of? the? < period",
    "period|weekday|ordinal|length of the < period",
    "period > _of edge|final|ordinal",
    "!number < period > _between",
)
def whole_period(view: Viewpoint, period: Unit, which: int = 0) -> Days:
    return almanac.period(view.today, period, which)


@rule(
    "days",
    "period digits of|in|comma? year",
    "bound|leading the? < period digits > stop",
    "period digits > _in",
)
def numbered_week(view: Viewpoint, period: Unit, digits: int, year: int = 0) -> Days | None:
    """ "Week 2" is more often the second of something else."""
    if period is not Unit.WEEK or not (1 if year else 6) <= digits <= 53:
        return None
    this_year, this_week, _ = view.today.isocalendar()
    year = year or this_year + (digits < this_week and not view.past)
    return almanac.period(date.fromisocalendar(year, digits, 1), period)


@rule("days", "!ordinal|final < period > !of")
def the_weekend(view: Viewpoint, period: Unit) -> Days | None:
    if period is not Unit.WEEKEND:
        return None
    ahead = -1 if view.past and view.today.weekday() <= almanac.FRIDAY else 0
    return replace(almanac.period(view.today, period, ahead), recurs=period)


@rule("days", "which month",
    "month to|until < month",
    "month > to|until days", "month which=after_next", "edge of|dash? < month",
      "period|weekday|length of|in < month", "in|by|until|before|after|from|during < month",
      "month > _in|_by|_of|edge|_after|_before", "month > ordinal|final period",
      "bound < month > bound")  # fmt: skip
def whole_month(view: Viewpoint, month: int, which: int = 0) -> Days:
    ahead = (month - view.today.month) % 12
    if which > 0:
        ahead = (ahead or 12) + 12 * (which - 1)
    elif which < 0 or (view.past and ahead):
        ahead -= 12
    days = almanac.period(view.today, Unit.MONTH, ahead)
    return days if which else replace(days, recurs=Unit.YEAR)


@rule("days", "month of? days")
def month_in_year(month: int, days: Days) -> Days | None:
    """ "June next year"."""
    return almanac.period(days.first.replace(month=month), Unit.MONTH) if days.size >= 365 else None


@rule(
    "days",
    "period of|starting on? the? date",
    "date _of period",
    "ordinal=monthdate _of period",
    "period of|starting on? the? ordinal > stop",
)
def period_around(
    view: Viewpoint, period: Unit, date: Days | None = None, ordinal: int = 1
) -> Days:
    day = date.first if date else almanac.nearest_date(view, ordinal)
    # Whoever names a week by a Sunday starts their weeks on one.
    return almanac.period(day + DAY if period is Unit.WEEK and day.weekday() == 6 else day, period)
