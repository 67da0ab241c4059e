"""Settles am or pm as a person would, and puts wall times on the real clock."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache

from intents.times.values import DAY, Clock, Part, Viewpoint

HOUR, NOON, MIDNIGHT = 3600, 12 * 3600, 24 * 3600
DEFAULT_HOUR = 18 * HOUR


@lru_cache(maxsize=4096)
def on_the_wall(day: date, seconds: int, zone: tzinfo | None) -> datetime:
    """A time that the clocks skip lands as far after the gap's start as it would have been."""
    moment = datetime(day.year, day.month, day.day, tzinfo=zone) + timedelta(0, seconds)
    return moment.astimezone(UTC).astimezone(zone)


def after(moment: datetime, seconds: float) -> datetime:
    """Elapsed time, whatever the clocks do meanwhile."""
    return (moment.astimezone(UTC) + timedelta(0, seconds)).astimezone(moment.tzinfo)


def seconds_of(moment: datetime) -> int:
    return moment.hour * HOUR + moment.minute * 60


def in_part(clock: Clock, part: Part) -> int:
    """Seconds from the start of the day whose part it is: 2 at night is 26 hours."""
    seconds = clock.seconds
    if part.start >= Part.EVENING.start and seconds < (5 if part.end == MIDNIGHT else 1) * HOUR:
        return seconds + MIDNIGHT
    if clock.settled:
        return seconds
    if part.end <= NOON:
        return seconds + NOON if seconds < HOUR and part is not Part.DAWN else seconds
    if part.start <= NOON and seconds >= (9 if part is Part.DAYTIME else 11) * HOUR:
        return seconds
    return seconds + NOON


def on_some_day(clock: Clock, part: Part | None = None) -> int:
    """With nothing else to go by, 7 to 11 are in the morning and 12 to 6 are not."""
    if part:
        return in_part(clock, part)
    return clock.seconds if clock.settled or clock.seconds >= 7 * HOUR else clock.seconds + NOON


def on_day(clock: Clock, part: Part | None, day: date, view: Viewpoint) -> int:
    usual, now = on_some_day(clock, part), seconds_of(view.now)
    if day != view.today:
        return usual
    if usual >= MIDNIGHT and part and now < usual - MIDNIGHT and now:
        return usual - MIDNIGHT  # "tonight at 2", said at 1
    if clock.settled or part:
        return usual
    if view.past:
        return clock.seconds if usual > now else usual
    return usual + NOON if usual < now else usual


def nearest(clock: Clock, part: Part | None, view: Viewpoint) -> tuple[date, int]:
    """When a clock time with no day next comes, or last came."""
    now = seconds_of(view.now)
    if clock.settled or part:
        choices = [on_some_day(clock, part) % MIDNIGHT]
    else:
        choices = [clock.seconds + NOON]
        is_night = now >= 21 * HOUR or now < 5 * HOUR
        is_soon = (clock.seconds - now) % MIDNIGHT <= 3 * HOUR
        if clock.seconds >= 6 * HOUR or (is_night and (is_soon or clock.seconds >= 5 * HOUR)):
            choices.insert(0, clock.seconds)
    if view.past:
        for seconds in reversed(choices):
            if seconds <= now:
                return view.today, seconds
        return view.today - DAY, choices[-1]
    for seconds in choices:
        if seconds > now:
            return view.today, seconds
    return view.today + DAY, choices[0]


def closing(start: int, clock: Clock, part: Part | None = None) -> int:
    """The first time after `start` that the clock shows this."""
    if part or clock.settled:
        return start + (on_some_day(clock, part) - start - 1) % MIDNIGHT + 1
    return start + (clock.seconds - start - 1) % NOON + 1


def opening(clock: Clock, end: int) -> Clock:
    """The 3 of "3 to 6 pm" is the last 3 before that 6."""
    if clock.settled:
        return clock
    return Clock((end - (end - clock.seconds - 1) % NOON - 1) % MIDNIGHT, settled=True)


def still_ahead(default: datetime, now: datetime) -> datetime:
    """Stands in for a default hour that has gone: 21:00, or an hour on, but today if it can be."""
    if default > now:
        return default
    seconds = seconds_of(now)
    soon = -(-(seconds + HOUR) // 1800) * 1800
    if default.hour >= 18:
        soon = max(soon, Part.NIGHT.due)
    if seconds < MIDNIGHT - 600:
        soon = min(soon, MIDNIGHT - 60)
    return max(on_the_wall(now.date(), soon, now.tzinfo), after(now, 60))
