"""Lengths of time counted from somewhere: "in ten minutes", "do din baad", "a week from Friday"."""

from msgspec.structs import replace

from intents.times.almanac import add, days_of, nearest_date, on_or_after, one_day, period
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    SECONDS,
    WEEK,
    Cycle,
    Days,
    Length,
    MuddleError,
    Unit,
    Viewpoint,
    Weekdays,
)

rule = Rules()


def _days_after(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    if length.unit in SECONDS:
        return None
    origin = days_of(start, view).first
    day = add(origin, length)
    return Days(day, day, from_now=origin == view.today)


@rule("days", "monthdate")
def dated(view: Viewpoint, monthdate: int) -> Days:
    return one_day(nearest_date(view, monthdate), Unit.MONTH)


@rule("delay", "length from days > stop")
def hours_from_today(view: Viewpoint, length: Length, days: Days) -> Length | None:
    return length if length.unit in SECONDS and days.first == days.last == view.today else None


@rule(
    "days bare",
    "!for < in|within? length from|after the? start=days|weekday",
    "start=days|weekday _from|_after|_of about? length later|_after",
    "start=days _from length > !_by|_for|ago",
    "within length of the? start=days|weekday",
    "length into the? start=days",
    "start=days|weekday plus length",
)
def after_a_day(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    return _days_after(view, length, start)


@rule("days bare", "bound|by|until|link|word|absent < length on? start=days|weekday > bound|at")
def weeks_on(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    """ "A week on Friday", "a fortnight today"."""
    is_one_day = days_of(start, view).size == 1
    in_weeks = length.unit in (Unit.WEEK, Unit.FORTNIGHT)
    return _days_after(view, length, start) if in_weeks and is_one_day else None


@rule("days bare", "start=days|weekday period > bound|at")
def week_after(view: Viewpoint, start: Days | Weekdays, period: Unit) -> Days | None:
    """ "Friday week"."""
    return weeks_on(view, Length(1, period), start)


@rule(
    "days bare", "length before the? start=days|weekday", "start=days|weekday _from|_of length ago"
)
def before_a_day(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    return _days_after(view, -length, start)


@rule(
    "days",
    "number weekday=weekday|cycle from now",
    "number weekday=weekday|cycle from start=days",
    "in number weekday=cycle > stop",
    "number weekday=weekday|cycle _after|later",
)
def so_many_weekdays(
    view: Viewpoint, number: float, weekday: Weekdays | Cycle, start: Days | None = None
) -> Days | None:
    wanted = weekday if isinstance(weekday, tuple) else weekday.weekdays
    if not wanted:
        return None
    day = on_or_after((start.last if start else view.today) + DAY, wanted[0]) + WEEK * (
        int(number) - 1
    )
    return Days(day, day)


@rule(
    "notice",
    "length > before clock|hour",
    "length > before days|weekday at? clock",
    "clock _from|_of < length ago",
)
def ahead_of_a_clock(length: Length) -> Length | None:
    return length if length.unit in SECONDS else None


@rule(
    "notice",
    "!for|in|within < length > after clock|hour",
    "!for|in|within < length > after days|weekday at? clock",
    "bound|in|at < length > from clock",
    "clock _of < length _after|later",
)
def past_a_clock(length: Length) -> Length | None:
    return ahead_of_a_clock(-length)


@rule(
    "word",
    "word|occasion _of_event length _after|later|ago",
    "occasion _from length _after|later|ago",
    "within length of the|owner? word|occasion",
    "length after|from the? occasion",
)
def from_an_event() -> None:
    """ "Shaadi ke do din baad" is not counted from now."""
    raise MuddleError


@rule("delay", "in|within|for? the? which length _in|_within?")
def the_next_hours(length: Length, which: int) -> Length | None:
    return replace(length, is_stretch=True) if which > 0 else None


@rule(
    "delay",
    "now _from length later|_after|_in?",
    "in|within|after about? length from now",
    "in|within|after about? length time_word?",
    "length from now",
    "about? length later|_after|_in|_within",
    "defer by|for? < about? length",
    "bound < merely? length more? > bound",
    "length more? > _defer",
    "!edge by < length > bound",
)
def delay(length: Length) -> Length:
    return length


@rule("delay", "in|within < number=minute|hour > bound")
def bare_minutes(number: float) -> Length | None:
    """ "Back in 10"."""
    return Length(number, Unit.MINUTE) if number and number % 5 == 0 else None


@rule("delay", "in|within the|a? which? unit", "unit _within")
def within_the_hour(unit: Unit, which: int = 1) -> Length | None:
    return Length(1, unit) if unit is Unit.HOUR and which > 0 else None


@rule("delay", "within the? unit", "unit whole _in|_within|_after|later")
def within_one(unit: Unit) -> Length:
    return Length(1, unit)


@rule("notice", "!for|in|within < length before > the|owner|word|occasion", "_from < length ago")
def notice(length: Length) -> Length:
    """ "An hour before the meeting at 5"."""
    return length


@rule("delay", "length ago")
def ago(length: Length) -> Length:
    return -length


@rule("days bare", "delay")
def delay_in_days(view: Viewpoint, delay: Length) -> Days | None:
    return _days_after(view, delay, Days(view.today, view.today))


@rule("days", "weekday comma? days", "days comma? on|_of? weekday")
def weekday_weeks_ahead(days: Days, weekday: Weekdays) -> Days | None:
    """ "Monday, two weeks from now"."""
    if not days.from_now:
        return None
    day = on_or_after(period(days.first, Unit.WEEK).first, weekday[0])
    return Days(day, day)
