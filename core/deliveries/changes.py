"""What a coordinator may try. Each change is checked on the map before it can be approved."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from core.deliveries.plan import Route, Snag, Verdict

ROUNDED_TO = 5 * 60


class Drop(Struct, frozen=True, tag="drop"):
    route: str
    stops: tuple[int, ...]


class Leave(Struct, frozen=True, tag="leave"):
    route: str
    at: datetime


class Shift(Struct, frozen=True, tag="shift"):
    route: str
    closes: tuple[tuple[int, datetime], ...]
    """The new end of each stop's window."""


class Reorder(Struct, frozen=True, tag="reorder"):
    route: str
    first: int | None = None
    """The stop to go to first. With none, the solver chooses the whole order."""


class HandOver(Struct, frozen=True, tag="hand_over"):
    route: str
    stop: int
    to: str


Change: TypeAlias = Drop | Leave | Shift | Reorder | HandOver


def changed(change: Change, routes: Mapping[str, Route]) -> list[Route]:
    """The routes that it touches, as they would be."""
    route = routes[change.route]
    stops = route.stops
    match change:
        case Drop():
            stops = tuple(stop for stop in stops if stop.id not in change.stops)
        case Leave():
            route = replace(route, leaves=change.at)
        case Shift():
            stops = tuple(
                replace(stop, closes=end, opens=stop.opens if (stop.opens or end) < end else None)
                if (end := dict(change.closes).get(stop.id))
                else stop
                for stop in stops
            )
        case Reorder():
            stops = tuple(sorted(stops, key=lambda stop: stop.id != change.first))
        case HandOver():
            other = routes[change.to]
            moved = tuple(stop for stop in stops if stop.id == change.stop)
            kept = tuple(stop for stop in stops if stop.id != change.stop)
            return [replace(route, stops=kept), replace(other, stops=moved + other.stops)]
    return [replace(route, stops=stops)]


def worth_trying(
    route: Route, verdict: Verdict, has_left: bool, helpers: list[str], now: datetime
) -> Iterator[Change]:
    """Those that break the fewest promises come first."""
    late = {each.stop: each.late_seconds for each in verdict.troubles if each.snag is Snag.LATE}
    failing = tuple(dict.fromkeys(each.stop for each in verdict.troubles if each.stop))
    if late:
        yield Reorder(route.name)
    if not has_left:
        if late:
            earlier = route.leaves - timedelta(seconds=max(late.values()) + ROUNDED_TO)
            if (at := _rounded_up(earlier)) > now:
                yield Leave(route.name, at)
        if reopens := [each.reopens for each in verdict.troubles if each.reopens]:
            yield Leave(route.name, _rounded_up(max(reopens)))
        if len(failing) == 1:
            yield from (HandOver(route.name, failing[0], other) for other in helpers)
    if late:
        margin = timedelta(seconds=ROUNDED_TO)
        ends = {v.stop: _rounded_up(v.arrival + margin) for v in verdict.visits if v.stop in late}
        yield Shift(route.name, tuple(ends.items()))
    if failing:
        yield Drop(route.name, failing[:1])
    if len(failing) > 1:
        yield Drop(route.name, failing)


def _rounded_up(moment: datetime) -> datetime:
    return moment + timedelta(seconds=-moment.timestamp() % ROUNDED_TO)
