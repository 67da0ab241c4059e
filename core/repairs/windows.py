"""Finds the visit that needs the fewest exceptions to people's usual hours."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from core.availability import WHOLE_DAY, Availability
from core.people import QuietHours
from core.repairs.repair import Span

STEP = timedelta(minutes=15)
ANY_TIME = Availability.daily(0, WHOLE_DAY)
WORKING_HOURS = Availability.daily(9 * 60, 18 * 60)


def outside(quiet: QuietHours) -> Availability:
    wakes, rests = (each.hour * 60 + each.minute for each in (quiet.end, quiet.start))
    return Availability.daily(wakes, rests if rests > wakes else rests + WHOLE_DAY)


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
    ruled_out: Collection[Span] = ()
    current: datetime | None = None
    """The start already proposed. It is kept unless another needs fewer exceptions."""

    def best(self, homes: Sequence[Household]) -> Window | None:
        latest = self.earliest + timedelta(days=self.days)
        possible = {
            at
            for at in set.intersection(*(self._starts([hours]) for hours in self.musts))
            if self.earliest <= at < latest or at == self.current
            if not any(span.start - self.length < at < span.end for span in self.ruled_out)
        }
        suits = {home.key: self._starts(home.free) for home in homes}
        suited: Counter[datetime] = Counter()
        for home in homes:
            if home.agreed_to:
                suits[home.key].add(home.agreed_to)
            if home.firm:
                possible &= suits[home.key]
            suited.update(suits[home.key])
        if not possible:
            return None
        usual = self._starts([WORKING_HOURS])
        best = min(possible, key=lambda at: (-suited[at], at != self.current, at not in usual, at))
        exceptions = tuple(key for key, starts in suits.items() if best not in starts)
        return Window(Span(best, best + self.length), exceptions)

    def _starts(self, hours: Iterable[Availability]) -> set[datetime]:
        since = min(self.earliest, self.current or self.earliest) - timedelta(days=1)
        until = self.earliest + timedelta(days=self.days + 1)
        first, last = since.astimezone(self.zone).date(), until.astimezone(self.zone).date()
        return set().union(
            *(each.starts(first, last, self.zone, self.length, STEP) for each in hours)
        )
