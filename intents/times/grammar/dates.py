"""Calendar dates: "5 March", "3/4", "the 5th", "Friday the 13th", "13 to 15 July"."""

from datetime import date

from intents.times.almanac import add_months, nearest_date, one_day, period
from intents.times.rules import Rules
from intents.times.values import Days, MuddleError, Unit, Viewpoint, Weekdays

rule = Rules()


def _dated(view: Viewpoint, day: int, month: int | None, year: int | None = None) -> Days:
    if year and month:
        return one_day(date(year + 2000 if year < 100 else year, month, day))
    return one_day(nearest_date(view, day, month), Unit.YEAR if month else Unit.MONTH)


@rule("ordinal nth monthdate", "n=monthday|ordinal date_word", "date_word n=monthday > stop")
def day_of_month(n: int) -> int:
    return n


@rule(
    "month sure_month whole_month", "month _of? period", "the period of month > !monthday|ordinal"
)
def month_so_called(month: int, period: Unit) -> int | None:
    """ "The month of May", "May mahine"."""
    return month if period is Unit.MONTH else None


@rule("month", "month dot > monthday|ordinal|year|to|comma")
def abbreviated(month: int) -> int:
    return month


@rule(
    "days",
    "!at|by < first=monthday|ordinal to|until|and the?"
    " last=monthday|ordinal of? month comma|in? year",
    "!at|by < first=monthday|ordinal to|until|and|or the? last=monthday|ordinal of? month",
    "month the? first=monthday|ordinal to|until|and the? last=monthday|ordinal comma|in year",
    "!monthday|ordinal < month the|_of? first=monthday|ordinal to|until|and the?"
    " last=monthday|ordinal > stop",
    "!at|by|_of < first=monthday|ordinal to|until|or last=monthdate",
)
def run_of_dates(
    view: Viewpoint, first: int, last: int, month: int | None = None, year: int | None = None
) -> Days | None:
    """ "28 to 3 April" starts in March."""
    if last <= first <= 20:
        return None
    end = _dated(view, last, month, year).first
    return Days(add_months(end, -(first >= last)).replace(day=first), end)


@rule(
    "year",
    "monthday|ordinal of? month minute_mark? < number > bound|at|comma",
    "month the? monthday|ordinal comma? < minute_mark number",
    "monthday|ordinal of? month comma < minute_mark number",
    "month < minute_mark number",
)
def short_year(view: Viewpoint, number: float) -> int | None:
    return 2000 + int(number) if 0 <= 2000 + number - view.today.year <= 3 else None


@rule(
    "days date",
    "year dash|slash day=monthday dash|slash month",
    "year dash|slash|comma? month dash|slash? day=monthday|ordinal",
    "month dash|slash year dash|slash day=monthday",
    "day=monthday dash|slash year dash|slash month",
    "day=monthday dash|slash month dash|slash year=minute",
    "day=monthday|ordinal of|dash|slash|dot? month comma|of|in|dash|slash|minute_mark? year",
    "month dash|slash|the? day=monthday|ordinal comma|of|in|dash|slash? year",
    "day=ordinal period? of month",
    "day=nth month",
    "on|by|from|until|before|after|to < day=monthday|ordinal month",
    "day=monthday|ordinal of|dash|slash? month=sure_month",
    "day=monthday of|dash|slash? month > stop",
    "month dash|slash|the|_of? day=monthday|nth > uncounted",
    "month dash|slash|the|_of? day=ordinal > !word|measure|period|weekday",
    "month day=monthday > hour",
    "day=ordinal month > stop",
    "month comma day=monthday|nth > bound|at",
)
def named_date(
    view: Viewpoint, day: int, month: int, year: int | None = None, period: Unit = Unit.DAY
) -> Days | None:
    return _dated(view, day, month, year) if period is Unit.DAY else None


def _numeric(view: Viewpoint, numbers: tuple[int, ...]) -> Days | None:
    if numbers[0] > 1900 and len(numbers) == 3:
        return _dated(view, numbers[2], numbers[1], numbers[0])
    day, month = numbers[:2] if view.dates == "dmy" else numbers[1::-1]
    if month > 12:
        day, month = month, day
    fits = 1 <= month <= 12 and 1 <= day <= 31
    return _dated(view, day, month, *numbers[2:]) if fits else None


@rule("slashed", "!slash < one=digits slash other=digits > !slash")
def spaced_slash(one: int, other: int) -> tuple[int, int]:
    return one, other


@rule(
    "days date",
    "numbers=full_date",
    "numbers=slashed comma|in? year",
    "on|by|from|until|before|after|weekday < numbers=slashed > uncounted",
    "on < numbers=dot_date > stop",
    "bound|weekday < numbers=dot_date > at clock",
)
def numeric_date(view: Viewpoint, numbers: tuple[int, ...], year: int | None = None) -> Days | None:
    return _numeric(view, (*numbers, year) if year else numbers)


@rule(
    "days date",
    "one=digits slash? other=digits slash? year",
    "one=digits dot|dash other=digits dot|dash year",
)
def spaced_date(view: Viewpoint, one: int, other: int, year: int) -> Days | None:
    return _numeric(view, (one, other, year)) if abs(year - view.today.year) <= 3 else None


@rule(
    "days date",
    "on|by|until|from|bound < year slash|dash? one=digits slash|dash? other=digits > stop",
)
def year_first(view: Viewpoint, year: int, one: int, other: int) -> Days | None:
    is_near = abs(year - view.today.year) <= 3 and one <= 12
    return _dated(view, other, one, year) if is_near else None


@rule("days date", "slashed > stop")
def unlike_a_fraction(view: Viewpoint, slashed: tuple[int, int]) -> Days | None:
    top, bottom = slashed
    return None if top <= bottom and bottom in (2, 3, 4, 5, 10) else _numeric(view, slashed)


@rule("days date weak", "slashed > stop")
def like_a_fraction(view: Viewpoint, slashed: tuple[int, int]) -> Days | None:
    return _numeric(view, slashed)


@rule(
    "days date",
    "on|by < one=monthday dash other=monthday > stop",
    "bound < one=monthday dash other=monthday > bound",
)
def dashed_date(view: Viewpoint, one: int, other: int) -> Days | None:
    """Only where it cannot be two hours."""
    return _numeric(view, (one, other)) if min(one, other) <= 12 < max(one, other) else None


@rule(
    "days date",
    "which? weekday dot? comma? the? date",
    "weekday bracket date bracket",
    "date bracket weekday bracket",
    "date comma? weekday",
)
def weekday_beside_date(date: Days) -> Days:
    return date


@rule(
    "days date",
    "which? weekday comma? the? day=ordinal > stop",
    "weekday the day=monthday > stop",
    "day=nth comma weekday",
)
def weekday_and_day(view: Viewpoint, weekday: Weekdays, day: int) -> Days:
    nearest = nearest_date(view, day)
    if nearest.weekday() == weekday[0]:
        return one_day(nearest)
    if (nearest.weekday() - weekday[0]) % 7 not in (1, 6):  # one day out is a slip of the pen
        for ahead in range(1, 13):
            later = add_months(nearest, -ahead if view.past else ahead)
            if (later.day, later.weekday()) == (day, weekday[0]):
                return Days(later, later, later)
    raise MuddleError


@rule("days date", "weekday comma? the? day=nth > word")
def weekday_that_fits(view: Viewpoint, weekday: Weekdays, day: int) -> Days | None:
    """ "Friday 2nd shift" names no date, unless the 2nd is a Friday."""
    nearest = nearest_date(view, day)
    return one_day(nearest) if nearest.weekday() == weekday[0] else None


@rule(
    "days date",
    "weekday day=monthday > bound|at|comma|clock|part|trailing|from",
    "weekday day=monthday > to date|weekday",
    "day=monthday weekday",
)
def weekday_and_number(view: Viewpoint, weekday: Weekdays, day: int) -> Days | None:
    """Up to 12 it is an hour."""
    return weekday_and_day(view, weekday, day) if day > 12 else None


@rule("days", "on < day=monthday|ordinal comma|or days", "!at|by|dash < day=monthday dash days")
def earlier_in_list(day: int, days: Days) -> Days | None:
    """ "On 5, 6 and 7 April"."""
    return Days(days.first.replace(day=day), days.last) if day < days.first.day else None


@rule(
    "days",
    "month comma|of|dash|slash? year",
    "year dash|slash|comma? month",
    "year dash month=minute > stop",
)
def month_of_year(month: int, year: int) -> Days | None:
    return period(date(year, month, 1), Unit.MONTH) if 1 <= month <= 12 else None


@rule("days", "month_year")
def month_in_figures(month_year: tuple[int, int]) -> Days | None:
    return month_of_year(*month_year)
