"""Words that are times only in the right company: "at 5", "the 5th", "before lunch"."""

from intents.times.almanac import days_of, days_on, nearest_date, one_day
from intents.times.grammar.clocks import clock_of
from intents.times.hours import seconds_of
from intents.times.rules import Rules
from intents.times.values import DAY, Clock, Days, Edge, Part, Relation, Unit, Viewpoint, Weekdays

_EDGES_OF_PARTS = {
    (Edge.START, Part.MORNING): Part.EARLY_MORNING,
    (Edge.START, Part.AFTERNOON): Part.EARLY_AFTERNOON,
    (Edge.START, Part.EVENING): Part.EARLY_EVENING,
    (Edge.MIDDLE, Part.MORNING): Part.LATE_MORNING,
    (Edge.LATER, Part.MORNING): Part.LATE_MORNING,
    (Edge.LATER, Part.AFTERNOON): Part.LATE_AFTERNOON,
    (Edge.LATER, Part.EVENING): Part.LATE_EVENING,
    (Edge.LATER, Part.NIGHT): Part.LATE_NIGHT,
}
_AFTER_MEALS = {
    Part.BREAKFAST: Part.AFTER_BREAKFAST,
    Part.LUNCH: Part.AFTER_LUNCH,
    Part.DINNER: Part.AFTER_DINNER,
}
_LAST_SECOND = Clock(24 * 3600 - 1, settled=True)
rule = Rules()


@rule(
    "days",
    "by|before|until < the? day=nth > uncounted",
    "on|by|before|until|from|after|to|for|between|and|except < the? day=nth > stop",
    "on|by|before|until < the day=ordinal > stop",
    "on < the day=monthday > stop",
    "on < day=monthday > bound",
    "!dash < day=digits > _on",
    "the day=nth > stop",
    "day=nth > trailing|at|to|clock|part",
    "bound < the? day=nth > bound",
    "bound < the day=ordinal > bound",
    "the day=ordinal > at|comma clock|hour",
    "the day=ordinal > clock|part",
    "within < the? day=nth > stop",
    "does the < day=nth > suits",
    "!dash|to < day=monthday > _of part",
)
def day_of_month(view: Viewpoint, day: int) -> Days | None:
    return one_day(nearest_date(view, day), Unit.MONTH) if 1 <= day <= 31 else None


@rule("days", "!days|weekday|part|to < day=digits > _by|_before|_after")
def too_late_for_an_hour(view: Viewpoint, day: int) -> Days | None:
    """ "20 tak"."""
    return day_of_month(view, day) if day > 12 and day == int(day) else None


@rule("days", "first=days days > _in|_by")
def one_day_or_the_next(first: Days, days: Days) -> Days | None:
    """ "Kal parso mein"."""
    return days if days.last == first.first + DAY else None


@rule("days", "the day=ordinal > bound")
def late_day_of_month(view: Viewpoint, day: int) -> Days | None:
    """Sentences end in "the first" for many reasons, and in "the twentieth" for one."""
    return day_of_month(view, day) if day > 10 else None


@rule("leading", "cycle|whenever < but > weekday|cycle|on")
def all_but() -> Relation:
    return Relation.EXCEPT


@rule("part", "after meal", "meal _after")
def after_a_meal(meal: Part) -> Part | None:
    return _AFTER_MEALS.get(meal)


@rule(
    "part",
    "meal time_word",
    "at|by|before|during|about|until < meal",
    "meal > _before|_by",
    "days|weekday < meal > bound",
)
def mealtime(meal: Part) -> Part:
    return meal


@rule("days bare", "which > part")
def which_part(view: Viewpoint, which: int) -> Days:
    """ "This evening", "last night"."""
    return days_on(view.today, which)


@rule("part", "edge dash|in? the? part", "edge at part", "edge on? days|weekday < part")
def edge_of_part(edge: Edge, part: Part) -> Part:
    return _EDGES_OF_PARTS.get((edge, part), part)


@rule("part_today", "edge part_today")
def edge_of_tonight(edge: Edge, part_today: Part) -> Part:
    return edge_of_part(edge, part_today)


@rule(
    "clock",
    "edge of the? > days|weekday",
    "days|weekday < _of edge",
    "days|weekday < edge > trailing",
)
def end_of_a_day(edge: Edge) -> Clock | None:
    return _LAST_SECOND if edge is Edge.END else None


@rule("days", "edge days > part")
def day_between_edge_and_part(days: Days) -> Days:
    """The part has taken the "early" of "early tomorrow morning"; the word itself goes here."""
    return days


@rule("part", "edge in|on|of? the? > days|weekday !part", "days|weekday < edge > bound")
def early_or_late(edge: Edge) -> Part | None:
    """ "Later today", "early tomorrow"."""
    return {Edge.START: Part.MORNING, Edge.MIDDLE: Part.LUNCH, Edge.LATER: Part.LATER_ON}.get(edge)


@rule("part", "period > _in")
def by_day(period: Unit) -> Part | None:
    """ "Din mein"."""
    return Part.DAYTIME if period is Unit.DAY else None


@rule("part", "days|weekday < meridiem > bound|comma")
def half_of_the_day(meridiem: int) -> Part:
    return Part.AFTERNOON if meridiem else Part.MORNING


@rule("clock", "at < hour=spelled > uncounted")
def spelled_hour(hour: float) -> Clock | None:
    """ "At five call him", but not "at one go"."""
    return clock_of(hour) if 3 <= hour <= 12 else None


@rule("clock", "same_time > days|weekday|on", "days|weekday comma|at? < same_time")
def same_time(view: Viewpoint) -> Clock:
    return Clock(seconds_of(view.now), settled=True)


@rule(
    "clock",
    "at|by about? < said=plain_hour|dotted > uncounted",
    "at|by|before|after|until|about|make_it < said=hour|odd_hour|dotted > stop",
    "from < said=hour|dotted > days|weekday|part_today|trailing|so",
    "length from < said=hour|dotted > stop",
    "from|between < said=hour|dotted > to|until|and clock|dotted",
    "from|between < said=hour|dotted > to|until|and hour stop",
    "from|between < said=hour > to|until|and hour of days",
    "days|weekday|cycle|part comma|_on|_in|colon? < said=hour|dotted > to|until hour|dotted stop",
    "said=hour|dotted > to|until|or part? clock",
    "said=hour > to|and? hour _between",
    "dash hour|dotted|clock comma|and < said=hour|dotted > dash hour|dotted",
    "said=plain_hour > to|dash hour on? days|weekday|part|part_today",
    "days|weekday|cycle|part|part_today _on|_in|_of|for|from?"
    " < said=plain_hour|odd_hour|dotted > stop",
    "part|part_today < said=hour > bound|trailing",
    "said=hour|dotted > in the part",
    "said=hour|dotted > at|days part",
    "said=hour|dotted > part_today",
    "said=plain_hour|odd_hour|dotted > _by|_before|_after",
    "bound|for < said=plain_hour|dotted > days|weekday|part_today",
    "said=dotted > days|weekday|part_today",
    "bound < said=dotted|odd_hour > bound",
    "bound < said=plain_hour > to hour bound",
    "bound < said=plain_hour > on days|weekday",
    "said=dotted > to|until clock|dotted",
    "from < said=hour|dotted > for length",
    "part|part_today < said=plain_hour|dotted > on|for|to",
    "does < said=plain_hour|dotted > suits",
    "opens colon? < said=dotted > stop",
    "from < said=hour|dotted > to|until the? part|part_today",
)
def bare_hour(said: float | Clock) -> Clock:
    return clock_of(said)


@rule(
    "clock",
    "clock to|until|and|or part? < said=hour|dotted > stop",
    "clock to|until|and < said=hour > of days",
    "clock < said=hour > _between",
)
def further_hour(said: float | Clock) -> Clock:
    return clock_of(said)


@rule("clock", "clock comma|dash? correction comma? at? said=clock|hour|dotted > stop")
def corrected_hour(said: float | Clock) -> Clock:
    return clock_of(said)


@rule("days", "days|weekday comma|dash? correction comma? on? day=days|weekday > stop")
def corrected_day(view: Viewpoint, day: Days | Weekdays) -> Days:
    return days_of(day, view)
