"""The road network, in metres.

A segment is a straight piece of road between two nodes. Edge `2 * segment` runs along it and edge
`2 * segment + 1` runs back. A place on either is a fraction of the way along the segment.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import Proj

from adapters.maps.extract import Extract
from core.deliveries.notices import Point

Metres: TypeAlias = NDArray[np.float64]
"""Rows of x and y."""
Spans: TypeAlias = dict[int, tuple[float, float]]
"""For each edge, the least and the greatest fraction covered."""

FURTHEST_DOOR = 500.0
AT_THE_CORNER = 3.0
RIGHT_ON_IT = 0.5
NODES_IN_A_DISTRICT = 200


class Spot(NamedTuple):
    segment: int
    fraction: float


def overlap(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def widen(spans: Spans, edge: int, low: float, high: float) -> None:
    old = spans.get(edge, (low, high))
    spans[edge] = min(low, old[0]), max(high, old[1])


class Roads:
    def __init__(self, extract: Extract) -> None:
        self.names, self.addresses = extract.names, extract.addresses
        number = {id: at for at, id in enumerate(extract.places)}
        places = np.array(list(extract.places.values()))
        lon, lat = np.median(places, axis=0)
        self._projection = Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84")
        self.xy = self.metres(places)
        self.bounds = (*self.xy.min(axis=0).tolist(), *self.xy.max(axis=0).tolist())
        pieces = [(w, a, b) for w in extract.ways for a, b in pairwise(w.nodes) if a != b]
        self.ends = np.array([(number[a], number[b]) for _, a, b in pieces])
        self.origin = self.xy[self.ends[:, 0]]
        self.vector = self.xy[self.ends[:, 1]] - self.origin
        self.length = np.maximum(np.hypot(*self.vector.T), 0.01)
        self.road = np.array([way.road for way, _, _ in pieces])
        self.legal = np.array([(way.forward, way.backward) for way, _, _ in pieces])
        self.seconds: list[float] = (
            self.length / [p[0].metres_per_second for p in pieces]
        ).tolist()
        self.top_speed = max(way.metres_per_second for way in extract.ways)
        self.tail: list[int] = self.ends.ravel().tolist()
        """The node that each edge leaves. It reaches `tail[edge ^ 1]`."""
        self.leaving: list[list[int]] = [[] for _ in number]
        """Each node's edges, whether or not they may be driven."""
        for edge, node in enumerate(self.tail):
            self.leaving[node].append(edge)
        barriers = {number[id] for id in extract.barriers if id in number}
        legal = self.legal.ravel().tolist()
        self.exits = [
            [(e, self.tail[e ^ 1], self.seconds[e >> 1]) for e in edges if legal[e]]
            if node not in barriers
            else []
            for node, edges in enumerate(self.leaving)
        ]
        self.banned_after: dict[int, set[int]] = {}
        for turn in extract.turns:
            edges = self.leaving[number[turn.node]] if turn.node in number else []
            named = {edge for edge in edges if pieces[edge >> 1][0].id == turn.to_way}
            for edge in edges if named else ():
                if pieces[edge >> 1][0].id == turn.from_way:
                    banned = set(edges) - named if turn.is_only_way else named
                    if turn.from_way != turn.to_way:  # the search makes no U-turns anyway
                        self.banned_after.setdefault(edge ^ 1, set()).update(banned)
        self.lines = shapely.linestrings(self.xy[self.ends])
        self.index = shapely.STRtree(self.lines)
        connected = np.isin(self.ends, list(self._districts())).all(axis=1)
        has_doors = np.array([way.has_doors for way, _, _ in pieces])
        self._in_reach = np.asarray(connected & self.legal.any(axis=1))
        self._kerbs = np.flatnonzero(self._in_reach & has_doors)
        self._kerb_index = shapely.STRtree(self.lines[self._kerbs])

    def metres(self, points: Sequence[Point] | Metres) -> Metres:
        return np.array(self._projection(*np.asarray(points, dtype=float).T)).T

    def degrees(self, xy: Metres) -> list[Point]:
        lons, lats = np.round(self._projection(xy[:, 0], xy[:, 1], inverse=True), 7).tolist()
        return list(zip(lons, lats, strict=True))

    def at(self, segment: int, fraction: float) -> Metres:
        place: Metres = self.origin[segment] + fraction * self.vector[segment]
        return place

    def near(self, geometry: Any, metres: float) -> NDArray[np.intp]:
        found: NDArray[np.intp] = self.index.query(geometry, "dwithin", metres)
        return found

    def segments_of(self, roads: Iterable[int]) -> list[int]:
        return [segment for road in roads for segment in self._by_road.get(road, ())]

    def kerb(self, place: Point) -> Spot | None:
        """The nearest place to pull up that can be both reached and left."""
        door = shapely.Point(self.metres([place])[0])
        found = self._kerb_index.query_nearest(door, FURTHEST_DOOR) if door.is_valid else ()
        if not len(found):
            return None
        segment = int(self._kerbs[min(found)])
        if self.lines[segment].distance(door) > RIGHT_ON_IT:  # a pin on a motorway is meant
            under = (int(each) for each in self.near(door, RIGHT_ON_IT) if self._in_reach[each])
            segment = min(under, default=segment)
        along, length = float(self.lines[segment].project(door)), float(self.length[segment])
        at_corner = min(along, length - along) < AT_THE_CORNER
        return Spot(segment, round(along / length) if at_corner else along / length)

    def stretches(self, spans: Spans) -> list[Metres]:
        """As few lines as will draw these spans."""
        pieces = {(edge >> 1, *span) for edge, span in spans.items()}
        lines = [np.round([self.at(s, low), self.at(s, high)], 2) for s, low, high in pieces]
        merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines)))
        return [shapely.get_coordinates(line) for line in merged]

    @cached_property
    def _by_road(self) -> dict[int, list[int]]:
        segments: dict[int, list[int]] = {}
        for segment, road in enumerate(self.road.tolist()):
            segments.setdefault(road, []).append(segment)
        return segments

    def _districts(self) -> set[int]:
        """Nodes that can be driven to and back from, leaving out yards and clipped streets."""
        onward = [[node for _, node, _ in exits] for exits in self.exits]
        back: list[list[int]] = [[] for _ in onward]
        for node, others in enumerate(onward):
            for other in others:
                back[other].append(node)
        loops: list[set[int]] = []
        unseen = set(range(len(onward)))
        for seed in sorted(unseen, key=lambda node: -min(len(onward[node]), len(back[node]))):
            if seed in unseen:
                loops.append(_reach(seed, back, _reach(seed, onward, unseen)))
                unseen -= loops[-1]
        enough = min(NODES_IN_A_DISTRICT, max(map(len, loops)))
        return {node for loop in loops if len(loop) >= enough for node in loop}


def _reach(seed: int, neighbours: list[list[int]], among: set[int]) -> set[int]:
    found, edge = {seed}, [seed]
    while edge:
        for node in neighbours[edge.pop()]:
            if node in among and node not in found:
                found.add(node)
                edge.append(node)
    return found
