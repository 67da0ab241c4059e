"""When someone is free: hours in every week, and hours on single dates."""

import operator
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import accumulate, repeat

from msgspec import Struct

WHOLE_DAY = 24 * 60
_DAY = timedelta(days=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class WeeklySlot(Struct, frozen=True, order=True):
    weekday: int
    """Monday is 0."""
    start: int = 0
    end: int = WHOLE_DAY
    """Minutes from that day's midnight, on the wall; over 24 hours if the slot runs overnight."""


class DatedSlot(Struct, frozen=True, order=True):
    day: date
    start: int = 0
    end: int = WHOLE_DAY


class Availability(Struct, frozen=True, omit_defaults=True):
    weekly: tuple[WeeklySlot, ...] = ()
    dated: tuple[DatedSlot, ...] = ()
    days_off: tuple[date, ...] = ()
    """Dates on which no slot starts."""

    @classmethod
    def daily(cls, start: int, end: int) -> "Availability":
        return cls(tuple(WeeklySlot(day, start, end) for day in range(7)))

    def is_free_on(self, day: date) -> bool:
        """Whether any slot starts on that day."""
        return any(self._hours_on(day))

    def intervals(self, first: date, last: date, zone: tzinfo) -> list[tuple[datetime, datetime]]:
        """The slots that start from `first` to `last`, in order, in UTC, with overlaps joined."""
        joined: list[tuple[datetime, datetime]] = []
        for step in range((last - first).days + 1):
            day = first + _DAY * step
            for hours in sorted(self._hours_on(day)):
                midnight = datetime.combine(day, time(), zone)
                start, end = ((midnight + timedelta(minutes=m)).astimezone(UTC) for m in hours)
                if joined and start <= joined[-1][1]:
                    joined[-1] = joined[-1][0], max(end, joined[-1][1])
                elif start < end:  # a clock change can swallow a slot
                    joined.append((start, end))
        return joined

    def starts(
        self, first: date, last: date, zone: tzinfo, length: timedelta, step: timedelta
    ) -> set[datetime]:
        """Every moment, on a whole `step` of UTC, at which something of this length fits."""
        starts: set[datetime] = set()
        for start, end in self.intervals(first, last, zone):
            start += (_EPOCH - start) % step
            if start + length <= end:
                steps = repeat(step, (end - length - start) // step)
                starts.update(accumulate(steps, operator.add, initial=start))
        return starts

    def _hours_on(self, day: date) -> Iterator[tuple[int, int]]:
        if day not in self.days_off:
            yield from ((s.start, s.end) for s in self.weekly if s.weekday == day.weekday())
            yield from ((s.start, s.end) for s in self.dated if s.day == day)
