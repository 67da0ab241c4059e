"""An elder's standing arrangement: her consent, her helpers, her pauses."""

from datetime import date, datetime, time
from enum import Enum
from typing import ClassVar

from msgspec import Struct

from core import ids
from core.cases import Case, Input, Standing, State
from core.checkins.checkin import Way
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import SECRETARIES
from core.reach.ways import can_be_reached

RUNNING = "checkins running"
"""Tags every plan that has its consent."""


def plan_id(elder: str) -> str:
    return ids.keyed_id("checkin plan", elder)


class Consent(Enum):
    ASKED = "asked"
    GIVEN = "given"
    NOT_GIVEN = "not_given"


class Family(Enum):
    """Whether the contact gets a daily "all well". It takes their yes, and then the elder's."""

    OFFERED = "offered"
    WANTED = "wanted"
    SHARED = "shared"
    OFF = "off"


class Morning(Struct, frozen=True, array_like=True):
    day: date
    worried: bool


class Break(Struct, frozen=True, omit_defaults=True):
    """A pause, the end, or a change of time, that waits for its button."""

    by: str
    start: date | None = None
    until: date | None = None
    for_good: bool = False
    new_time: time | None = None


class Plan(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "checkin_plan"
    overseers = SECRETARIES
    listed: ClassVar[bool] = False

    elder: str
    way: Way
    at: time
    contact: str | None = None
    consent: Consent = Consent.ASKED
    consent_until: datetime | None = None
    secretary_told: bool = False
    reached_at: tuple[str, ...] = ()
    """Her addresses when she was asked. If she has since joined, she is asked again."""
    next_day: date | None = None
    next_start: datetime | None = None
    away: Break | None = None
    asking: Break | None = None
    responders_asked: tuple[str, ...] = ()
    responders_accepted: tuple[str, ...] = ()
    responders_declined: tuple[str, ...] = ()
    responders_until: datetime | None = None
    family: Family = Family.OFF
    mornings: tuple[Morning, ...] = ()
    """The last week's."""
    pattern_told: date | None = None
    dropped: bool = False
    """The roster no longer asks for check-ins."""
    round: int = 0

    def is_away(self, day: date) -> bool:
        away = self.away
        return (
            away is not None
            and (away.start or day) <= day
            and (away.until is None or day < away.until)
        )

    @staticmethod
    def id_for(person: str) -> str:
        return plan_id(person)

    def standing(self) -> Standing:
        if self.consent is Consent.NOT_GIVEN:
            return Standing(state=State.CANCELLED)
        asked = self.consent is Consent.ASKED
        undecided = set(self.responders_asked) - {
            *self.responders_accepted,
            *self.responders_declined,
        }
        others = (self.contact, self.asking.by if self.asking else None, *sorted(undecided))
        return Standing(
            state=State.PROPOSED if asked else State.OPEN,
            people=(self.elder, *filter(None, others)),
            waiting_for=(self.elder,) if asked else (),
            wake_at=min(filter(None, (self.consent_until, self.next_start, self.responders_until))),
            urgent=not asked,
            tags=() if asked else (RUNNING,),
        )

    def terms(self, topic: str) -> object:
        if topic == "consent":
            return (self.round, self.way, self.at) if self.consent is Consent.ASKED else None
        if topic == "break":
            return self.asking
        if self.consent is not Consent.GIVEN:
            return None
        if topic == "family_offer":
            return (self.round, self.contact) if self.family is Family.OFFERED else None
        if topic == "family_consent":
            return (self.round, self.contact) if self.family is Family.WANTED else None
        if topic == "resume":
            return self.away
        return self.round

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        elder = neighbourhood.name_of(self.elder)
        if self.consent is not Consent.NOT_GIVEN and not can_be_reached(neighbourhood, self.elder):
            if self.consent is Consent.ASKED:
                return phrase("reach.news.not_asked", who=elder)
            if self.way is not Way.VISIT and not self.away:
                return phrase("reach.gap.people", names=[elder])
        state = "paused" if self.away and self.consent is Consent.GIVEN else self.consent.value
        return phrase(f"checkin.plan.status.{state}", elder=elder)

    def owners(self) -> tuple[str, ...]:
        return (self.elder,)


class RosterChanged(Input, frozen=True):
    pass


class AskForBreak(Input, frozen=True):
    wanted: Break


class Resume(Input, frozen=True):
    by: str


class SkipTomorrow(Input, frozen=True):
    pass


class StartEarly(Input, frozen=True):
    """Today's check-in is wanted before its time."""


class FamilyNews(Input, frozen=True):
    by: str
    wanted: bool


class DayClosed(Input, frozen=True):
    day: date
    worried: bool
    well: bool
    told: tuple[str, ...]
