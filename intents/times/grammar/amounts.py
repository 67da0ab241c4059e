"""Numbers, and those that count no time: "twenty five", "saade teen", "flat 5"."""

from intents.times.rules import Rules
from intents.times.values import Clock, Unit

rule = Rules()


@rule(
    "word",
    "label dot? dash? number|dotted|slashed > !meridiem|oclock|unit|date_word|suffix",
    "hour word word? street",
    "a < ordinal > word",
    "counts about < hour > bound",
    "also_a_verb > bound|comma",
    "monthday suffix to|and the? monthday suffix measure",
    "counts < hour > at|in|which|part_today|day|weekday",
    "at|from < digits dash digits > measure",
    "at < spelled weak > word",
    "than the < monthday suffix",
)
def not_a_time() -> bool:
    """ "Flat 5", "Rs. 500", "5 Park Road"."""
    return True


@rule("ordinal", "tens dash? ordinal")
def compound_ordinal(tens: int, ordinal: int) -> int | None:
    return tens + ordinal if ordinal < 10 and tens + ordinal <= 31 else None


@rule("number minute monthday spelled", "tens dash? ones")
def compound_number(tens: int, ones: int) -> int:
    return tens + ones


@rule(
    "year",
    "month|monthday|ordinal|of|in|period comma? < first=ones thousand and? number",
    "ordinal of? month comma|of? < first=tens number",
    "month the? ordinal comma? < first=tens number",
    "month|period of|in < first=tens number",
)
def spelled_year(first: int, number: float) -> int | None:
    return 2000 + int(number) if first in (2, 20) and 10 <= number < 100 else None


@rule(
    "number hhmm",
    "hundreds=number|a hundred and? rest=number > !oclock|meridiem|date_word|month|suffix",
    "hundreds=number|a hundred",
)
def hundreds(hundreds: float, rest: float = 0) -> int | None:
    return int(hundreds * 100 + rest) if rest < 100 else None


@rule("ordinal nth", "monthday suffix")
def ordinal_in_digits(monthday: int) -> int:
    return monthday


@rule("from_last", "n=ordinal dash? to? dash? final > period|weekday part? of|in")
def from_last(n: int) -> int:
    return n


@rule("from_last", "final but n=ones")
def last_but(n: int) -> int:
    return n + 1


@rule("rank", "!which|every period < n=monthday > of|in month|which")
def rank(n: int) -> int:
    """ "Week two of April" is not the 2nd of April."""
    return n


@rule("minute", "hour < oh ones")
def minute_under_ten(ones: int) -> int:
    return ones


@rule("number odd_hour", "shift number", "shift > oclock|unit")
def shifted(shift: float, number: float = 1) -> float:
    """ "Saade saat" is 7.5 and "paune ek" 0.75."""
    return number + shift


@rule("clock", "at|by|from|until|to < dotted unit > !ago|later|from|after|before")
def hours_on_the_clock(dotted: Clock, unit: Unit) -> Clock | None:
    """ "At 17.45 hrs" is no length."""
    return dotted if unit is Unit.HOUR else None


@rule(
    "clock",
    "bound|day|weekday|from|to|until|by|between|and < hour hour_letter"
    " > bound|for|to|until|and|day|weekday|on",
)
def hour_with_letter(hour: int) -> Clock | None:
    """ "Tomorrow 17h"."""
    return Clock(hour * 3600, settled=True) if 7 <= hour < 24 else None
