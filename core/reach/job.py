"""Opting out and in again, and telling the secretary when messages will not get through."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.effects import Effect, Record, Save
from core.jobs import Files, Job
from core.membership.references import posts_of
from core.messages import phrase
from core.neighbourhoods import Neighbourhood
from core.people import PERSON_SAVED, PHONE_CHANNELS, SECRETARIES, Person, Role
from core.reach.gaps import gaps
from core.reach.secretary import tell_secretary
from core.reach.spending import Spending
from core.reach.ways import Ways

OPTED_OUT = "reach.opted_out"
OPTED_IN = "reach.opted_in"
"""Both have the facts `person` and `channel`."""
CAPPED = "reach.capped"
SWITCHED = "reach.switched"
"""A channel was set up, or taken away."""

RELIED_ON = {*SECRETARIES, Role.VOLUNTEER, Role.CONTACT}


class Reach(Job):
    policies = (Spending,)
    follows = frozenset({OPTED_OUT, OPTED_IN, CAPPED, SWITCHED})

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        here = files.neighbourhood
        if event.event == CAPPED:
            cap = f"{here.policy(Spending).daily_cap:.2f}"
            return tell_secretary(here, phrase("reach.news.capped", cap=cap))
        if event.event == SWITCHED:
            return _switched(here)
        before = here.people.get(event.facts["person"])
        if before is None:
            return ()
        change = _opt_out if event.event == OPTED_OUT else _opt_in
        after = change(before, event.facts["channel"])
        if after == before:
            return ()
        routes = here.policy(Ways).routes
        reachable = bool(routes(after))
        if reachable == bool(routes(before)) or not _has_safety_role(after, here):
            return [Save(after)]
        news = phrase("reach.news.back" if reachable else "reach.news.lost", name=after.name)
        return [Save(after), *tell_secretary(here, news, besides=after.id)]


def switch_to(ways: Ways) -> list[Effect]:
    return [Save(ways), Record(SWITCHED, kept=False)]


def _switched(here: Neighbourhood) -> list[Effect]:
    """To an elder's arrangement, a new channel is like a new number: she can now be asked."""
    elders = (person.id for person in here.people.values() if person.checkin)
    found = gaps(here, here.policy(Ways))
    return [
        *(Record(PERSON_SAVED, {"person": id}, kept=False) for id in elders),
        *(tell_secretary(here, phrase("reach.news.gaps", gaps=found)) if found else ()),
    ]


def _opt_out(person: Person, channel: str) -> Person:
    """Whoever says stop must not then be texted or rung instead, unless they chose that."""
    chosen = {person.channel, *person.channel_order, *(each.channel for each in person.linked)}
    stopped = {channel, *person.opted_out, *(each for each in PHONE_CHANNELS if each not in chosen)}
    return replace(person, opted_out=tuple(sorted(stopped)))


def _opt_in(person: Person, channel: str) -> Person:
    """Calls come back too: there is no other way to ask for them, and an alarm may need one."""
    if channel not in person.opted_out:
        return person
    still = (each for each in person.opted_out if each not in (channel, "call"))
    return replace(person, opted_out=tuple(still))


def _has_safety_role(person: Person, here: Neighbourhood) -> bool:
    return bool(person.checkin) or person.has_role(*RELIED_ON) or any(posts_of(person, here))
