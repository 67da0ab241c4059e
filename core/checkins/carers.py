"""Who looks out for whom, according to the roster."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from core.membership.references import answering_to
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Address, Person, Role
from core.reach.ways import can_be_reached, open_routes

NEAREST = 3
RESERVES = 8


def contacts(here: Neighbourhood, elder: Person) -> list[str]:
    return _named(here, [elder.contact] if elder.contact else [], elder)


def key_holders(here: Neighbourhood, elder: Person) -> list[str]:
    return _named(here, elder.key_holder, elder)


def in_role(here: Neighbourhood, elder: Person, *roles: Role) -> list[str]:
    return [person.id for person in here.with_role(*roles) if person.id != elder.id]


def responders(here: Neighbourhood, elder: Person, declined: Iterable[str] = ()) -> list[str]:
    """Those whom the roster names or, if that leaves nobody, the nearest volunteers."""
    unwilling = set(declined)
    named = [id for id in _named(here, elder.responders, elder) if id not in unwilling]
    if named:
        return named
    volunteers = [id for id in in_role(here, elder, Role.VOLUNTEER) if id not in unwilling]
    return _nearest(here, elder, volunteers, NEAREST)


def reserves(here: Neighbourhood, elder: Person, besides: Iterable[str]) -> list[str]:
    """Whom to turn to when the ladder has run out: any volunteer, the committee, any neighbour."""
    taken = set(besides)
    for roles in ((Role.VOLUNTEER, Role.COMMITTEE), (Role.RESIDENT,)):
        others = (id for id in in_role(here, elder, *roles) if id not in taken)
        able = (id for id in others if not here.people[id].checkin)
        if found := _nearest(here, elder, able, RESERVES):
            return found
    return []


def with_home(here: Neighbourhood, person_id: str) -> Phrase:
    person = here.people.get(person_id)
    if person and person.home:
        return phrase("checkin.with_home", name=person.name, home=person.home)
    return phrase("as_is", text=here.name_of(person_id))


def by_call(here: Neighbourhood, person_id: str) -> Address | None:
    return next((route for route in open_routes(here, person_id) if route.channel == "call"), None)


def _named(here: Neighbourhood, names: Iterable[str], elder: Person) -> list[str]:
    found = (person.id for name in names for person in answering_to(here, name))
    return [id for id in dict.fromkeys(found) if id != elder.id]


def _nearest(here: Neighbourhood, elder: Person, ids: Iterable[str], count: int) -> list[str]:
    """The same block first, then the closest door number."""
    block, door = _block_and_door(elder.home)

    def distance(id: str) -> tuple[bool, bool, int]:
        home = here.people[id].home
        their_block, their_door = _block_and_door(home)
        return home is None, their_block != block, abs(their_door - door)

    in_order = (id for id in sorted(ids, key=distance) if can_be_reached(here, id))
    return list(islice(in_order, count))


@lru_cache(maxsize=4096)
def _block_and_door(home: str | None) -> tuple[str, int]:
    numbers = re.findall(r"\d{1,6}", home or "")
    return re.sub(r"[\W\d_]", "", home or "").casefold(), int(numbers[-1]) if numbers else 0
