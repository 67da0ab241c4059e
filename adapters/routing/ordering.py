"""Puts a route's stops in an order that keeps their windows, with PyVRP."""

import warnings
from math import ceil

from msgspec.structs import replace

from adapters.routing.impact import Closures, Navigator
from adapters.routing.router import EmbeddedRouter
from core.deliveries.plan import Route
from core.errors import InputError

MOST_STOPS = 40
ROUNDS_WITHOUT_GAIN = 300
NO_WAY = 10**6


def in_best_order(route: Route, navigator: Navigator, closures: Closures) -> Route:
    """The solver's best, which may still miss a window: it is checked like any other order."""
    from pyvrp import Model
    from pyvrp.stop import NoImprovement

    if len(route.stops) > MOST_STOPS:
        raise InputError(f"Route {route.name!r} has over {MOST_STOPS} stops to put in order.")
    # A last stop back at the start stays last.
    returns = bool(route.stops) and route.stops[-1].place == route.start.place
    stops = route.stops[: len(route.stops) - returns]
    if len(stops) < 2:
        return route
    # Every pair of stops is timed, which would cost too much on a hosted router.
    navigator = Navigator(navigator.roads, EmbeddedRouter(navigator.roads))
    leaves, model = route.leaves.timestamp(), Model()
    places = [(stop, model.add_location(*stop.place)) for stop in (route.start, *stops)]
    model.add_depot(places[0][1])
    model.add_vehicle_type(start_late=0)
    for stop, location in places[1:]:
        opens = max(0, int(stop.opens.timestamp() - leaves)) if stop.opens else 0
        closes = int(stop.closes.timestamp() - leaves) if stop.closes and not stop.soft else NO_WAY
        stay = round(stop.minutes * 60)
        model.add_client(
            location, service_duration=stay, tw_early=opens, tw_late=max(opens, closes)
        )
    for start, origin in places:
        for end, destination in places:
            seconds = 0
            if start is not end and (returns or end is not route.start):
                drive = navigator.detour(start, end, leaves, closures)
                seconds = ceil((drive or navigator.usual(start, end, leaves)).seconds)
            model.add_edge(origin, destination, seconds, seconds)
    with warnings.catch_warnings(action="ignore"):  # it warns when no order keeps every window
        best = model.solve(NoImprovement(ROUNDS_WITHOUT_GAIN), display=False).best
    order = [stops[each.idx] for each in best.routes()[0] if each.is_client()]
    return replace(route, stops=(*order, *route.stops[len(stops) :]))
