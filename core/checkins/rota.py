"""Whose turn it is to visit.

Weekdays and weekends each have a queue, and whoever is asked goes to its back. So over any stretch
of days, equally free volunteers are at most one turn apart in each queue, and two in all.
"""

from datetime import date
from typing import ClassVar, Self

from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Standing, State
from core.checkins import carers
from core.effects import Effect, Outcome, Send, Start
from core.jobs import Scene
from core.people import Role


class Rota(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "rota"
    listed: ClassVar[bool] = False

    weekdays: tuple[str, ...] = ()
    weekends: tuple[str, ...] = ()

    def standing(self) -> Standing:
        return Standing(state=State.OPEN)

    def without(self, person: str) -> Self:
        weekdays, weekends = (
            tuple(id for id in q if id != person) for q in (self.weekdays, self.weekends)
        )
        return replace(self, weekdays=weekdays, weekends=weekends)


class FindVolunteer(Input, frozen=True):
    checkin: str
    day: date
    besides: tuple[str, ...]
    swapping: str | None = None
    """They hand this turn on, and take the next one instead."""


class TookATurn(Input, frozen=True):
    volunteer: str
    day: date


class Assigned(Input, frozen=True):
    volunteer: str | None


def to_the_rota(input: Input, scene: Scene) -> list[Effect]:
    id = ids.keyed_id("rota", scene.neighbourhood.id)
    return [Start(Rota(), id), Send(id, input)]


def decide(rota: Rota, input: Input, scene: Scene) -> Outcome:
    if not isinstance(input, FindVolunteer | TookATurn):
        return Outcome(rota)
    here, weekend = scene.neighbourhood, input.day.weekday() >= 5
    own, other = (rota.weekends, rota.weekdays) if weekend else (rota.weekdays, rota.weekends)
    volunteers = dict.fromkeys(person.id for person in here.with_role(Role.VOLUNTEER))
    # Newcomers go first; among them, whoever has waited longest on the other days.
    waited = [*(id for id in volunteers if id not in other), *other]
    queue = [id for id in (*(id for id in waited if id not in own), *own) if id in volunteers]

    def can_go(id: str, besides: tuple[str, ...]) -> bool:
        return (
            id not in besides
            and carers.can_be_reached(here, id)
            and here.people[id].is_free_on(input.day)
        )

    if isinstance(input, TookATurn):
        chosen, first, answer = input.volunteer, None, None
    else:
        chosen = next((id for id in queue if can_go(id, input.besides)), "")
        first, answer = input.swapping, Send(input.checkin, Assigned(chosen or None))
    rest = (id for id in own if id in volunteers and id not in (chosen, first))
    turns = tuple(id for id in (first, *rest, chosen) if id)
    return Outcome(
        replace(rota, weekends=turns) if weekend else replace(rota, weekdays=turns), answer
    )
