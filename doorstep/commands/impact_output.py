"""What `doorstep impact` prints."""

from itertools import groupby
from math import ceil
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from adapters.feeds.reading import Bulletin
from adapters.maps.roads import Roads
from adapters.routing.impact import Assessment
from core.deliveries.plan import Impact, Route, Snag
from doorstep.commands.tables import plain, print_table

_OUTCOMES = {
    Impact.NO_IMPACT: "no impact",
    Impact.REROUTED: "rerouted, and every hard window holds",
    Impact.NEEDS_DECISION: "needs a decision",
}
_SNAGS = {
    Snag.LATE: "{stop} would be {minutes} min late.",
    Snag.CUT_OFF: "No open way to {stop} was found: {notice}",
    Snag.UNSURE: "This is on the route, and may or may not close the road: {notice}",
    Snag.UNPLACED: "This could not be placed on the map, and may be on the route: {notice}",
}


def as_json(
    checked: list[tuple[Route, Assessment]], bulletin: Bulletin, roads: Roads, zone: ZoneInfo
) -> dict[str, Any]:
    return {
        "outcome": max((each.verdict.impact for _, each in checked), key=list(Impact).index),
        "notices": bulletin.count,
        "format": bulletin.format,
        "unreadable": bulletin.unreadable,
        "routes": [_route(route, each, roads, zone) for route, each in checked],
    }


def _route(route: Route, checked: Assessment, roads: Roads, zone: ZoneInfo) -> dict[str, Any]:
    verdict, names = checked.verdict, {stop.id: stop.name for stop in route.stops}
    points = roads.degrees(np.concatenate([drive.line for drive in checked.drives]))
    path = [point for point, _ in groupby(points)]
    cut_off = {trouble.stop for trouble in verdict.troubles if trouble.snag is Snag.CUT_OFF}
    return {
        "route": route.name,
        "outcome": verdict.impact,
        "path": {"type": "LineString", "coordinates": path if len(path) > 1 else path * 2},
        "start": route.start.name,
        "leaves": route.leaves.astimezone(zone).isoformat(),
        "stops": [
            {
                "stop": names[visit.stop],
                "arrival": visit.arrival.astimezone(zone).isoformat(),
                "late_seconds": visit.late_seconds,
                "reachable": visit.stop not in cut_off,
                "detour": visit.streets,
            }
            for visit in verdict.visits
        ],
        "avoided": verdict.avoided,
        "problems": [
            {
                "kind": each.snag,
                "stop": names.get(each.stop or 0),
                "late_seconds": each.late_seconds,
                "notice": each.cause,
            }
            for each in verdict.troubles
        ],
    }


def show(report: dict[str, Any]) -> None:
    unreadable = f" ({report['unreadable']} unreadable)" if report["unreadable"] else ""
    print(
        f"Notices read: {report['notices']}{unreadable}. Outcome: {_OUTCOMES[report['outcome']]}."
    )
    for route in report["routes"]:
        print(f"\nRoute {plain(route['route'])}: {_OUTCOMES[route['outcome']]}.")
        for title in route["avoided"]:
            print(plain(f"Goes round: {title}"))
        for problem in route["problems"]:
            minutes = ceil(problem["late_seconds"] / 60)
            print(plain(_SNAGS[problem["kind"]].format(**problem, minutes=minutes)))
        print_table(("Stop", "Arrival", "Late", "Detour"), map(_row, route["stops"]))


def _row(stop: dict[str, Any]) -> tuple[str, ...]:
    arrival = stop["arrival"][:16].replace("T", " ") if stop["reachable"] else "cut off"
    late = f"{ceil(stop['late_seconds'] / 60)} min" if stop["late_seconds"] else ""
    return stop["stop"], arrival, late, ", ".join(stop["detour"])
