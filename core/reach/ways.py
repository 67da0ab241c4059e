"""A number on the roster reaches nobody unless a channel that can use it is set up."""

from collections.abc import Iterable
from typing import ClassVar

from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood, Policy
from core.people import Address, Person
from core.reach.manners import usable_routes


class Ways(Policy, frozen=True):
    """What `serve` last ran with. Nobody chooses it, so no job lists it among its settings."""

    section: ClassVar[str] = "ways"

    off: tuple[str, ...] = ()
    texts_to: tuple[str, ...] = ("",)
    """How the numbers start for which texts have a carrier."""

    def routes(self, person: Person) -> list[Address]:
        return [
            route
            for route in usable_routes(person)
            if route.channel not in self.off
            and (route.channel != "sms" or route.id.startswith(self.texts_to))
        ]


def open_routes(here: Neighbourhood, person_id: str | None) -> list[Address]:
    person = here.people.get(person_id or "")
    return here.policy(Ways).routes(person) if person else []


def can_be_reached(here: Neighbourhood, person_id: str | None) -> bool:
    return bool(open_routes(here, person_id))


def reachable(here: Neighbourhood, ids: Iterable[str]) -> list[str]:
    return [id for id in ids if can_be_reached(here, id)]


def can_ring(here: Neighbourhood) -> bool:
    return "call" not in here.policy(Ways).off


def if_reached(here: Neighbourhood, person_id: str | None, claim: Phrase) -> Phrase:
    """A claim such as "I've asked her", or else the truth."""
    if can_be_reached(here, person_id):
        return claim
    return phrase("reach.cannot", names=[here.name_of(person_id)])


def those_reached(here: Neighbourhood, people: list[str], key: str, **values: str) -> Phrase:
    """The phrase with the `names` of those it is true of, and a word on the rest."""
    reached = [here.name_of(id) for id in people if can_be_reached(here, id)]
    missed = [here.name_of(id) for id in people if not can_be_reached(here, id)]
    claim, cannot = phrase(key, names=reached, **values), phrase("reach.cannot", names=missed)
    if reached and missed:
        return phrase("reach.partly", claim=claim, cannot=cannot)
    return cannot if missed else claim
