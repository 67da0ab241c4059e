"""A sheet's routes, made into a delivery day for this neighbourhood's people."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from core.cases import State
from core.deliveries.day import Delivery, day_of
from core.deliveries.draft import ladder
from core.deliveries.plan import Route, Stop
from core.errors import InputError
from core.neighbourhoods import Neighbourhood


def day_for(
    routes: Sequence[Route], here: Neighbourhood, now: datetime, sender: str | None = None
) -> Delivery:
    """A plan that was sent in chat waits for its sender's yes. Phones must be in E.164."""
    if not ladder(here):
        raise InputError("Nobody on the roster is a coordinator who can be reached. Add one first.")
    dates = sorted({route.leaves.astimezone(here.zone).date().isoformat() for route in routes})
    if len(dates) > 1:
        raise InputError(f"A plan is for one day, and this one has {' and '.join(dates)}.")
    phones: dict[str, list[str]] = {}
    for person in here.people.values():
        phones.setdefault(person.phone or "", []).append(person.id)
    linked = tuple(
        replace(
            route,
            driver=_driver(route, here),
            stops=tuple(replace(s, recipient=_recipient(s, phones, here)) for s in route.stops),
        )
        for route in routes
    )
    day = day_of(linked, State.PROPOSED if sender else State.OPEN, sender)
    if day.due < now:
        raise InputError(f"This plan is for {dates[0]}, and its times have passed.")
    return day


def _driver(route: Route, here: Neighbourhood) -> str | None:
    if route.driver is None:
        return None
    people = here.named(route.driver)
    if len(people) != 1:
        problem = "more than one person" if people else "nobody"
        raise InputError(
            f"Route {route.name!r}: {problem} on the roster is called {route.driver!r}."
        )
    return people[0].id


def _recipient(stop: Stop, phones: dict[str, list[str]], here: Neighbourhood) -> str | None:
    """By phone or by whole name. A guess would tell a neighbour who gets a food parcel."""
    named = [p.id for p in here.named(stop.name) if p.name.casefold() == stop.name.casefold()]
    if stop.phone:
        household = phones.get(stop.phone, [])
        return next((id for id in named if id in household), household[0] if household else None)
    return named[0] if len(named) == 1 else None
