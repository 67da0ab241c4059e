"""Days found from another: "the Monday after 15 March", "the night before Friday"."""

from intents.times import almanac
from intents.times.almanac import on_or_after, on_or_before, one_day
from intents.times.rules import Rules
from intents.times.values import (
    DAY,
    WEEK,
    Days,
    Part,
    Relation,
    Unit,
    Viewpoint,
    Weekdays,
)

rule = Rules()


@rule(
    "days", "the part way=before|after the? days=days|weekday", "the eve of the? days=days|weekday"
)
def part_beside(
    view: Viewpoint,
    days: Days | Weekdays,
    part: Part = Part.EVENING,
    way: Relation = Relation.BEFORE,
) -> Days:
    """ "The night before Friday", "the eve of the 15th"."""
    day = counted_from(almanac.days_of(days, view), way).first
    return Days(day, day, part=part)


@rule("days", "the? ordinal? nearest weekday to the? days", "the? weekday nearest to? the? days")
def nearest_to(weekday: Weekdays, days: Days, ordinal: int = 1) -> Days:
    nearest = on_or_after(days.first - 3 * DAY, weekday[0])
    way = -1 if (nearest > days.first) == (ordinal % 2 == 0) else 1
    return one_day(nearest + WEEK * (ordinal // 2) * way)


@rule(
    "days",
    "nth=ordinal? weekday way=after|before the? days",
    "nth=ordinal what=period way=after|before the? days",
    "!in|within|for < the what=period way=after|before the? days",
)
def counted_from(
    days: Days, way: Relation, nth: int = 1, weekday: Weekdays = (), what: Unit = Unit.DAY
) -> Days:
    """ "The Monday after the 15th of March"."""
    if not weekday:
        is_back = way is Relation.BEFORE
        return almanac.period(days.first if is_back else days.last, what, -nth if is_back else nth)
    if way is Relation.BEFORE:
        return one_day(on_or_before(days.first - DAY, weekday[0]) - WEEK * (nth - 1))
    return one_day(on_or_after(days.last + DAY, weekday[0]) + WEEK * (nth - 1))


@rule("days", "weekend way=after|before the? days")
def weekend_beside(days: Days, way: Relation) -> Days:
    return almanac.period(counted_from(days, way, weekday=(5,)).first, Unit.WEEKEND)


@rule("days", "days _after _of weekday")
def weekday_after(days: Days, weekday: Weekdays) -> Days:
    """ "15 tarikh ke baad wale somvar"."""
    return counted_from(days, Relation.AFTER, weekday=weekday)


@rule("days", "days _before _of weekday")
def weekday_before(days: Days, weekday: Weekdays) -> Days:
    return counted_from(days, Relation.BEFORE, weekday=weekday)
