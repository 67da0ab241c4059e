"""Times the check of many notices against many routes, and single detours.

Usage: python -m benchmarks.deliveries EXTRACT.osm.pbf [--notices 2000]

Every notice is a line on one of the extract's streets. One in ten closes its road for an hour or
two that day, or all do with --all-closed; the rest close a lane.
"""

import argparse
import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles
from time import process_time
from zoneinfo import ZoneInfo

from adapters.feeds.reading import read_feed
from adapters.maps.roads import Roads
from adapters.routing.impact import Closures, Navigator
from adapters.routing.town import Town
from core.deliveries.plan import Route, Stop
from core.errors import InputError

MORNING = datetime(2027, 3, 2, 9, tzinfo=UTC)


def routes_on(navigator: Navigator, dice: random.Random, count: int, stops: int) -> list[Route]:
    """Each serves one part of town, nearest stop first. Making them makes their legs known."""
    roads, routes = navigator.roads, list[Route]()
    while len(routes) < count:
        centre = dice.choice(roads.xy)
        near = [xy for xy in roads.xy[::7] if abs(xy - centre).max() < 1000]
        left, order = dice.choices(near or [centre], k=stops), [centre]
        while left:
            left.sort(key=lambda xy: -abs(xy - order[-1]).sum())
            order.append(left.pop())
        start, *rest = (
            Stop(id=n, name=str(n), place=roads.degrees(xy[None])[0], minutes=5)
            for n, xy in enumerate(order)
        )
        route = Route(name=str(len(routes)), start=start, leaves=MORNING, stops=tuple(rest))
        try:
            navigator.assess(route, Closures((), roads, [route]))
        except InputError:  # it straddles parts of the extract that no road joins
            continue
        routes.append(route)
    return routes


def feed_on(roads: Roads, dice: random.Random, count: int, closed: float) -> bytes:
    features = []
    for segment in dice.choices(range(len(roads.ends)), k=count):
        start = MORNING + timedelta(hours=dice.uniform(-9, 14))
        impact = "all-lanes-closed" if dice.random() < closed else "some-lanes-closed"
        properties = {
            "core_details": {"road_names": [roads.names.labels[roads.road[segment]]]},
            "vehicle_impact": impact,
            "start_date": start.isoformat(),
            "end_date": (start + timedelta(hours=dice.uniform(1, 2))).isoformat(),
        }
        line = {"type": "LineString", "coordinates": roads.degrees(roads.xy[roads.ends[segment]])}
        features.append({"properties": properties, "geometry": line})
    return json.dumps({"features": features}).encode()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("extract", type=Path)
    options.add_argument("--notices", type=int, default=2000)
    options.add_argument("--all-closed", action="store_true")
    given, dice = options.parse_args(), random.Random(1)

    began = process_time()
    navigator = Town(given.extract, "embedded").navigator
    print(f"Loading the map: {process_time() - began:.2f} s")
    roads, routes = navigator.roads, routes_on(navigator, dice, 50, 20)
    feed = feed_on(roads, dice, given.notices, 1 if given.all_closed else 0.1)

    began = process_time()
    closures = Closures(read_feed(feed, ZoneInfo("UTC")).notices, roads, routes)
    verdicts = [navigator.assess(route, closures).verdict for route in routes]
    spent, met = process_time() - began, sum(bool(v.avoided or v.troubles) for v in verdicts)
    print(f"{given.notices:,} notices, 50 routes of 20 stops ({met} affected): {spent:.2f} s")

    times = []
    for route in routes * 4:
        start, end = route.start, dice.choice(dice.choice(routes).stops)
        try:
            line = navigator.usual(start, end, 0).line
        except InputError:
            continue
        middle = roads.degrees(line[len(line) // 2 :][:3])
        shut = {
            "properties": {"vehicle_impact": "all-lanes-closed"},
            "geometry": {"type": "LineString", "coordinates": middle},
        }
        notices = read_feed(json.dumps({"features": [shut]}).encode(), ZoneInfo("UTC")).notices
        began = process_time()
        navigator.detour(start, end, MORNING.timestamp(), Closures(notices, roads, [route]))
        times.append(1000 * (process_time() - began))
    p99 = quantiles(times, n=100, method="inclusive")[-1]
    print(f"A detour across town, checked: median {median(times):.1f} ms, p99 {p99:.1f} ms")


if __name__ == "__main__":
    main()
