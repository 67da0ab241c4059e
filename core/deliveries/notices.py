"""What a feed or a driver says about a road, before it has been found on a map."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from math import inf
from typing import TypeAlias
from zoneinfo import ZoneInfo

from msgspec import Struct

Point: TypeAlias = tuple[float, float]
"""Longitude, then latitude."""
Interval: TypeAlias = tuple[float, float]
"""Seconds since 1970. It holds its start and not its end."""

DAY = timedelta(days=1)
LONGEST_TITLE = 160


class Passage(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    UNKNOWN = "unknown"


class Figure(StrEnum):
    LINE = "line"
    MARKS = "marks"  # one place on the road, or several with the road between them
    AREA = "area"


class Shape(Struct, frozen=True, array_like=True):
    figure: Figure
    points: tuple[Point, ...]


class Stretch(Struct, frozen=True, omit_defaults=True):
    """Part of a road that is not known to be open."""

    passage: Passage
    road: str = ""
    start: str = ""
    """A cross street. With no `end`, the road is shut at that corner."""
    end: str = ""
    bearing: int | None = None
    """Of the traffic that is stopped, in degrees from north. None stops it both ways."""


class Period(Struct, frozen=True, array_like=True):
    start: datetime | None = None
    end: datetime | None = None

    def interval(self) -> Interval:
        return (
            self.start.timestamp() if self.start else -inf,
            self.end.timestamp() if self.end else inf,
        )


class Recurrence(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The same hours on the wall clock, day after day. They may run past midnight."""

    zone: str
    start: time = time(0)
    end: time = time(0)
    first: date = date.min
    last: date = date.max
    weekdays: tuple[int, ...] = ()
    """Monday is 1. None means all."""
    skip: tuple[date, ...] = ()
    within: Period = Period()

    def around(self, start: float, end: float) -> Iterator[Interval]:
        zone, (earliest, latest) = ZoneInfo(self.zone), self.within.interval()
        day = max(self.first, datetime.fromtimestamp(start, zone).date() - DAY)
        while day <= min(self.last, datetime.fromtimestamp(end, zone).date()):
            if day not in self.skip and (not self.weekdays or day.isoweekday() in self.weekdays):
                opens = datetime.combine(day + DAY * (self.end <= self.start), self.end, zone)
                shuts = datetime.combine(day, self.start, zone)
                yield max(earliest, shuts.timestamp()), min(latest, opens.timestamp())
            day += DAY


class RoadNotice(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    text: str = ""
    stretches: tuple[Stretch, ...] = ()
    """None, if traffic still gets through."""
    shapes: tuple[Shape, ...] = ()
    periods: tuple[Period, ...] = (Period(),)
    recurrences: tuple[Recurrence, ...] = ()
    seen: bool = False
    """Someone on the road said so. If they name no corners, the whole street is avoided."""
    posted: datetime | None = None
    """Kept only until the dates in its words have been read."""

    @property
    def title(self) -> str:
        text = self.text.partition("\n")[0] or ", ".join(each.road for each in self.stretches)
        return text if len(text) <= LONGEST_TITLE else text[: LONGEST_TITLE - 1] + "…"

    def in_force(self, start: float, end: float) -> list[Interval]:
        """Each of its intervals that meets this one."""
        intervals = [period.interval() for period in self.periods]
        intervals += (each for rule in self.recurrences for each in rule.around(start, end))
        return [(shuts, opens) for shuts, opens in intervals if max(shuts, start) < min(opens, end)]
