"""Whose turn it is to visit: whoever has had the fewest turns in the last four weeks.

On a weekend, weekend turns count first. A turn that was swapped, or that never reached them, is not
counted, so it comes round again. Days on which someone was not free count neither for nor against.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import ClassVar, Self

from msgspec import Struct, field
from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Standing, State
from core.effects import Effect, Outcome, Send, Start
from core.jobs import Scene
from core.neighbourhoods import Neighbourhood
from core.people import Role
from core.reach.ways import can_be_reached

LOOKS_BACK = timedelta(days=28)


class Day(Struct, frozen=True, array_like=True):
    day: date
    turns: dict[str, int]
    """Of everyone who was free, so some have none."""
    passed: tuple[str, ...] = ()
    """They handed a visit on, and are the last to be asked for another that day."""


class Absence(Struct, frozen=True, array_like=True):
    start: date
    until: date


class Rota(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "rota"
    listed: ClassVar[bool] = False

    days: tuple[Day, ...] = ()
    queue: tuple[str, ...] = ()
    """Whoever was asked last is at the back."""
    away: dict[str, Absence] = field(default_factory=dict)

    def standing(self) -> Standing:
        return Standing(state=State.OPEN)

    def terms(self, topic: str) -> object:
        return topic

    def without(self, person: str) -> Self:
        def others(people: Iterable[str]) -> tuple[str, ...]:
            return tuple(id for id in people if id != person)

        days = (
            Day(each.day, {id: each.turns[id] for id in others(each.turns)}, others(each.passed))
            for each in self.days
        )
        away = {id: self.away[id] for id in others(self.away)}
        return replace(self, days=tuple(days), queue=others(self.queue), away=away)


class FindVolunteer(Input, frozen=True):
    checkin: str
    day: date
    besides: tuple[str, ...]


class HandedOn(Input, frozen=True):
    volunteer: str
    day: date
    made_up_later: bool


class TookATurn(Input, frozen=True):
    volunteer: str
    day: date


class Assigned(Input, frozen=True):
    volunteer: str | None


def rota_id(here: Neighbourhood) -> str:
    return ids.keyed_id("rota", here.id)


def to_the_rota(input: Input, here: Neighbourhood) -> list[Effect]:
    id = rota_id(here)
    return [Start(Rota(), id), Send(id, input)]


def decide(rota: Rota, input: Input, scene: Scene) -> Outcome[Rota]:
    match input:
        case TookATurn(volunteer, day):
            return Outcome(_count(rota, volunteer, day, 1))
        case HandedOn(volunteer, day, made_up_later):
            rota = _count(rota, volunteer, day, -made_up_later)
            today = _day(rota, day)
            return Outcome(_with(rota, replace(today, passed=(*today.passed, volunteer))))
        case FindVolunteer():
            return _find(rota, input, scene.neighbourhood)
    return Outcome(rota)


def _find(rota: Rota, wanted: FindVolunteer, here: Neighbourhood) -> Outcome[Rota]:
    day = wanted.day
    free = [
        each.id
        for each in here.with_role(Role.VOLUNTEER)
        if can_be_reached(here, each.id) and each.is_free_on(day)
        if not ((away := rota.away.get(each.id)) and away.start <= day < away.until)
    ]
    today = _day(rota, day)
    rota = _with(rota, replace(today, turns=dict.fromkeys(free, 0) | today.turns))
    in_all = _ahead(rota.days)
    on_weekends = _ahead(each for each in rota.days if is_weekend(day) and is_weekend(each.day))
    place = {id: number for number, id in enumerate(rota.queue)}
    chosen = min(
        (id for id in free if id not in wanted.besides),
        key=lambda id: (id in today.passed, on_weekends.get(id, 0), in_all[id], place.get(id, -1)),
        default=None,
    )
    rota = _count(rota, chosen, day, 1) if chosen else rota
    return Outcome(rota, Send(wanted.checkin, Assigned(chosen)))


def _ahead(days: Iterable[Day]) -> dict[str, float]:
    """How many turns each has had beyond an even share of the days on which they were free."""
    had, share = Counter[str](), dict[str, float]()
    for each in days:
        had.update(each.turns)
        even = sum(each.turns.values()) / max(len(each.turns), 1)
        share.update({id: share.get(id, 0) + even for id in each.turns})
    return {id: had[id] - share[id] for id in share}


def _count(rota: Rota, volunteer: str, day: date, turns: int) -> Rota:
    today = _day(rota, day)
    counted = today.turns | {volunteer: today.turns.get(volunteer, 0) + turns}
    if turns > 0:
        rota = replace(rota, queue=(*(id for id in rota.queue if id != volunteer), volunteer))
    return _with(rota, replace(today, turns=counted))


def _day(rota: Rota, day: date) -> Day:
    return next((each for each in rota.days if each.day == day), Day(day, {}))


def _with(rota: Rota, new: Day) -> Rota:
    others = (each for each in rota.days if new.day - LOOKS_BACK < each.day != new.day)
    return replace(rota, days=(*others, new))


def is_weekend(day: date) -> bool:
    return day.weekday() >= 5
