"""Drives a route on paper, leg by leg, against every closure at the time of that leg."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby
from math import ceil, inf
from typing import NamedTuple

from adapters.maps.placing import Certainty, Closure, place
from adapters.maps.roads import FURTHEST_DOOR, Roads, Spot, overlap
from adapters.routing.router import Drive, Router
from core.deliveries.notices import Interval, Point, RoadNotice
from core.deliveries.plan import Route, Snag, Stop, Trouble, Verdict, Visit
from core.errors import InputError

MOST_DETOURS_TRIED = 8
MOST_KNOWN_LEGS = 5000
SLACK = 24 * 3600
"""How far either side of the plan's own times a what-if or a delay may take it."""
_DOUBTS = {Certainty.UNSURE: Snag.UNSURE, Certainty.UNPLACED: Snag.UNPLACED}


class Closures:
    """The notices that are on the map and in force around these routes, indexed by edge."""

    def __init__(
        self, notices: Iterable[RoadNotice], roads: Roads, routes: Sequence[Route]
    ) -> None:
        times = [route.leaves.timestamp() for route in routes]
        times += (stop.opens.timestamp() for route in routes for stop in route.stops if stop.opens)
        start, end = min(times) - SLACK, max(times) + SLACK
        self.intervals: dict[Closure, list[Interval]] = {}
        self._on: dict[int, list[Closure]] = {}
        self._anywhere: list[Closure] = []
        for notice in notices:
            intervals = notice.in_force(start, end)
            for closure in place(notice, roads) if intervals else ():
                self.intervals[closure] = intervals
                if closure.spans is None:
                    self._anywhere.append(closure)
                for edge in closure.spans or ():
                    self._on.setdefault(edge, []).append(closure)

    def met_by(self, drive: Drive, leaves: float) -> list[Closure]:
        """A closure counts for the whole leg, since nobody knows just when the van will pass."""
        met = dict.fromkeys(self._anywhere)
        for edge, span in drive.spans.items():
            for closure in self._on.get(edge, ()):
                if closure.spans and overlap(closure.spans[edge], span):
                    met[closure] = None
        return self.in_force(met, (leaves, leaves + ceil(drive.seconds)))

    def in_force(self, among: Iterable[Closure], during: Interval) -> list[Closure]:
        return [c for c in among if any(overlap(each, during) for each in self.intervals[c])]

    def reopens(self, closure: Closure, after: float) -> datetime | None:
        end = min((end for _, end in self.intervals[closure] if end > after), default=inf)
        return datetime.fromtimestamp(end, UTC) if end < after + SLACK else None


class Assessment(NamedTuple):
    verdict: Verdict
    drives: list[Drive]
    closures: list[Closure]
    """Those that it met or went round."""


class Navigator:
    def __init__(self, roads: Roads, router: Router) -> None:
        self.roads = roads
        self._router = router
        self._spots: dict[Point, Spot | None] = {}
        self._usual: dict[tuple[Spot, Spot], Drive] = {}

    def spot(self, stop: Stop) -> Spot:
        if stop.place not in self._spots:
            self._spots[stop.place] = self.roads.kerb(stop.place)
        if spot := self._spots[stop.place]:
            return spot
        swapped = self.roads.kerb((stop.place[1], stop.place[0]))
        raise InputError(
            f"Row {stop.id}: {stop.name!r} is over {FURTHEST_DOOR:.0f} m from any road on the map. "
            + ("Its lat and lon are the wrong way round." if swapped else "Check its lat and lon.")
        )

    def usual(self, start: Stop, end: Stop, leaves: float) -> Drive:
        """The way with every road open."""
        leg = self.spot(start), self.spot(end)
        if leg not in self._usual:
            if (drive := self._router.drive(*leg, (), leaves)) is None:
                raise InputError(f"The router gave no usable way to {end.name!r} (row {end.id}).")
            if len(self._usual) >= MOST_KNOWN_LEGS:
                self._usual.clear()
            self._usual[leg] = drive
        return self._usual[leg]

    def detour(self, start: Stop, end: Stop, leaves: float, closures: Closures) -> Drive | None:
        """A way that our own check finds clear. A longer drive may run into later closures."""
        drive = self.usual(start, end, leaves)
        avoid: dict[Closure, None] = {}
        for _ in range(MOST_DETOURS_TRIED):
            met = _closed(closures.met_by(drive, leaves))
            if not met:
                return drive
            if all(closure in avoid for closure in met):
                break  # the router ignored them
            during = leaves, leaves + ceil(drive.seconds)
            avoid |= dict.fromkeys(_closed(closures.in_force(closures.intervals, during)))
            found = self._router.drive(self.spot(start), self.spot(end), list(avoid), leaves)
            if found is None:
                break
            drive = found
        return None

    def assess(self, route: Route, closures: Closures) -> Assessment:
        clock, here, reached = route.leaves.timestamp(), route.start, route.start
        visits, drives, troubles = [], [], []
        avoided: list[Closure] = []
        others: list[Closure] = []
        for stop in route.stops:
            drive = usual = self.usual(here, stop, clock)
            met = closures.met_by(usual, clock)
            if shut := _closed(met):
                if detour := self.detour(here, stop, clock, closures):
                    drive, met = detour, closures.met_by(detour, clock)
                    avoided += shut
                # A stop is not to blame because the one before it is cut off.
                elif here is reached or not self.detour(reached, stop, clock, closures):
                    notice, reopens = shut[-1].notice, closures.reopens(shut[-1], clock)
                    troubles.append(
                        Trouble(Snag.CUT_OFF, stop.id, 0, notice.id, notice.title, reopens)
                    )
            others += met
            troubles += (
                Trouble(_DOUBTS[each.certainty], notice=each.notice.id, cause=each.notice.title)
                for each in met
                if each.certainty in _DOUBTS
            )
            clock = max(clock + ceil(drive.seconds), stop.opens.timestamp() if stop.opens else -inf)
            late = max(0, ceil(clock - stop.closes.timestamp())) if stop.closes else 0
            if late and not stop.soft:
                cause = avoided[-1].notice.title if avoided else ""
                troubles.append(Trouble(Snag.LATE, stop.id, late, cause=cause))
            way = self._way_round(drive, usual) if drive is not usual else ((), ())
            visits.append(Visit(stop.id, datetime.fromtimestamp(clock, UTC), late, *way))
            drives.append(drive)
            if not any(each.snag is Snag.CUT_OFF and each.stop == stop.id for each in troubles):
                reached = stop
            clock, here = clock + round(stop.minutes * 60), stop
        titles = tuple(dict.fromkeys(closure.notice.title for closure in avoided))
        verdict = Verdict(route.name, tuple(visits), titles, tuple(dict.fromkeys(troubles)))
        return Assessment(verdict, drives, list(dict.fromkeys(avoided + others)))

    def _way_round(self, drive: Drive, usual: Drive) -> tuple[tuple[str, ...], tuple[Point, ...]]:
        roads = self.roads
        new = [edge >> 1 for edge in drive.spans if edge not in usual.spans]
        labels = (roads.names.labels[roads.road[segment]] for segment in new)
        streets = tuple(label for label, _ in groupby(filter(None, labels)))
        marks = list(dict.fromkeys(new[len(new) * sixth // 6] for sixth in (1, 3, 5) if new))
        return streets, tuple(roads.degrees(roads.origin[marks] + roads.vector[marks] / 2))


def _closed(closures: Iterable[Closure]) -> list[Closure]:
    return [closure for closure in closures if closure.certainty is Certainty.CLOSED]
