"""Words left over beside a time, which would change it if they were understood."""

from intents.times.almanac import days_of
from intents.times.overlap import overlap
from intents.times.rules import Rules
from intents.times.values import Days, MuddleError, Viewpoint, Weekdays

rule = Rules()


@rule(
    "word",
    # An hour that no clock shows: "tomorrow at 25:00", "kal tera baje".
    "time at|by unclear",
    "at|by unclear on? time",
    "time unclear|number meridiem|hour_word",
    "time word hour_word",
    "time shift|struck",
    "clock colon number",
    # A piece of a date or a length: "Friday 7.6", "in a month and 2 days".
    "days|weekday at? dot_date stop",
    "days|weekday of? sure_month|date_word stop",
    "days|weekday of year stop",
    "days|weekday|clock|part of the? period stop",
    "days|delay and length bound",
    "which _of|_from days",
    "not days but which bound|comma",
    # Counted from a day that only the speaker knows: "the Monday after Holi".
    "the weekday after|before the|owner? word|which",
    "!in the part after|before the|owner? word",
    "weekday the period after|before bound",
    "weekday|part after|before occasion",
    "on occasion at|in? the? clock|part",
    "clock|part on|of occasion stop",
    "occasion _on|_of? clock|part",
    "occasion _after|_before|_of _of|which? weekday",
    "days|weekday after|before the? date",
    "length after|before the? days|weekday bound",
)
def not_understood() -> None:
    raise MuddleError


@rule("word", "!not|for|from days other=days|weekday bound|at|clock|part")
def at_odds(view: Viewpoint, days: Days, other: Days | Weekdays) -> None:
    """ "Tomorrow Friday", said on a Monday."""
    if not overlap(days, days_of(other, view)):
        raise MuddleError
