"""Whole weeks, months and years: "next week", "the week of 5 April", "in 2028"."""

from datetime import date

from msgspec.structs import replace

from intents.times import almanac
from intents.times.almanac import one_day
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    Days,
    Edge,
    Unit,
    Viewpoint,
)

rule = Rules()


@rule(
    "days",
    "length before|after|from|of < the? nth > stop",
    "the weekday|period|part before|after < the? nth > stop",
    "nth > _after|_before _of weekday",
)
def counted_from_date(view: Viewpoint, nth: int) -> Days:
    return one_day(almanac.nearest_date(view, nth))


@rule(
    "final",
    "final > period|weekday|length part? of|in",
    "month < final > period",
    "_of < final",
    "period|month comma? on|in the < final > period|weekday",
)
def last_of_something() -> int:
    """The last week of May is not last week."""
    return -1


@rule(
    "days",
    "period|weekday|length|edge|quarter|month of|in < year > stop",
    "quarter < year",
    "year > _of edge|ordinal|final|month",
    "edge dash? < year > stop",
    "year > _before period|weekday",
)
def whole_year(year: int) -> Days:
    return almanac.period(date(year, 1, 1), Unit.YEAR)


@rule("days", "in < year > stop")
def year_ahead(view: Viewpoint, year: int) -> Days | None:
    return whole_year(year) if 0 <= year - view.today.year <= 10 else None


@rule(
    "days",
    "period of|starting on? the? date",
    "date _of period",
    "day=monthdate _of period",
    "period of|starting on? the? day=ordinal > stop",
)
def period_around(view: Viewpoint, period: Unit, date: Days | None = None, day: int = 1) -> Days:
    named = date.first if date else almanac.nearest_date(view, day)
    # Whoever names a week by a Sunday starts their weeks on one.
    is_eve = period is Unit.WEEK and named.weekday() == 6
    return almanac.period(named + DAY * is_eve, period)


@rule("days", "period ending on? the? date")
def period_until(period: Unit, date: Days) -> Days:
    return almanac.period(date.first, period)


@rule("days", "the? period year > stop", "year _of? period > stop")
def year_so_called(period: Unit, year: int) -> Days | None:
    return whole_year(year) if period is Unit.YEAR else None


@rule("days", "!to|and|the < the? ordinal what=period? of the period > !after|after_next|of|before")
def day_of_the_month(
    view: Viewpoint, ordinal: int, period: Unit, what: Unit = Unit.DAY
) -> Days | None:
    """ "The 5th of the month" is the next 5th."""
    is_date = (what, period) == (Unit.DAY, Unit.MONTH)
    return one_day(almanac.nearest_date(view, ordinal), Unit.MONTH) if is_date else None


@rule("days", "days _of which period")
def one_on(days: Days, which: int, period: Unit) -> Days | None:
    """ "15 April ke agle din"."""
    return almanac.period(days.first, period, which) if which and days.size == 1 else None


@rule("edge", "days|weekday < period _of edge")
def edge_of_that_day(period: Unit, edge: Edge) -> Edge | None:
    """ "Kal din ke ant mein"."""
    return edge if period is Unit.DAY else None


@rule(
    "days",
    "period which=after_next",
    "which whole? period",
    "whole|during|perhaps_this the? period",
    "in|for the period > !word|measure|of|number|after|before",
    "edge of|dash? the? < period",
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


@rule("days weekend", "!ordinal|final < period > !of")
def the_weekend(view: Viewpoint, period: Unit) -> Days | None:
    if period is not Unit.WEEKEND:
        return None
    ahead = -1 if view.past and view.today.weekday() <= almanac.FRIDAY else 0
    return replace(almanac.period(view.today, period, ahead), recurs=period)
