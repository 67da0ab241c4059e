"""`doorstep deliveries`: the map, the road feeds and the plans."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from core.errors import InputError
from doorstep.commands.impact import Day, Plan, Tab, Unordered, content_of, impact
from doorstep.commands.options import Which, add_group

if TYPE_CHECKING:
    from core.cases import Case
    from core.neighbourhoods import Neighbourhood
    from doorstep.install import Install

C = TypeVar("C", bound="Case")


def register(app: typer.Typer) -> None:
    app.command()(impact)
    about = "Plan deliveries, and watch the roads."
    add_group(app, "deliveries", about, map_, watch, unwatch, plan, cancel, list_)


def map_(
    extract: Annotated[Path, typer.Argument(help="An OpenStreetMap extract (.osm.pbf).")],
    neighbourhood: Which = None,
) -> None:
    """Use this map. The file must stay where it is."""
    from msgspec.structs import replace

    from adapters.routing.town import town_at
    from core.deliveries.feeds import ROADS_CHANGED
    from core.deliveries.policy import DeliveryPolicy
    from core.effects import Record, Save
    from doorstep.install import open_install

    with open_install() as install:
        here, roads = install.neighbourhood(neighbourhood), town_at(extract).roads
        policy = replace(here.policy(DeliveryPolicy), map=str(extract.resolve()))
        install.apply(here, [Save(policy), Record(ROADS_CHANGED)])
    kilometres, addresses = roads.length.sum() / 1000, len(roads.addresses)
    print(f"The map has {kilometres:,.0f} km of roads and {addresses:,} addresses.")


def watch(
    url: Annotated[str, typer.Argument(help="A WZDx, Open511, WSDOT or RSS feed.")],
    neighbourhood: Which = None,
) -> None:
    """Watch a road feed. It is read once now, to see that it works."""
    import asyncio

    from adapters.feeds.fetching import fetch_feed
    from core.deliveries.errands import Validators
    from core.deliveries.feeds import Feed
    from core.deliveries.policy import DeliveryPolicy
    from core.effects import Start
    from doorstep.install import open_install
    from intents.roads import PROSE

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        if here.policy(DeliveryPolicy).map is None:
            raise InputError("Give a map first, with `doorstep deliveries map FILE`.")
        if any(feed.url == url for feed in _live(install, here, Feed).values()):
            raise InputError("That feed is already watched.")
        try:
            bulletin, _ = asyncio.run(fetch_feed(url, here.zone, PROSE, Validators()))
        except InputError as error:
            raise InputError(f"The feed was not added. {error}") from None
        install.apply(here, [Start(Feed(url=url, polls_at=install.clock()))])
    print(f"Watching it. Notices now: {bulletin.count if bulletin else 0}.")


def unwatch(
    feed: Annotated[str, typer.Argument(help="Its address, or its host for all feeds there.")],
    neighbourhood: Which = None,
) -> None:
    """Stop watching a feed."""
    from core.deliveries.feeds import Feed
    from core.deliveries.weekly import Stopped
    from core.effects import Send
    from doorstep.install import open_install

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        ids = [
            id for id, each in _live(install, here, Feed).items() if feed in (each.url, each.host)
        ]
        if not ids:
            raise InputError("No such feed is watched. See `doorstep deliveries list`.")
        install.apply(here, [Send(id, Stopped()) for id in ids])
    print(f"Feeds no longer watched: {len(ids)}.")


def plan(
    sheet: Plan,
    weekly: Annotated[bool, typer.Option("--weekly", help="Repeat it every week.")] = False,
    day: Day = None,
    tab: Tab = None,
    unordered: Unordered = False,
    neighbourhood: Which = None,
) -> None:
    """Start a delivery day. It replaces an earlier plan for the same routes and date."""
    from adapters.sheets.grids import MOST_BYTES
    from core import ids
    from core.deliveries.day import Delivery
    from core.deliveries.weekly import following
    from core.effects import Start
    from doorstep.deliveries.plans import read_day
    from doorstep.install import open_install
    from doorstep.neighbourhood.zones import read_time

    with open_install() as install:
        here, now = install.neighbourhood(neighbourhood), install.clock()
        date = read_time(day, here.zone).date() if day else None
        content, id = content_of(sheet, MOST_BYTES), ids.new_id(now)
        planned = read_day(content, here, now, day=date, tab=tab, unordered=unordered)
        install.apply(here, [Start(planned, id)])
        if id not in _live(install, here, Delivery):
            raise InputError("A driver has already set off on that day's plan, so it stays.")
        if weekly:
            routes = tuple(run.route for run in planned.live_runs)
            install.apply(here, [Start(following(routes, here.zone))])
    list_(neighbourhood)


def cancel(
    day: Annotated[str, typer.Argument(help="A date, such as 2027-03-02.")],
    weekly: Annotated[
        bool, typer.Option("--weekly", help="Also end the weekly plan for that weekday.")
    ] = False,
    neighbourhood: Which = None,
) -> None:
    """Call off a delivery day. Drivers and recipients who knew of it are told."""
    from core.deliveries.day import Delivery
    from core.deliveries.decide import CalledOff
    from core.deliveries.weekly import Stopped, WeeklyPlan
    from core.effects import Send
    from doorstep.install import open_install
    from doorstep.neighbourhood.zones import read_time

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        date = read_time(day, here.zone).date()
        effects = [
            Send(id, CalledOff())
            for id, each in _live(install, here, Delivery).items()
            if each.starts.astimezone(here.zone).date() == date
        ]
        effects += (
            Send(id, Stopped())
            for id, each in _live(install, here, WeeklyPlan).items()
            if weekly and each.starts.astimezone(here.zone).weekday() == date.weekday()
        )
        if not effects:
            raise InputError(
                f"No delivery day is open for {date}. A weekly one opens two days ahead."
            )
        install.apply(here, effects)
    print("Called off.")


def list_(neighbourhood: Which = None) -> None:
    """Show the routes that are planned or under way, and the feeds."""
    from core.deliveries.day import Delivery
    from core.deliveries.feeds import Feed
    from core.deliveries.weekly import WeeklyPlan
    from doorstep.commands.tables import plain, print_table
    from doorstep.install import open_install

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        routes = [
            (run.route, "needs a decision" if run.decision else run.phase.value)
            for day in _live(install, here, Delivery).values()
            for run in day.live_runs
        ]
        weekly = _live(install, here, WeeklyPlan).values()
        routes += ((route, "weekly") for each in weekly for route in each.routes)
        feeds = _live(install, here, Feed).values()
    rows = (
        (
            f"{route.leaves.astimezone(here.zone):%a %Y-%m-%d %H:%M}",
            route.name,
            here.name_of(route.driver),
            str(len(route.stops)),
            state,
        )
        for route, state in routes
    )
    print_table(("Leaves", "Route", "Driver", "Stops left", "State"), rows)
    for feed in feeds:
        print(plain(f"Feed {feed.host}: {feed.health}; closures here: {len(feed.notices)}."))
    if not feeds:
        print("No road feed is watched. Add one with `doorstep deliveries watch URL`.")


def _live(install: "Install", here: "Neighbourhood", kind: type[C]) -> dict[str, C]:
    return {
        file.id: file.case
        for file in install.store.all_cases(here.id)
        if isinstance(file.case, kind) and file.case.standing().wake_at
    }
