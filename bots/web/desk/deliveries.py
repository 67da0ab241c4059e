"""Delivery days: each route on a map, what is in its way, and what-ifs to try."""

from datetime import datetime, time
from math import cos, radians

from msgspec import Struct
from starlette.responses import Response

from bots.web.desk.cards import card
from bots.web.desk.today import case_named
from bots.web.desk.visit import Refusal, Visit
from core.cases import State
from core.deliveries import telling
from core.deliveries.changes import Change, Drop, HandOver, Leave, Reorder, Shift
from core.deliveries.day import Delivery, Run
from core.deliveries.decide import Proposed
from core.deliveries.draft import may_decide
from core.deliveries.notices import Point
from core.effects import Send
from core.errors import InputError
from core.messages import Form, Phrase

MOST_DAYS = 4
WIDTH, HEIGHT, MARGIN = 400, 280, 34
LEAST_DEGREES = 0.002


class Map(Struct, frozen=True):
    """In the picture's own units."""

    path: list[Point]
    follows_roads: bool
    closed: list[list[Point]]
    stops: list[Point]


async def board(visit: Visit, problem: str = "") -> Response:
    records, days = visit.desk.records, []
    for file in await records.live(visit.here.id, Delivery.kind, MOST_DAYS):
        day = file.case
        assert isinstance(day, Delivery)
        routes = [
            (run, _map(run), [*map(visit.say, telling.troubles(run.route, run.troubles))])
            for run in day.live_runs
        ]
        sent = await records.messages(file.id, visit.me.id)
        latest = [message for _, message in sent if message.form is Form.NEW][-1:]
        news = [visit.say(message.text) for message in latest if not message.buttons]
        days.append((card(visit, file), day, routes, news))
    days.sort(key=lambda each: each[1].starts)
    return visit.page("deliveries", 400 if problem else 200, problem=problem, days=days)


async def what_if(visit: Visit) -> Response:
    """It changes nothing yet: the job checks it on the map, and asks for a button."""
    file = await case_named(visit, visit.field("day"))
    day = file.case
    if not isinstance(day, Delivery) or day.state is not State.OPEN:
        raise Refusal(409, Phrase("desk.refused.form"))
    try:
        if not may_decide(visit.me.id, visit.here):
            raise InputError(
                "Only a coordinator or the secretary, once joined, can change a route."
            )
        change = _change(visit, day)
    except InputError as error:
        return await board(visit, str(error))
    await visit.apply("desk.what_if", [Send(file.id, Proposed(visit.me.id, change))])
    return visit.go_to("/desk/deliveries", "checking")


def _change(visit: Visit, day: Delivery) -> Change:
    run = day.runs.get(visit.field("route"))
    if run is None:
        raise InputError("That route is no longer in the plan.")

    def stop() -> int:
        for each in run.route.stops:
            if str(each.id) == visit.field("stop"):
                return each.id
        raise InputError("Choose a stop for this what-if.")

    def clock() -> datetime:
        try:
            typed = time.fromisoformat(visit.field("time"))
        except ValueError:
            raise InputError("Give a time for this what-if.") from None
        zone = visit.here.zone
        return datetime.combine(run.route.leaves.astimezone(zone).date(), typed, zone)

    match visit.field("change").partition(":"):
        case "order", _, _:
            return Reorder(run.name)
        case "first", _, _:
            return Reorder(run.name, stop())
        case "drop", _, _:
            return Drop(run.name, (stop(),))
        case "leave", _, _:
            return Leave(run.name, clock())
        case "window", _, _:
            return Shift(run.name, ((stop(), clock()),))
        case "hand", _, other if other in day.runs and other != run.name:
            return HandOver(run.name, stop(), other)
    raise InputError("Choose what to try.")


def _map(run: Run) -> Map:
    """The roads are kept only for a route in trouble. Any other is drawn from point to point."""
    sketch, visits, stops = run.finding and run.finding.sketch, run.visits, run.route.stops
    direct = [run.route.start.place]
    for stop in stops:
        direct += (*(visits[stop.id].via if stop.id in visits else ()), stop.place)
    path = sketch.path if sketch else direct
    lons, lats = zip(*path, *direct, strict=True)
    lon, lat = (min(lons) + max(lons)) / 2, (min(lats) + max(lats)) / 2
    squeeze = cos(radians(lat))
    scale = min(
        (WIDTH - 2 * MARGIN) / max(LEAST_DEGREES, (max(lons) - min(lons)) * squeeze),
        (HEIGHT - 2 * MARGIN) / max(LEAST_DEGREES, max(lats) - min(lats)),
    )

    def drawn(point: Point) -> Point:
        east, north = (point[0] - lon) * squeeze * scale, (point[1] - lat) * scale
        return round(WIDTH / 2 + east), round(HEIGHT / 2 - north)

    closed = [[*map(drawn, line)] for line in sketch.closed] if sketch else []
    return Map([*map(drawn, path)], bool(sketch), closed, [drawn(stop.place) for stop in stops])
