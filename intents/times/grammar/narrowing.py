"""Days picked out of a period: "end of May", "the last Friday of this month", "next Friday"."""

from msgspec.structs import replace

from intents.times import almanac
from intents.times.almanac import add, on_or_after, on_or_before, one_day
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    WEEK,
    Days,
    Edge,
    Length,
    MuddleError,
    Part,
    Relation,
    Unit,
    Viewpoint,
    Weekdays,
)

rule = Rules()


@rule(
    "days",
    "nth=ordinal? final what=period|weekday|length part? of|in the? days",
    "nth=ordinal what=period|weekday|length part? of|in the? days",
    "days _of|comma? nth=ordinal what=period|weekday",
    "days _before what=period|weekday",
    "days _of? final what=period|weekday|date_word",
)
def nth_within(
    days: Days,
    what: Unit | Weekdays | Length,
    nth: int = 1,
    final: int = 1,
    part: Part | None = None,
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
        if final > 0 and found.due:  # many count the first week as the 1st to the 7th
            found = replace(found, due=max(found.first, min(found.due, first + WEEK * nth - DAY)))
    else:
        unit = what if isinstance(what, Unit) else Unit.DAY
        edge = last + DAY if final < 0 else first - DAY
        found = almanac.period(edge, unit, nth * final)
    if not first <= found.first <= last:
        raise MuddleError
    return replace(found, part=part)


@rule("days", "bound|on|by|the < nth=ordinal weekday > !of|in|after|before")
def next_nth_weekday(view: Viewpoint, nth: int, weekday: Weekdays) -> Days | None:
    """ "On the second Saturday". "2nd Tuesday" is the 2nd, if that is a Tuesday."""
    day = almanac.nearest_date(view, nth)
    if day.weekday() == weekday[0] and abs(day - view.today) < 2 * WEEK:
        return one_day(day)
    months = (almanac.period(view.today, Unit.MONTH, ahead) for ahead in (0, 1))
    found = (nth_within(month, weekday, nth) for month in months if nth <= 4)
    return next((each for each in found if each and each.first >= view.today), None)


@rule("days", "first=monthday|ordinal to|and last=monthday|ordinal of|in? the? days",
      "days _of? first=monthday|ordinal to last=monthday|ordinal > !oclock|meridiem",
      "first=monthday|ordinal of the? days", "first=nth in? days",
"first=monthday days > bound",
      "days _of|on|comma? the? first=nth > stop",
      "days _of first=monthday|ordinal > stop")  # fmt: skip
def dates_in_month(days: Days, first: int, last: int | None = None) -> Days | None:
    if not days.is_month:
        return None
    return Days(days.first.replace(day=first), days.first.replace(day=max(first, last or first)))


@rule("days", "weekday of|in|comma? the? days", "!not < days _of|on|comma? weekday")
def weekday_in_week(days: Days, weekday: Weekdays) -> Days | None:
    if not 2 <= days.size <= 7:
        return None
    first = on_or_after(on_or_before(days.first, 0), weekday[0])
    return Days(first, on_or_after(first, weekday[-1]))


@rule(
    "days", "coming weekday", "which weekday", "weekday which=after_next", "weekday which > bound"
)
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
    first, last, size = days.first, days.last, days.size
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


@rule("days", "!to|and|_from < days _between _in?")
def amid(view: Viewpoint, days: Days) -> Days | None:
    """ "Mahine ke beech mein"."""
    return edge_of(view, Edge.MIDDLE, days) if days.is_month or days.size == 7 else None


@rule("days", "the part before the? days=days|weekday")
def eve_of(view: Viewpoint, part: Part, days: Days | Weekdays) -> Days:
    """ "The night before Friday"."""
    day = almanac.days_of(days, view).first - DAY
    return Days(day, day, part=part)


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


@rule("days", "which? end_of")
def end_of_this(view: Viewpoint, end_of: Unit, which: int = 0) -> Days | None:
    """ "EOM"."""
    return edge_of(view, Edge.END, almanac.period(view.today, end_of, which))


@rule("days", "which? middle_of")
def middle_of_this(view: Viewpoint, middle_of: Unit, which: int = 0) -> Days | None:
    days = edge_of(view, Edge.MIDDLE, almanac.period(view.today, middle_of, which))
    is_over = days and days.last < view.today and not view.past and not which
    return middle_of_this(view, middle_of, 1) if is_over else days
