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
    Unit,
    Viewpoint,
    Weekdays,
)

_THURSDAY = 3
"""A week that is split between two months is the last of the one that has its Thursday."""
rule = Rules()


@rule(
    "days",
    "back=from_last what=period|weekday part? of|in? the? days",
    "what=period nth=rank of|in days",
    "final what=period|weekday|length part? of|in the? days",
    "nth=ordinal what=period|weekday|length part? of|in the? days",
    "the < nth=ordinal what=weekday|period part? days",
    "days _of|comma? nth=ordinal what=period|weekday",
    "days comma? on|in the nth=ordinal what=period|weekday > !of|in",
    "days comma? on|in the final what=period|weekday > !of|in",
    "days _before what=period|weekday|length",
    "days _of? final what=period|weekday|length|date_word",
)
def nth_within(
    days: Days,
    what: Unit | Weekdays | Length,
    nth: int = 1,
    final: int = 1,
    back: int = 0,
    part: Part | None = None,
) -> Days | None:
    nth, final = (back, -1) if back else (nth, final)
    first, last, skipped = days.first, days.last, nth - 1
    if first == last:
        return None
    if what is Unit.FORTNIGHT and nth <= 2:
        what, final = Length(1, what), -1 if nth == 2 else final
    if isinstance(what, Length):
        size = add(first, what) - first - DAY
        first, last = (last - size, last) if final < 0 else (first, first + size)
        return Days(first, last, last)
    if isinstance(what, tuple):
        start = on_or_before(last, what[0]) if final < 0 else on_or_after(first, what[0])
        found = one_day(start + WEEK * skipped * final)
    elif what in (Unit.WEEK, Unit.WEEKEND):
        start = (
            on_or_before(last, _THURSDAY if what is Unit.WEEK else 6)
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
    if found.due and found.due > last:
        found = replace(found, due=last)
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


@rule(
    "days",
    "first=monthday|ordinal to|and last=monthday|ordinal of|in? the? days",
    "days _of|_in|from|between? the? first=monthday|ordinal to|until|and the?"
    " last=monthday|ordinal > !oclock|meridiem|word|measure",
    "first=monthday|ordinal of the? days",
    "first=nth in? days",
    "first=monthday days > bound",
    "days _of|on|comma? the? first=nth > stop",
    "days comma? likely on? the? first=nth > stop",
    "days _of first=monthday|ordinal > stop",
)
def dates_in_month(days: Days, first: int, last: int | None = None) -> Days | None:
    if not days.is_month:
        return None
    return Days(days.first.replace(day=first), days.first.replace(day=max(first, last or first)))


@rule("days", "weekday of|in|comma? the? days", "!not < days _of|on|comma? weekday")
def weekday_in_week(days: Days, weekday: Weekdays) -> Days | None:
    if not 2 <= days.size <= 7:
        return None
    first = almanac.weekday_in(days, weekday[0])
    return Days(first, on_or_after(first, weekday[-1]))


@rule("weekday", "the < which weekday > after|before the? days")
def next_after(weekday: Weekdays) -> Weekdays:
    """ "The next Friday after 1 May" is not next Friday."""
    return weekday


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
            return Days(middle, middle + DAY * (size // 7), middle, is_edge=True)
        case Edge.END:
            return Days(days.due or last, last, days.due or last, is_edge=True)
        case Edge.LATER:
            return Days(min(last, max(view.today, first + DAY * (size * 2 // 3))), last, days.due)
    return Days(max(view.today, first), last, days.due)


@rule("days", "!to|and|_from < days _between _in?")
def amid(view: Viewpoint, days: Days) -> Days | None:
    """ "Mahine ke beech mein"."""
    return edge_of(view, Edge.MIDDLE, days) if days.is_month or days.size == 7 else None


@rule("days", "which? end_of")
def end_of_this(view: Viewpoint, end_of: Unit, which: int = 0) -> Days | None:
    """ "EOM"."""
    return edge_of(view, Edge.END, almanac.period(view.today, end_of, which))


@rule("days", "which? middle_of")
def middle_of_this(view: Viewpoint, middle_of: Unit, which: int = 0) -> Days | None:
    days = edge_of(view, Edge.MIDDLE, almanac.period(view.today, middle_of, which))
    is_over = days and days.last < view.today and not view.past and not which
    return middle_of_this(view, middle_of, 1) if is_over else days
