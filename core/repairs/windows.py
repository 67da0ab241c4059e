"""Finds the visit that needs the fewest exceptions to people's usual hours."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from core.availability import WHOLE_DAY, Availability, WeeklySlot
from core.people import QuietHours
from core.repairs.repair import Span

STEP = 15 * 60
"""Visits start on the quarter hour. A start is held as a count of these."""


def _daily(start: int, end: int) -> Availability:
    return Availability(tuple(WeeklySlot(day, start, end) for day in range(7)))


ANY_TIME = _daily(0, WHOLE_DAY)
WORKING_HOURS = _daily(9 * 60, 18 * 60)


def outside(quiet: QuietHours) -> Availability:
    wakes, rests = (each.hour * 60 + each.minute for each in (quiet.end, quiet.start))
    return _daily(wakes, rests if rests > wakes else rests + WHOLE_DAY)


class Household(Struct, frozen=True):
    key: str
    free: Sequence[Availability]
    """Each resident's: one of them at home is enough."""
    firm: bool = False
    agreed_to: datetime | None = None
    """A start for which it has already made an exception."""


class Window(Struct, frozen=True):
    when: Span
    exceptions: tuple[str, ...]


class Search(Struct, frozen=True, kw_only=True):
    earliest: datetime
    days: int
    length: timedelta
    zone: ZoneInfo
    musts: Collection[Availability]
    """The vendor's hours, and the hours outside everyone's quiet ones."""
    ruled_out: Iterable[Span] = ()
    current: datetime | None = None
    """The start already proposed. It is kept unless another needs fewer exceptions."""

    def best(self, homes: Sequence[Household]) -> Window | None:
        first, current = _step_from(self.earliest), self.current and _step_from(self.current)
        possible = set(range(first, first + self.days * 86400 // STEP))
        possible.update([current] if current else [])
        for hours in self.musts:
            possible &= self._starts([hours])
        for span in self.ruled_out:
            clash = range(_step_until(span.start - self.length) + 1, _step_from(span.end))
            possible = {start for start in possible if start not in clash}
        suits = {home.key: self._starts(home.free) for home in homes}
        suited: Counter[int] = Counter()
        for home in homes:
            if home.agreed_to:
                suits[home.key].add(_step_from(home.agreed_to))
            if home.firm:
                possible &= suits[home.key]
            suited.update(suits[home.key])
        if not possible:
            return None
        usual = self._starts([WORKING_HOURS])
        best = min(possible, key=lambda at: (-suited[at], at != current, at not in usual, at))
        start = datetime.fromtimestamp(best * STEP, UTC)
        exceptions = tuple(key for key, starts in suits.items() if best not in starts)
        return Window(Span(start, start + self.length), exceptions)

    def _starts(self, hours: Iterable[Availability]) -> set[int]:
        """Every start at which a whole visit fits."""
        since = min(self.earliest, self.current or self.earliest) - timedelta(days=1)
        until = self.earliest + timedelta(days=self.days + 1)
        first, last = since.astimezone(self.zone).date(), until.astimezone(self.zone).date()
        starts: set[int] = set()
        for each in hours:
            for start, end in each.intervals(first, last, self.zone):
                starts.update(range(_step_from(start), _step_until(end - self.length) + 1))
        return starts


def _step_from(moment: datetime) -> int:
    return -int(-moment.timestamp() // STEP)


def _step_until(moment: datetime) -> int:
    return int(moment.timestamp() // STEP)
