"""Days counted from today: "kal", "the next three days", "this time next week"."""

from intents.times import almanac
from intents.times.almanac import add, one_day
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    SECONDS,
    Days,
    Length,
    Relation,
    Unit,
    Viewpoint,
)

rule = Rules()


@rule("after_next", "after which > !weekday|period|month|length|part")
def after_next(which: int) -> int | None:
    return 2 if which == 1 else None


@rule("after leading", "weekday|period < following > the|date|nth|day")
def following() -> Relation:
    return Relation.AFTER


@rule("days", "the period after this_one")
def the_one_after(view: Viewpoint, period: Unit) -> Days:
    return almanac.period(view.today, period, 1)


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
        return Days(add(today, -length), today)
    last = add(today, length)
    return Days(min(today + DAY, last), last, last)


@rule("days", "same_time < which period")
def a_period_away(view: Viewpoint, which: int, period: Unit) -> Days:
    """ "This time next week"."""
    return one_day(add(view.today, Length(which, period)))


@rule("days", "coming period")
def coming_weekend(view: Viewpoint, period: Unit) -> Days | None:
    is_here = view.today.weekday() > almanac.FRIDAY
    return almanac.period(view.today, period, is_here) if period is Unit.WEEKEND else None


@rule("days", "within the which unit=period")
def within_the_next(view: Viewpoint, which: int, unit: Unit) -> Days | None:
    """ "Within the next month" is counted from now, but "within next month" is not."""
    return the_next_few(view, which, unit=unit) if unit is not Unit.WEEKEND else None


@rule("days", "which period way=which what=period", "way=which what=period which period")
def this_day_in(view: Viewpoint, which: int, period: Unit, way: int, what: Unit) -> Days | None:
    """ "This day next year"."""
    return a_period_away(view, way, what) if (which, period) == (0, Unit.DAY) else None
