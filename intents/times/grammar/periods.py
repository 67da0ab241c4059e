"""Days counted from now or from each other: "next week", "end of May", "a week from Friday"."""

from datetime import date

from msgspec.structs import replace

from intents.times import almanac
from intents.times.almanac import add, on_or_after, on_or_before, one_day
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    SECONDS,
    WEEK,
    Days,
    Edge,
    Length,
    MuddleError,
    Relation,
    Unit,
    Viewpoint,
    Weekdays,
)

rule = Rules()


@rule("days bare", "day")
def named_day(view: Viewpoint, day: int) -> Days:
    return one_day(view.today + DAY * day)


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


@rule("final", "final > period|weekday|length of|in", "_of < final")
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
    "period > edge",
)
def whole_period(view: Viewpoint, period: Unit, which: int = 0) -> Days:
    return almanac.period(view.today, period, which)


@rule("days", "period")
def the_weekend(view: Viewpoint, period: Unit) -> Days | None:
    if period is not Unit.WEEKEND:
        return None
    ahead = -1 if view.past and view.today.weekday() <= almanac.FRIDAY else 0
    return replace(almanac.period(view.today, period, ahead), recurs=period)


@rule("days", "which month", "month which=after_next", "edge of|dash? < month",
      "period|weekday|length of|in < month", "in|by|until|before|after|from|during < month",
      "month > _in|_by|_of|edge|_after|_before")  # fmt: skip
def whole_month(view: Viewpoint, month: int, which: int = 0) -> Days:
    ahead = (month - view.today.month) % 12
    if which > 0:
        ahead = (ahead or 12) + 12 * (which - 1)
    elif which < 0 or (view.past and ahead):
        ahead -= 12
    return almanac.period(view.today, Unit.MONTH, ahead)


@rule("days", "period of|starting on? the? date", "period of|starting on? the? ordinal > stop")
def period_around(
    view: Viewpoint, period: Unit, date: Days | None = None, ordinal: int = 1
) -> Days:
    day = date.first if date else almanac.nearest_date(view, ordinal)
    # Whoever names a week by a Sunday starts their weeks on one.
    return almanac.period(day + DAY if period is Unit.WEEK and day.weekday() == 6 else day, period)


@rule(
    "days",
    "nth=ordinal? final what=period|weekday|length of|in the? days",
    "nth=ordinal what=period|weekday|length of|in the? days",
    "days _of|comma? nth=ordinal what=period|weekday",
    "days _before what=period|weekday",
    "days _of final what=period|weekday|date_word",
)
def nth_within(
    days: Days, what: Unit | Weekdays | Length, nth: int = 1, final: int = 1
) -> Days | None:
    first, last, skipped = days.first, days.last, nth - 1
    if first == last:
        return None
    if isinstance(what, Length):
        size = add(first, what) - first - DAY
        first, last = (last - size, last) if final < 0 else (first, first + size)
        return Days(first, last, last)
    if isinstance(what, tuple):
        start = on_or_before(last, what[0]) if final < 0 else on_or_after(first, what[0])
        found = one_day(start + WEEK * skipped * final)
    elif what in (Unit.WEEK, Unit.WEEKEND):
        start = (
            on_or_before(last, 6)
            if final < 0
            else on_or_after(first, 0 if what is Unit.WEEK else 5)
        )
        found = almanac.period(start, what, skipped * final)
    else:
        unit = what if isinstance(what, Unit) else Unit.DAY
        edge = last + DAY if final < 0 else first - DAY
        found = almanac.period(edge, unit, nth * final)
    if not first <= found.first <= last:
        raise MuddleError
    return found


@rule("days", "first=monthday|ordinal to|and last=monthday|ordinal of|in the? days",
      "days _of? first=monthday|ordinal to last=monthday|ordinal > !oclock|meridiem",
      "first=monthday|ordinal of the? days", "first=nth in? days",
"first=monthday days > bound", "days _of|on|comma? the? first=nth > stop",
      "days _of first=monthday > stop")  # fmt: skip
def dates_in_month(days: Days, first: int, last: int | None = None) -> Days | None:
    if days.first.day != 1 or not 27 <= (days.last - days.first).days <= 30:
        return None
    return Days(days.first.replace(day=first), days.first.replace(day=max(first, last or first)))


@rule("days", "weekday of|in|comma? the? days", "days _of|on|comma? weekday")
def weekday_in_week(days: Days, weekday: Weekdays) -> Days | None:
    if not 1 <= (days.last - days.first).days <= 6:
        return None
    first = on_or_after(on_or_before(days.first, 0), weekday[0])
    return Days(first, on_or_after(first, weekday[-1]))


@rule("days", "coming weekday", "which weekday", "weekday which=after_next")
def which_weekday(view: Viewpoint, weekday: Weekdays, which: int | None = None) -> Days:
    today, wanted = view.today, weekday[0]
    if which is None or which == 2:
        day = on_or_after(today + DAY, wanted) + (WEEK if which else 0 * WEEK)
    elif which == 1:
        day = on_or_after(on_or_after(today + DAY, 0), wanted)
    elif which == 0 and not view.past:
        day = on_or_after(today, wanted)
    else:
        day = on_or_before(today + DAY * which, wanted)
    # Some say "next Friday" for this week's, so the choice is shown.
    return Days(
        day, on_or_after(day, weekday[-1]), day if which == 1 and day > today + WEEK else None
    )


@rule("days", "edge dash|of|in? about? the? days", "days _of|dash? edge")
def edge_of(view: Viewpoint, edge: Edge, days: Days) -> Days | None:
    first, last = days.first, days.last
    size = (last - first).days + 1
    if size == 1:
        return None
    match edge:
        case Edge.START:
            return Days(first, first + DAY * (size // 3), first + DAY * (size // 7))
        case Edge.MIDDLE:
            middle = first + DAY * (14 if 28 <= size <= 31 else (size - 2) // 2)
            return Days(middle, middle + DAY * (size // 7), middle)
        case Edge.END:
            return Days(days.due or last, last, days.due or last)
        case Edge.LATER:
            return Days(min(last, max(view.today, first + DAY * (size * 2 // 3))), last, days.due)
    return Days(max(view.today, first), last, days.due)


@rule("days", "the? nearest weekday to the? days", "the? weekday nearest to the? days")
def nearest_to(weekday: Weekdays, days: Days) -> Days:
    return one_day(on_or_after(days.first - 3 * DAY, weekday[0]))


@rule(
    "days",
    "nth=ordinal? weekday way=after|before the? days",
    "nth=ordinal what=period way=after the? days",
)
def counted_from(
    days: Days, way: Relation, nth: int = 1, weekday: Weekdays = (), what: Unit = Unit.DAY
) -> Days:
    """ "The Monday after the 15th of March"."""
    if not weekday:
        return almanac.period(days.last, what, nth)
    if way is Relation.BEFORE:
        return one_day(on_or_before(days.first - DAY, weekday[0]) - WEEK * (nth - 1))
    return one_day(on_or_after(days.last + DAY, weekday[0]) + WEEK * (nth - 1))


@rule("days", "end_of")
def end_of_this(view: Viewpoint, end_of: Unit) -> Days | None:
    """ "EOM"."""
    return edge_of(view, Edge.END, almanac.period(view.today, end_of))
