"""Whose turn it is to visit: whoever has had the fewest turns in the last four weeks.

On a weekend, weekend turns count first. Days on which someone was not free count neither for nor
against. A turn counts once, on the day that it is dealt. One that was swapped, or never reached
them, is owed, and is made up outside the round: counted again, it would upset every later month.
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
ALMOST_A_TURN = 0.9


class Day(Struct, frozen=True, array_like=True):
    day: date
    turns: dict[str, int]
    """Of everyone who was free, so some have none."""
    passed: tuple[str, ...] = ()
    """They handed a visit on, and are the last in the round for another that day."""
    handed_back: tuple[str, ...] = ()
    made_up: tuple[str, ...] = ()

    def taken_by(self, volunteer: str) -> int:
        moved = self.made_up.count(volunteer) - self.handed_back.count(volunteer)
        return self.turns.get(volunteer, 0) + moved


class Debt(Struct, frozen=True, array_like=True):
    volunteer: str
    day: date


class Absence(Struct, frozen=True, array_like=True):
    start: date
    until: date


class Rota(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "rota"
    listed: ClassVar[bool] = False

    days: tuple[Day, ...] = ()
    queue: tuple[str, ...] = ()
    """Whoever was asked last is at the back."""
    owed: tuple[Debt, ...] = ()
    away: dict[str, Absence] = field(default_factory=dict)

    def standing(self) -> Standing:
        return Standing(state=State.OPEN)

    def terms(self, topic: str) -> object:
        return topic

    def without(self, person: str) -> Self:
        def others(people: Iterable[str]) -> tuple[str, ...]:
            return tuple(id for id in people if id != person)

        days = (
            Day(
                each.day,
                {id: each.turns[id] for id in others(each.turns)},
                *map(others, (each.passed, each.handed_back, each.made_up)),
            )
            for each in self.days
        )
        away = {id: self.away[id] for id in others(self.away)}
        owed = tuple(debt for debt in self.owed if debt.volunteer != person)
        return replace(self, days=tuple(days), queue=others(self.queue), owed=owed, away=away)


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
            return Outcome(_deal(rota, volunteer, day))
        case HandedOn(volunteer, day, made_up_later):
            today = _day(rota, day)
            today = replace(today, passed=(*today.passed, volunteer))
            if made_up_later:
                today = replace(today, handed_back=(*today.handed_back, volunteer))
                rota = replace(rota, owed=(*rota.owed, Debt(volunteer, day)))
            return Outcome(_with(rota, today))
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
    weekends = [each for each in rota.days if is_weekend(day) and is_weekend(each.day)]
    in_all, on_weekends, owing = _ahead(rota.days), _ahead(weekends), _due(rota, day)
    moved = Counter(id for each in (*rota.days, *weekends) for id in each.made_up)
    moved.subtract(id for each in (*rota.days, *weekends) for id in each.handed_back)
    place = {id: number for number, id in enumerate(rota.queue)}

    def rank(id: str) -> tuple[float, ...]:
        rest = ALMOST_A_TURN * (id in today.passed)
        weekend = on_weekends[id] + rest if weekends else 0
        return id not in owing, weekend, in_all[id] + rest, moved[id], place.get(id, -1)

    chosen = min((id for id in free if id not in wanted.besides), key=rank, default=None)
    rota = _deal(rota, chosen, day) if chosen else rota
    return Outcome(rota, Send(wanted.checkin, Assigned(chosen)))


def _due(rota: Rota, day: date) -> dict[str, Debt]:
    """Who can make up a turn today: one a day, and a weekend's on a weekend."""
    today = _day(rota, day)
    return {
        debt.volunteer: debt
        for debt in reversed(rota.owed)
        if debt.day < day and is_weekend(debt.day) == is_weekend(day)
        if debt.volunteer not in (*today.passed, *today.made_up)
    }


def _ahead(days: Iterable[Day]) -> dict[str, float]:
    """How many turns each has had beyond an even share of the days on which they were free."""
    had, share = Counter[str](), dict[str, float]()
    for each in days:
        had.update(each.turns)
        even = sum(each.turns.values()) / max(len(each.turns), 1)
        share.update({id: share.get(id, 0) + even for id in each.turns})
    return {id: had[id] - share[id] for id in share}


def _deal(rota: Rota, volunteer: str, day: date) -> Rota:
    today, owed = _day(rota, day), list(rota.owed)
    if debt := _due(rota, day).get(volunteer):
        owed.remove(debt)
        today = replace(today, made_up=(*today.made_up, volunteer))
    else:
        today = replace(today, turns=today.turns | {volunteer: today.turns.get(volunteer, 0) + 1})
    queue = (*(id for id in rota.queue if id != volunteer), volunteer)
    return _with(replace(rota, queue=queue, owed=tuple(owed)), today)


def _day(rota: Rota, day: date) -> Day:
    return next((each for each in rota.days if each.day == day), Day(day, {}))


def _with(rota: Rota, new: Day) -> Rota:
    others = (each for each in rota.days if new.day - LOOKS_BACK < each.day != new.day)
    owed = tuple(debt for debt in rota.owed if debt.day > new.day - LOOKS_BACK)
    return replace(rota, days=(*others, new), owed=owed)


def is_weekend(day: date) -> bool:
    return day.weekday() >= 5
