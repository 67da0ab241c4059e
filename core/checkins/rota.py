"""Whose turn it is to visit.

Weekdays and weekends each have a queue, and whoever is asked goes to its back. So over any stretch
of days, equally free volunteers are at most one turn apart in each queue, and two in all.
A turn that was swapped, or that never reached them, is made up on a later day of the same kind.
"""

from datetime import date, timedelta
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Standing, State
from core.checkins import carers
from core.effects import Effect, Outcome, Send, Start
from core.jobs import Scene
from core.neighbourhoods import Neighbourhood
from core.people import Role

DEBT_LASTS = timedelta(days=14)


class Owed(Struct, frozen=True, array_like=True):
    volunteer: str
    since: date


class Rota(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "rota"
    listed: ClassVar[bool] = False

    weekdays: tuple[str, ...] = ()
    weekends: tuple[str, ...] = ()
    owed: tuple[Owed, ...] = ()

    def standing(self) -> Standing:
        return Standing(state=State.OPEN)

    def without(self, person: str) -> Self:
        weekdays, weekends = (
            tuple(id for id in q if id != person) for q in (self.weekdays, self.weekends)
        )
        owed = tuple(each for each in self.owed if each.volunteer != person)
        return replace(self, weekdays=weekdays, weekends=weekends, owed=owed)


class FindVolunteer(Input, frozen=True):
    checkin: str
    day: date
    besides: tuple[str, ...]
    owed_by: str | None = None
    """They hand this turn on, and take a later one instead."""


class TookATurn(Input, frozen=True):
    volunteer: str
    day: date


class Assigned(Input, frozen=True):
    volunteer: str | None


def to_the_rota(input: Input, scene: Scene) -> list[Effect]:
    id = ids.keyed_id("rota", scene.neighbourhood.id)
    return [Start(Rota(), id), Send(id, input)]


def decide(rota: Rota, input: Input, scene: Scene) -> Outcome[Rota]:
    match input:
        case TookATurn(volunteer, day):
            return Outcome(_to_the_back(rota, volunteer, day))
        case FindVolunteer():
            return _find(rota, input, scene.neighbourhood)
    return Outcome(rota)


def _find(rota: Rota, wanted: FindVolunteer, here: Neighbourhood) -> Outcome[Rota]:
    day = wanted.day
    volunteers = dict.fromkeys(person.id for person in here.with_role(Role.VOLUNTEER))
    owed = [each for each in rota.owed if day - each.since < DEBT_LASTS]
    owed += [Owed(wanted.owed_by, day)] if wanted.owed_by else []
    rota = replace(rota, owed=tuple(owed))

    def can_go(id: str) -> bool:
        if id not in volunteers or id in wanted.besides:
            return False
        return carers.can_be_reached(here, id) and here.people[id].is_free_on(day)

    for debt in owed:
        is_due = debt.since < day and _is_weekend(debt.since) == _is_weekend(day)
        if is_due and can_go(debt.volunteer):
            owed.remove(debt)
            answer = Send(wanted.checkin, Assigned(debt.volunteer))
            return Outcome(replace(rota, owed=tuple(owed)), answer)
    own, other = _queues(rota, day)
    # Newcomers go first; among them, whoever has waited longest on the other days.
    waited = [*(id for id in volunteers if id not in other), *other]
    queue = [*(id for id in waited if id not in own), *own]
    chosen = next(filter(can_go, queue), None)
    rota = _to_the_back(rota, chosen, day) if chosen else rota
    return Outcome(rota, Send(wanted.checkin, Assigned(chosen)))


def _to_the_back(rota: Rota, volunteer: str, day: date) -> Rota:
    turns = (*(id for id in _queues(rota, day)[0] if id != volunteer), volunteer)
    return replace(rota, weekends=turns) if _is_weekend(day) else replace(rota, weekdays=turns)


def _queues(rota: Rota, day: date) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """That day's, and the other one."""
    return (rota.weekends, rota.weekdays) if _is_weekend(day) else (rota.weekdays, rota.weekends)


def _is_weekend(day: date) -> bool:
    return day.weekday() >= 5
