"""The rota alone, through months of swaps, refusals and messages that never arrive."""

from datetime import UTC, date, datetime, timedelta
from random import Random

from benchmarks.checkins_oracle import Turns
from core.availability import Availability, WeeklySlot
from core.checkins.rota import FindVolunteer, HandedOn, Rota, decide
from core.jobs import Scene
from core.neighbourhoods import Neighbourhood
from core.people import Address, Person, Role

FIRST = date(2027, 3, 1)


def spreads(volunteers, visits, days, seed):
    luck, rota, turns = Random(seed), Rota(), Turns()
    weekends = Availability((WeeklySlot(5), WeeklySlot(6)))
    people = [
        Person(
            id=f"v{n}",
            name=f"V{n}",
            roles=(Role.VOLUNTEER,),
            linked=(Address("web", str(n)),),
            availability=weekends if n % 8 == 7 else None,
        )
        for n in range(volunteers)
    ]
    here = Neighbourhood("here", "Here", "UTC", {}, people)
    scene = Scene(datetime(2027, 3, 1, tzinfo=UTC), here, "rota", "0")
    for day in (FIRST + timedelta(days=n) for n in range(days)):
        waiting = [()] * visits
        while waiting:
            asked = []
            for besides in waiting:
                found = decide(rota, FindVolunteer("visit", day, besides), scene)
                rota = found.case
                if who := found.effects[0].input.volunteer:
                    turns.offered(day, who)
                    asked.append((*besides, who))
            waiting = [each for each in asked if luck.random() < 0.11]
            for *_, who in waiting:
                if swaps := luck.random() < 0.4:
                    turns.handed_back(day, who)
                rota = decide(rota, HandedOn(who, day, swaps), scene).case
    return turns.spreads([each.id for each in people if not each.availability], FIRST, days)


def test_turns_are_dealt_at_most_two_apart_in_any_four_weeks():
    for volunteers, visits in ((5, 2), (9, 1), (8, 8)):
        found = spreads(volunteers, visits, days=84, seed=1)
        assert max(found["all turns as dealt"], found["weekend turns as dealt"]) <= 2, found
