"""`doorstep impact`: does this closure break today's deliveries?"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from core.errors import InputError
from doorstep.commands.options import Dates, Json, Zone, print_json

Plan = Annotated[Path, typer.Argument(help="The routes, as CSV or xlsx.")]
Day = Annotated[str | None, typer.Option("--date", help="The day, for times that have no date.")]
Tab = Annotated[str | None, typer.Option(help="Which tab of a workbook.")]
Unordered = Annotated[
    bool, typer.Option("--unordered", help="Put each route's stops in the best order.")
]


def content_of(path: Path, most: int) -> bytes:
    """One byte too many is enough for the reader to refuse it."""
    if not path.exists() or path.is_dir():
        raise InputError(f"{str(path)!r} {'is a folder' if path.exists() else 'does not exist'}.")
    with path.open("rb") as file:
        return file.read(most + 1)


def impact(
    plan: Plan,
    feed: Annotated[Path, typer.Argument(help="A WZDx, Open511, WSDOT JSON or RSS file.")],
    map: Annotated[Path, typer.Option(help="An OpenStreetMap extract (.osm.pbf).")],
    zone: Zone = None,
    day: Day = None,
    dates: Dates = None,
    tab: Tab = None,
    unordered: Unordered = False,
    router: Annotated[
        Literal["embedded", "amazon"], typer.Option(help="Who finds the way.")
    ] = "embedded",
    json: Json = False,
) -> None:
    """Check a delivery plan against a file of road closures."""
    from datetime import datetime

    from adapters.feeds import reading
    from adapters.routing.impact import Closures
    from adapters.routing.ordering import in_best_order
    from adapters.routing.town import town_at
    from adapters.sheets import grids
    from doorstep.commands import impact_output
    from doorstep.deliveries.notice_dates import dated_notices
    from doorstep.neighbourhood.zones import find_zone, read_time
    from intents.roads import PROSE

    here = find_zone(zone)
    sheet = content_of(plan, grids.MOST_BYTES)
    bulletin = reading.read_feed(content_of(feed, reading.MOST_BYTES), here, PROSE)
    town = town_at(map, router)
    today = (read_time(day, here) if day else datetime.now(here)).date()
    routes = town.read_plan(sheet, here, today, dates, tab)
    closures = Closures(dated_notices(bulletin, here), town.roads, routes)
    if unordered:
        routes = [in_best_order(route, town.navigator, closures) for route in routes]
    checked = [(route, town.navigator.assess(route, closures)) for route in routes]
    report = impact_output.as_json(checked, bulletin, town.roads, here)
    if json:
        print_json(report)
    else:
        impact_output.show(report)
