"""The embedded router: A* over the extract, with parts of segments shut in one direction."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from math import hypot, inf
from typing import NamedTuple, Protocol

import numpy as np

from adapters.maps.placing import Closure
from adapters.maps.roads import Metres, Roads, Spans, Spot, overlap, widen

Piece = tuple[int, float, float]
"""An edge, and the fractions at which it is joined and left."""


NOWHERE = 2**62
"""The state before the first."""


class Drive(NamedTuple):
    line: Metres
    seconds: float
    spans: Spans
    """The roads that the line runs along, in order."""


class Router(Protocol):
    def drive(self, start: Spot, end: Spot, avoid: Sequence[Closure], at: float) -> Drive | None:
        """None if it finds no way. What it returns is checked, not trusted."""


class EmbeddedRouter:
    def __init__(self, roads: Roads) -> None:
        self._roads = roads
        self._x, self._y = roads.xy.T.tolist()

    def drive(self, start: Spot, end: Spot, avoid: Sequence[Closure], at: float) -> Drive | None:
        shut = [closure.spans for closure in avoid if closure.spans]

        def is_open(piece: Piece) -> bool:
            edge, span = piece[0], (min(piece[1:]), max(piece[1:]))
            return span[0] == span[1] or (
                bool(self._roads.legal.flat[edge])
                and not any(edge in spans and overlap(spans[edge], span) for spans in shut)
            )

        direct = 2 * start.segment + (end.fraction < start.fraction), start.fraction, end.fraction
        if start.segment == end.segment and is_open(direct):
            return self._drive_of(start, [direct])
        firsts = [(edge, start.fraction, 1.0 - (edge & 1)) for edge in _edges(start)]
        lasts = [(edge, float(edge & 1), end.fraction) for edge in _edges(end)]
        pieces = self._search(
            [*filter(is_open, firsts)], [*filter(is_open, lasts)], end, set().union(*shut)
        )
        return None if pieces is None else self._drive_of(start, pieces)

    def _search(
        self, firsts: list[Piece], lasts: list[Piece], end: Spot, shut: set[int]
    ) -> list[Piece] | None:
        roads, x, y = self._roads, self._x, self._y
        exits, banned_after, pace = roads.exits, roads.banned_after, 1 / roads.top_speed
        goal_x, goal_y = roads.at(*end).tolist()
        last_from = {roads.tail[piece[0]]: piece for piece in lasts}
        # A state is a node or, where the way in limits the ways out, the edge in (as ~edge).
        came_by: dict[int, tuple[int, int]] = {}
        queued: dict[int, float] = {}
        queue: list[tuple[float, float, int, int, int]] = []
        for piece in firsts if lasts else ():
            seconds = self._seconds(piece)
            heappush(queue, (seconds, seconds, roads.tail[piece[0] ^ 1], piece[0], NOWHERE))
        best, best_state = inf, None
        while queue and queue[0][0] < best:
            _, seconds, node, edge_in, previous = heappop(queue)
            has_moved = previous != NOWHERE or seconds > 0
            banned = banned_after.get(edge_in, ()) if has_moved else ()
            state = ~edge_in if banned else node
            if state in came_by:
                continue
            came_by[state] = previous, edge_in
            if last := last_from.get(node):
                rest = self._seconds(last)
                if seconds + rest < best and not (rest and last[0] in banned):
                    best, best_state = seconds + rest, (state, last)
            way_back = edge_in ^ 1 if has_moved else -1
            for edge, onward, cost in exits[node]:
                if edge in shut or edge in banned or edge == way_back:
                    continue
                total, key = seconds + cost, ~edge if edge in banned_after else onward
                if total < queued.get(key, inf):
                    queued[key] = total
                    hope = total + hypot(x[onward] - goal_x, y[onward] - goal_y) * pace
                    heappush(queue, (hope, total, onward, edge, state))
        if best_state is None:
            return None
        pieces, (previous, edge) = [best_state[1]], came_by[best_state[0]]
        while previous != NOWHERE:
            pieces.append((edge, float(edge & 1), 1.0 - (edge & 1)))
            previous, edge = came_by[previous]
        return [next(piece for piece in firsts if piece[0] == edge), *reversed(pieces)]

    def _seconds(self, piece: Piece) -> float:
        return self._roads.seconds[piece[0] >> 1] * abs(piece[2] - piece[1])

    def _drive_of(self, start: Spot, pieces: list[Piece]) -> Drive:
        roads, spans = self._roads, Spans()
        pieces = [piece for piece in pieces if piece[1] != piece[2]]
        for edge, joins, leaves in pieces:
            widen(spans, edge, min(joins, leaves), max(joins, leaves))
        segments = [start.segment, *(edge >> 1 for edge, _, _ in pieces)]
        fractions = np.array([start.fraction, *(leaves for _, _, leaves in pieces)])
        line = roads.origin[segments] + fractions[:, None] * roads.vector[segments]
        return Drive(line, sum(map(self._seconds, pieces)), spans)


def _edges(spot: Spot) -> Iterator[int]:
    yield from (2 * spot.segment, 2 * spot.segment + 1)
