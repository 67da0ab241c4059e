"""Months and quarters by name: "in May", "June next year", "the end of Q3"."""

from datetime import date

from msgspec.structs import replace

from intents.times import almanac
from intents.times.rules import Rules
from intents.times.values import (
    Days,
    Unit,
    Viewpoint,
)

rule = Rules()


@rule(
    "days",
    "which month",
    "month to|until < month",
    "month > to|until days",
    "month which=after_next",
    "edge of|dash? < month",
    "period|weekday|length|rank of|in < month",
    "in|by|until|before|after|from|during < month",
    "month > _in|_by|_of|edge|_after|_before",
    "month > ordinal|final period",
    "bound < month > bound",
    "between < month > and month",
    "days and < month > stop",
    "whole < month",
    "into < month",
    "month > and month _between",
    "days and < month > _between",
    "month=whole_month",
)
def whole_month(view: Viewpoint, month: int, which: int = 0) -> Days:
    ahead = (month - view.today.month) % 12
    if which > 0:
        ahead = (ahead or 12) + 12 * (which - 1)
    elif which < 0 or (view.past and ahead > 2):
        ahead -= 12
    days = almanac.period(view.today, Unit.MONTH, ahead)
    return days if which else replace(days, recurs=Unit.YEAR)


@rule("days", "month of? days")
def month_in_year(month: int, days: Days) -> Days | None:
    """ "June next year"."""
    return almanac.period(days.first.replace(month=month), Unit.MONTH) if days.size >= 365 else None


@rule("days", "quarter of|in? days", "edge of < quarter")
def named_quarter(view: Viewpoint, quarter: int, days: Days | None = None) -> Days | None:
    """ "Q3" alone may be a flat."""
    if days and days.size < 365:
        return None
    first = date((days.first if days else view.today).year, 3 * quarter - 2, 1)
    is_over = not days and not view.past and almanac.period(first, Unit.QUARTER).last < view.today
    return almanac.period(first, Unit.QUARTER, 4 * is_over)


@rule("days", "in|by|during|bound the? < ordinal period > !of|in|days")
def nth_quarter(view: Viewpoint, ordinal: int, period: Unit) -> Days | None:
    return named_quarter(view, ordinal) if period is Unit.QUARTER and ordinal <= 4 else None


@rule(
    "days",
    "year=days _of|comma|_in? in? days",
    "year=days comma? in|on? the? ordinal|final period|weekday of < days",
)
def month_of_that_year(year: Days, days: Days) -> Days | None:
    """ "Agle saal March"."""
    is_open = year.size >= 365 and days.recurs is Unit.YEAR
    return almanac.in_year(days, year.first.year) if is_open else None
