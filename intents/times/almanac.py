"""Calendar arithmetic on dates."""

from calendar import monthrange
from datetime import date, timedelta
from functools import lru_cache

from intents.times.values import (
    DAY,
    MONTHS,
    WEEK,
    Days,
    Length,
    MuddleError,
    Unit,
    Viewpoint,
    Weekdays,
)

FRIDAY = 4
_DAYS_IN = {Unit.DAY: 1, Unit.FORTNIGHT: 14}
_WITHIN_A_WEEK = [DAY * count for count in range(7)]
_STILL_AHEAD = timedelta(days=60)
_MOST_WORKDAYS = 400


@lru_cache(maxsize=256)
def days_on(day: date, count: int) -> Days:
    return one_day(day + DAY * count)


def one_day(day: date, recurs: Unit | None = None) -> Days:
    return Days(day, day, None, recurs)


def on_or_after(day: date, weekday: int) -> date:
    return day + _WITHIN_A_WEEK[weekday - day.weekday()]


def on_or_before(day: date, weekday: int) -> date:
    return day - _WITHIN_A_WEEK[day.weekday() - weekday]


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def add(day: date, length: Length) -> date:
    count, unit = length.count, length.unit
    if unit in MONTHS:
        months = count * MONTHS[unit]
        days = round((months - int(months)) * 30) + length.and_days
        return add_months(day, int(months)) + DAY * days
    if unit is not Unit.WORKDAY:
        return day + timedelta(days=round(count * _DAYS_IN.get(unit, 7)))
    if abs(count) > _MOST_WORKDAYS:
        raise MuddleError
    step = DAY if count > 0 else -DAY
    for _ in range(round(abs(count))):
        day += step
        while day.weekday() > FRIDAY:
            day += step
    return day


@lru_cache(maxsize=256)
def period(day: date, unit: Unit, ahead: int = 0) -> Days:
    """The week, month or year that holds `day`, or the one so many ahead of it."""
    if unit in MONTHS:
        months = MONTHS[unit]
        first = add_months(day.replace(day=1), months * ahead - (day.month - 1) % months)
        last = add_months(first, months) - DAY
        return Days(first, last, last)
    if unit in (Unit.DAY, Unit.WORKDAY):
        return one_day(add(day, Length(ahead, unit)))
    weeks = 2 if unit is Unit.FORTNIGHT else 1
    monday = on_or_before(day, 0) + WEEK * weeks * ahead
    sunday = monday + WEEK * weeks - DAY
    if unit is Unit.WEEKEND:
        return Days(sunday - DAY, sunday, sunday)
    friday = sunday - 2 * DAY
    return Days(monday, friday if unit is Unit.WORKWEEK else sunday, friday)


def in_year(days: Days, year: int) -> Days:
    """The same date or month in another year."""
    first = days.first.replace(year=year)
    return period(first, Unit.MONTH) if days.is_month else one_day(first)


def nearest_weekday(view: Viewpoint, weekday: int) -> date:
    """Never today: whoever means today says so."""
    if view.past:
        return on_or_before(view.today - DAY, weekday)
    return on_or_after(view.today + DAY, weekday)


def days_of(weekdays: Weekdays | Days, view: Viewpoint) -> Days:
    if isinstance(weekdays, Days):
        return weekdays
    first = nearest_weekday(view, weekdays[0])
    if len(weekdays) > 1 and weekdays[0] == view.today.weekday():
        first = view.today
    return Days(first, on_or_after(first, weekdays[-1]), None, Unit.WEEK)


def nearest_date(view: Viewpoint, day: int, month: int | None = None) -> date:
    """The next such date, or the last in a sentence about the past. Today counts."""
    today, way = view.today, -1 if view.past else 1
    if view.past and month:  # "I booked the 15 April train" is not about eleven months ago
        today += _STILL_AHEAD
    for step in range(0, 9 * way, way):  # leap days can be eight years apart
        if month:
            year, index = today.year + step, month - 1
        else:
            year, index = divmod(today.year * 12 + today.month - 1 + step, 12)
        if day <= 28 or day <= monthrange(year, index + 1)[1]:
            found = date(year, index + 1, day)
            if (found - today).days * way >= 0:
                return found
    raise MuddleError


def weekday_in(week: Days, weekday: int) -> date:
    day = on_or_after(on_or_before(week.first, 0), weekday)
    # The Friday of a month's first week is its first Friday.
    is_too_late = week.size == 7 and week.due and week.due.day == 7 and day > week.due
    return day - WEEK if is_too_late else day
