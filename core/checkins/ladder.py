"""Who is asked, in what order and when, until a person answers."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import Enum

from msgspec import Struct

from core.checkins import carers
from core.checkins.policy import CheckInTimes
from core.neighbourhoods import Neighbourhood
from core.people import Person, Role

EMERGENCY_STEP = timedelta(minutes=10)


class Worry(Enum):
    SILENCE = "silence"
    NO_VISIT = "no_visit"
    DOOR = "door"  # someone knocked, and nobody answered
    HELP = "help"

    @property
    def is_emergency(self) -> bool:
        return self in (Worry.DOOR, Worry.HELP)


class Rung(Struct, frozen=True, array_like=True):
    people: tuple[str, ...]
    at: datetime


class Going(Struct, frozen=True, array_like=True):
    person: str
    until: datetime
    asked_what_they_found: bool = False


class Ladder(Struct, frozen=True, kw_only=True, omit_defaults=True):
    worry: Worry
    since: datetime
    rungs: tuple[Rung, ...]
    """Those still to come."""
    repeat_at: datetime
    """When everyone is asked again, once no rung is left."""
    raised: bool = False
    asked: tuple[str, ...] = ()
    unable: tuple[str, ...] = ()
    going: Going | None = None
    reporter: str | None = None
    words: str = ""
    place: str | None = None

    @property
    def wake_at(self) -> datetime:
        if self.going:
            return self.going.until
        return self.rungs[0].at if self.rungs else self.repeat_at

    @property
    def waiting_for(self) -> tuple[str, ...]:
        if self.going:
            return (self.going.person,)
        return tuple(id for id in self.asked if id not in self.unable) or self.asked


def after_silence(
    here: Neighbourhood, elder: Person, responders: Sequence[str], start: datetime
) -> Ladder:
    """The responders one by one, then the secretary, all before the family's turn."""
    times = here.policy(CheckInTimes)
    first = start + timedelta(minutes=times.unanswered_responders)
    last = start + timedelta(minutes=times.unanswered_contact)
    steps: list[tuple[str, ...]] = [(id,) for id in responders]
    steps.append(tuple(carers.in_role(here, elder, Role.SECRETARY, Role.JOINT_SECRETARY)))
    gap = timedelta(minutes=(last - first) // timedelta(minutes=1) // len(steps))
    rungs = [Rung(people, first + gap * number) for number, people in enumerate(steps)]
    return _ladder(Worry.SILENCE, start, [*rungs, Rung(tuple(carers.contacts(here, elder)), last)])


def after_no_visit(here: Neighbourhood, elder: Person, due: datetime) -> Ladder:
    times = here.policy(CheckInTimes)
    steps = (
        (carers.in_role(here, elder, Role.SECRETARY), times.visit_secretary),
        (carers.in_role(here, elder, Role.JOINT_SECRETARY), times.visit_joint_secretary),
        (carers.contacts(here, elder), times.visit_contact),
    )
    rungs = [Rung(tuple(people), due + timedelta(minutes=minutes)) for people, minutes in steps]
    return _ladder(Worry.NO_VISIT, due, rungs)


def in_emergency(
    worry: Worry, here: Neighbourhood, elder: Person, first: Sequence[str], now: datetime
) -> Ladder:
    secretaries = tuple(carers.in_role(here, elder, Role.SECRETARY, Role.JOINT_SECRETARY))
    # The family may be far away. With nobody at hand, the secretary cannot wait.
    at_hand = set(first) - set(carers.contacts(here, elder))
    later = now + EMERGENCY_STEP if at_hand and worry is Worry.HELP else now
    return _ladder(worry, now, [Rung(tuple(first), now), Rung(secretaries, later)])


def _ladder(worry: Worry, since: datetime, rungs: list[Rung]) -> Ladder:
    return Ladder(worry=worry, since=since, rungs=tuple(rungs), repeat_at=rungs[-1].at)
