"""Who hears when something needs a person in charge."""

from core.effects import Tell
from core.messages import Phrase, Urgency
from core.neighbourhoods import Neighbourhood
from core.people import Person, Role
from core.reach.manners import usable_routes
from core.reach.ways import Ways

_IN_ORDER = ((Role.SECRETARY,), (Role.JOINT_SECRETARY,), (Role.COMMITTEE,))


def in_charge(here: Neighbourhood, besides: str | None = None) -> list[Person]:
    """The secretary or, if none can be reached, whoever stands in."""
    # If no channel reaches any of them, their questions still wait for them at the desk.
    for routes in (here.policy(Ways).routes, usable_routes):
        for roles in _IN_ORDER:
            others = (each for each in here.with_role(*roles) if each.id != besides)
            if found := [each for each in others if routes(each)]:
                return found
    return []


def tell_secretary(
    here: Neighbourhood,
    news: Phrase,
    urgency: Urgency = Urgency.ROUTINE,
    besides: str | None = None,
) -> list[Tell]:
    return [Tell(person.id, news, urgency) for person in in_charge(here, besides)]
