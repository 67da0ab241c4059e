"""Finds the days that two descriptions share, as "next week" and "Friday" do."""

from intents.times.almanac import in_year, one_day, weekday_in
from intents.times.values import Days, Unit


def overlap(one: Days, other: Days) -> Days | None:
    """None if they cannot be about the same days."""
    if (one.first, one.last) == (other.first, other.last):
        return other if one.recurs else one
    return placed_in(one, other) or placed_in(other, one)


def placed_in(outer: Days, inner: Days) -> Days | None:
    """`inner` was taken as the next of its name; this is the one that `outer` holds."""
    size, first = outer.size, inner.first
    if inner.recurs is Unit.WEEK and size == 1:
        return outer if outer.first.weekday() == first.weekday() else None
    if inner.recurs is Unit.WEEK and size <= 7 and outer.recurs is not Unit.WEEK:
        day = weekday_in(outer, first.weekday())
        return Days(day, day + (inner.last - first))
    if inner.recurs is Unit.MONTH and outer.is_month:
        return one_day(outer.first.replace(day=first.day))
    if size >= 365 and inner.recurs is Unit.YEAR:
        return in_year(inner, outer.first.year)
    return inner if inner.size < size and outer.first <= first <= inner.last <= outer.last else None
