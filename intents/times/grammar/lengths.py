"""Lengths of time: "ten minutes", "do teen din", "an hour and a half"."""

from intents.times.rules import Rules
from intents.times.values import MONTHS, SECONDS, Length, Unit

rule = Rules()


@rule("fraction", "!hour|at|by < count=ones dash? fraction > of|a|unit")
def several_quarters(count: int, fraction: float) -> float | None:
    return count * fraction if count * fraction < 1 else None


@rule("length", "slashed of? a? unit")
def written_fraction(slashed: tuple[int, int], unit: Unit) -> Length | None:
    top, bottom = slashed
    if top < bottom and unit is Unit.HOUR and bottom in (2, 4):
        return Length(top / bottom, unit)
    return Length(bottom, unit) if bottom == top + 1 else None


@rule(
    "length",
    "count=number and a? fraction unit",
    "count=number|a unit and a? fraction",
    "a? fraction dash? of? a? unit",
)
def with_fraction(unit: Unit, fraction: float, count: float = 0) -> Length:
    if unit is Unit.DAY and not count:
        return Length(fraction * 24, Unit.HOUR)
    return Length(count + fraction, unit)


@rule("length", "digits length")
def mixed_number(digits: int, length: Length) -> Length | None:
    """ "1 1/2 hours"."""
    return Length(digits + length.count, length.unit) if length.count < 1 else None


@rule("number odd_hour", "at|by < hour and a fraction > stop")
def hour_and_a_half(hour: int, fraction: float) -> float:
    return hour + fraction


@rule("length", "least=number dash|or|to? number unit")
def rough_length(least: float, number: float, unit: Unit) -> Length | None:
    """ "2-3 days" and "do teen din" allow the longer."""
    is_rough = least < number <= least * 2 + 1 and (unit is not Unit.MINUTE or number % 5 == 0)
    return (
        Length(number, unit) if is_rough and (unit is not Unit.MINUTE or least % 5 == 0) else None
    )


@rule("length", "in|within < least=number dash|or|to number unit")
def wide_length(least: float, number: float, unit: Unit) -> Length | None:
    """ "In 5-20 minutes"."""
    return Length(number, unit) if least < number else None


@rule(
    "length",
    "a? count=some of|_about? unit",
    "count=number dash|more? unit",
    "count=a more unit",
    "count=number or more unit",
    "!times < count=a unit",
    "in < count=number minute_mark",
)
def length(count: float, unit: Unit = Unit.MINUTE) -> Length | None:
    """ "A quarter" is seldom three months."""
    return None if unit is Unit.QUARTER and count == 1 else Length(float(count), unit)


@rule("length", "length or number > stop")
def or_longer(length: Length, number: float) -> Length | None:
    """ "A day or two"."""
    return Length(number, length.unit) if number == length.count + 1 else None


@rule("length", "length or longer=length")
def longer_of_two(longer: Length) -> Length:
    """ "A week or ten days"."""
    return longer


@rule("length", "in|within|for < hours_minutes unit|minute_mark?")
def run_together(hours_minutes: int) -> Length:
    """ "In 2h30m"."""
    return Length(hours_minutes, Unit.MINUTE)


@rule("length", "in|within|for < length minute > bound")
def and_minutes(length: Length, minute: int) -> Length | None:
    """ "In 1 hr 30"."""
    return summed(length, Length(minute, Unit.MINUTE))


@rule("length", "which < period and length")
def one_and_more(period: Unit, length: Length) -> Length | None:
    """ "The next day and 5 hours"."""
    return summed(Length(1, period), length)


@rule("length", "first=length and|comma? second=length", again=True)
def summed(first: Length, second: Length) -> Length | None:
    if first.unit in SECONDS and SECONDS.get(second.unit, 3600) < SECONDS[first.unit]:
        scale = SECONDS[first.unit] / SECONDS[second.unit]
        return Length(first.count * scale + second.count, second.unit)
    if (first.unit, second.unit) == (Unit.DAY, Unit.HOUR):
        return Length(first.count * 24 + second.count, Unit.HOUR)
    if (first.unit, second.unit) == (Unit.WEEK, Unit.DAY):
        return Length(first.count * 7 + second.count, Unit.DAY)
    if (first.unit, second.unit) == (Unit.YEAR, Unit.MONTH):
        return Length(first.count * 12 + second.count, Unit.MONTH)
    if first.unit in MONTHS and second.unit in (Unit.WEEK, Unit.DAY):
        more = second.count * (7 if second.unit is Unit.WEEK else 1)
        return Length(first.count, first.unit, and_days=first.and_days + round(more))
    return None
