"""Lengths of time counted from somewhere: "in ten minutes", "do din baad", "a week from Friday"."""

from intents.times.almanac import add, nearest_weekday, on_or_after, period
from intents.times.rules import Rules
from intents.times.values import DAY, SECONDS, WEEK, Cycle, Days, Length, Unit, Viewpoint, Weekdays

rule = Rules()


def _days_after(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    if length.unit in SECONDS:
        return None
    origin = start.first if isinstance(start, Days) else nearest_weekday(view, start[0])
    day = add(origin, length)
    return Days(day, day, from_now=origin == view.today)


@rule("days bare", "!for < in|within? length from|after the? start=days|weekday",
      "start=days|weekday _from|_after|_of length later|_after",
      "start=days _from length > !_by|_for", "a? length on start=weekday > bound")  # fmt: skip
def after_a_day(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    return _days_after(view, length, start)


@rule("days bare", "length before the? start=days|weekday",
      "start=days|weekday _from|_of length ago")  # fmt: skip
def before_a_day(view: Viewpoint, length: Length, start: Days | Weekdays) -> Days | None:
    return _days_after(view, Length(-length.count, length.unit), start)


@rule("days", "number weekday=weekday|cycle from now")
def so_many_weekdays(view: Viewpoint, number: float, weekday: Weekdays | Cycle) -> Days | None:
    wanted = weekday if isinstance(weekday, tuple) else weekday.weekdays
    if not wanted:
        return None
    day = on_or_after(view.today + DAY, wanted[0]) + WEEK * (int(number) - 1)
    return Days(day, day)


@rule("delay", "in|within|for? the? which length _in|_within?")
def the_next_hours(length: Length, which: int) -> Length | None:
    return Length(length.count, length.unit, is_stretch=True) if which > 0 else None


@rule(
    "delay",
    "now _from length later|_after|_in?",
    "in|within|after about? length from now",
    "in|within|after about? length time_word?",
    "length from now",
    "about? length later|_after|_in|_within",
    "defer by|for? < about? length",
    "bound < length more? > bound",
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


@rule("delay", "within the? unit", "unit whole _in|_within")
def within_one(unit: Unit) -> Length:
    return Length(1, unit)


@rule("notice", "length before > the|owner|word", "_from < length ago")
def notice(length: Length) -> Length | None:
    """ "An hour before the meeting at 5"."""
    return length if length.unit in SECONDS else None


@rule("delay", "length ago")
def ago(length: Length) -> Length:
    return Length(-length.count, length.unit)


@rule("days bare", "delay")
def delay_in_days(view: Viewpoint, delay: Length) -> Days | None:
    return _days_after(view, delay, Days(view.today, view.today))


@rule("days", "weekday comma? days", "days comma|on? weekday")
def weekday_weeks_ahead(days: Days, weekday: Weekdays) -> Days | None:
    """ "Monday, two weeks from now"."""
    if not days.from_now:
        return None
    day = on_or_after(period(days.first, Unit.WEEK).first, weekday[0])
    return Days(day, day)
