"""Clock times that say what they are: "5:30 pm", "quarter to four", "dedh baje"."""

from intents.times.rules import Rules
from intents.times.values import Clock, Length, MuddleError, Unit, Viewpoint

HOUR, HALF_DAY = 3600, 12 * 3600
rule = Rules()


def clock_of(said: float | Clock, minutes: float = 0) -> Clock:
    """An hour, or a clock time, moved by some minutes."""
    if not isinstance(said, Clock):
        said = Clock(round(said * HOUR), settled=said == 0 or said >= 13)
    seconds = said.seconds + round(minutes * 60)
    if said.settled:
        return Clock(seconds if seconds >= 0 else seconds + 2 * HALF_DAY, settled=True)
    return Clock(seconds % HALF_DAY, settled=False)


@rule(
    "clock",
    "hour struck minute=minute|ones|length",
    "!month|dash < hour minute > meridiem|oclock",
    "!month|dash < hour colon minute > stop",
    "at|by|about|days|day|weekday|part < hour minute > stop",
    "!month < hour=spelled dash? minute=minute > stop",
    "hour oclock minute=minute > stop",
)
def hour_and_minute(hour: float, minute: int | Length) -> Clock | None:
    if hour > 24 or hour != int(hour):
        return None
    if isinstance(minute, Length):
        return clock_of(hour, minute.count) if minute.unit is Unit.MINUTE else None
    return clock_of(hour, minute)


@rule("clock", "!month < hour dot|comma|dash minute > meridiem|oclock")
def mistyped_colon(hour: int, minute: int) -> Clock | None:
    """ "5-30 pm" can be no range."""
    return clock_of(hour, minute) if hour <= 12 and (minute > 12 or not minute) else None


@rule("clock", "hhmm > meridiem|oclock|roughly")
def run_together(hhmm: int) -> Clock | None:
    """ "530 pm"."""
    return clock_of(hhmm // 100, hhmm % 100) if hhmm % 5 == 0 else None


@rule(
    "clock",
    "at|by < hhmm > meridiem",
    "hhmm > to|and hhmm on? day|weekday",
    "day|weekday from|between < hhmm > to|and hhmm stop",
    "from|between clock|dotted to|and < hhmm > stop",
)
def run_together_surely(hhmm: int) -> Clock:
    return clock_of(hhmm // 100, hhmm % 100)


@rule(
    "clock",
    "at|by|about|part < said=dotted|hhmm > bound|day|weekday|on",
    "part_today < said=dotted|hhmm > bound",
)
def run_together_alone(said: int | Clock) -> Clock | None:
    """ "At 530" is a time, but "at 305" is a flat."""
    if isinstance(said, Clock):
        return said
    return run_together(said) if said % 100 % 15 == 0 or said > 1300 else None


@rule("clock", "at < length > stop")
def in_hours(length: Length) -> Clock | None:
    """ "At 15h"."""
    return clock_of(length.count) if length.unit is Unit.HOUR and length.count <= 24 else None


@rule("clock", "at|by|day|weekday|from|to|until < length")
def military(length: Length) -> Clock | None:
    """ "At 1800 hrs"."""
    hour, minute = divmod(int(length.count), 100)
    fits = length.unit is Unit.HOUR and 5 <= hour < 24 and minute < 60
    return Clock(hour * HOUR + minute * 60, settled=True) if fits else None


@rule(
    "clock",
    "said=hour|odd_hour|dotted|clock oclock",
    "said=hour|dotted > zone",
    "from|to|at < said=plain_hour > meridiem_letter to|bound",
    "said=hour|dotted|clock dash? roughly",
    "said=clock unit",
)
def oclock(said: float | Clock, unit: Unit = Unit.HOUR) -> Clock | None:
    return clock_of(said) if unit is Unit.HOUR else None


@rule(
    "clock",
    "said=clock|hour|dotted meridiem",
    "said=hour dot meridiem > stop",
    "said=clock meridiem=meridiem_letter > stop",
)
def am_or_pm(said: float | Clock, meridiem: int) -> Clock:
    clock = clock_of(said)
    if clock.seconds >= 13 * HOUR and not meridiem:
        raise MuddleError
    return Clock(clock.seconds % HALF_DAY + meridiem * HOUR, settled=True)


@rule("clock", "said=hour|clock clock")
def twelve_noon(said: int | Clock, clock: Clock) -> Clock | None:
    is_twelve = clock_of(said).seconds % HALF_DAY == clock.seconds % HALF_DAY == 0
    return clock if is_twelve and clock.settled else None


def _minutes(amount: float | Length) -> float | None:
    if isinstance(amount, Length):
        return amount.count if amount.unit is Unit.MINUTE and amount.count < 60 else None
    return amount * 60 if amount < 1 else amount if amount < 60 else None


@rule(
    "clock",
    "a? amount=fraction|length|number past|after said=clock",
    "a? amount=fraction|length|number past said=hour > uncounted",
    "a? amount=fraction|length|spelled after said=hour > stop",
    "bound|at < amount=minute after said=hour > stop",
    "amount=half said=hour > stop",
)
def minutes_past(amount: float | Length, said: float | Clock) -> Clock | None:
    minutes = _minutes(0.5 if amount is True else amount)
    return clock_of(said, minutes) if minutes else None


@rule(
    "clock",
    "!every|for|in < a? amount=fraction|length to|before|until|of said=clock",
    "!every|for|in < a? amount=fraction|length to|before|until|of said=hour > stop",
    "at|by < amount=number to said=clock|hour > stop",
    "!from|between < amount=spelled to said=clock|hour > stop",
    "said=hour to_strike amount=length",
)
def minutes_to(amount: float | Length, said: float | Clock) -> Clock | None:
    minutes = _minutes(amount)
    is_usual = minutes and minutes % 5 == 0 and (minutes <= 30 or isinstance(amount, Length))
    return clock_of(said, -minutes) if minutes and is_usual else None


@rule(
    "clock",
    "!from|between|month|dash < amount=minute to said=clock > !dash",
    "bound < amount=minute to said=hour > bound",
)
def too_many_for_an_hour(amount: int, said: int | Clock) -> Clock | None:
    """ "20 to 5pm" is no range, though "10 to 5pm" is."""
    seconds = clock_of(said).seconds
    is_on_the_hour = seconds % HOUR == 0 and seconds < amount * HOUR
    return minutes_to(amount, said) if amount > 12 and is_on_the_hour else None


@rule("clock", "hhmm > to|until clock")
def run_together_opening(hhmm: int) -> Clock | None:
    """ "930-1130am"."""
    return run_together(hhmm)


@rule("clock", "next_hour")
def top_of_the_hour(view: Viewpoint) -> Clock:
    return Clock((view.now.hour + 1) * HOUR, settled=True)


@rule("zone", "clock < zone_letter")
def universal() -> str:
    return "UTC"
