"""One person's check-in for one day. A call for help opens it, or opens it again."""

from datetime import date, datetime
from enum import Enum
from typing import ClassVar, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from core import ids
from core.cases import EMERGENCIES, Case, Input, Proof, Standing, State
from core.checkins import carers
from core.checkins.ladder import Ladder, Worry
from core.effects import Outcome
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import SECRETARIES

CLOSED = "checkin.closed"


def checkin_id(elder: str, day: date) -> str:
    return ids.keyed_id("checkin", elder, day.isoformat())


class Way(Enum):
    CALL = "call"
    MESSAGE = "message"
    VISIT = "visit"


class Visit(Struct, frozen=True, kw_only=True, omit_defaults=True):
    codes_until: datetime
    volunteer: str | None = None
    accepted: bool = False
    passed_over: tuple[str, ...] = ()
    offered_to: str | None = None
    remind_at: datetime | None = None
    code_hashes: tuple[str, ...] = ()
    wrong_codes: int = 0
    unproven: str | None = None
    """Someone who says that they visited, and has no code."""


class CheckIn(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "checkin"
    overseers = SECRETARIES
    shared_events = (
        "checkin.began",
        "checkin.assigned",
        "checkin.alarm",
        "checkin.alerted",
        "checkin.going",
        "checkin.closed",
        "checkin.cancelled",
    )
    vital = True

    elder: str
    title: str = ""
    """Her name, for lists."""
    day: date
    state: State = State.OPEN
    way: Way | None = None
    """None for a call for help from someone who has no check-ins."""
    due: datetime | None = None
    responders: tuple[str, ...] = ()
    ladder: Ladder | None = None
    ends_at: datetime | None = None
    """Set instead of a ladder while an earlier day's alarm is still calling for people."""
    tries: int = 0
    next_try: datetime | None = None
    visit: Visit | None = None
    proof: Proof | None = None
    settled_by: str | None = None
    settled_at: datetime | None = None
    comfort: Phrase | None = None
    round: int = 0
    """Rises when it is opened again, so that old buttons stay dead."""

    @property
    def is_alarm(self) -> bool:
        return self.state is State.OPEN and self.ladder is not None and self.ladder.raised

    @property
    def is_emergency(self) -> bool:
        return self.is_alarm and self.climb.worry.is_emergency

    @property
    def needs_a_button(self) -> bool:
        """Ending it would stand an alarm down: its own, or an earlier day's."""
        return self.is_alarm or self.ends_at is not None

    @property
    def alerted(self) -> tuple[str, ...]:
        return self.ladder.asked if self.ladder else ()

    @property
    def climb(self) -> Ladder:
        """The ladder, for a rule that applies only when there is one."""
        assert self.ladder is not None
        return self.ladder

    @property
    def visiting(self) -> Visit:
        """The visit, for a rule that applies only when there is one."""
        assert self.visit is not None
        return self.visit

    def reopened(self) -> Self:
        return replace(
            self,
            state=State.OPEN,
            proof=None,
            settled_by=None,
            settled_at=None,
            round=self.round + 1,
        )

    def with_ladder(self, **changes: object) -> Self:
        return replace(self, ladder=replace(self.climb, **changes))

    def with_visit(self, **changes: object) -> Self:
        return replace(self, visit=replace(self.visiting, **changes))

    @property
    def elder_called_for_help(self) -> bool:
        return self.is_emergency and self.ladder is not None and self.ladder.reporter == self.elder

    def standing(self) -> Standing:
        ladder, visit = self.ladder, self.visit
        volunteer = (visit.volunteer,) if visit and visit.volunteer else ()
        people = tuple(dict.fromkeys((self.elder, *volunteer, *self.alerted)))
        if self.state is not State.OPEN:
            return Standing(
                state=self.state, title=self.title, people=people, due=self.due, proof=self.proof
            )
        remind_at = visit.remind_at if visit else None
        waits = (self.next_try, self.ends_at, remind_at, ladder.wake_at if ladder else None)
        return Standing(
            state=self.state,
            title=self.title,
            people=people,
            waiting_for=(ladder and ladder.waiting_for) or volunteer or (self.elder,),
            doers=(*volunteer, ladder.going.person) if ladder and ladder.going else volunteer,
            due=self.due,
            wake_at=min(filter(None, waits)),
            urgent=True,
            tags=(EMERGENCIES,) if self.is_emergency else (),
        )

    def terms(self, topic: str) -> object:
        visit = self.visit
        if topic == "how":
            return self.round if self.proof is Proof.WITNESSED else None
        if self.state is not State.OPEN:
            return None
        if topic == "vouch" and self.is_emergency:
            return None  # an earlier visit says nothing of how she is now
        if topic in ("assignment", "report"):
            return (self.round, visit.volunteer) if visit and visit.volunteer else None
        if topic == "offer":
            return (self.round, visit.offered_to) if visit and visit.offered_to else None
        return self.round

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        if reader == self.elder and self.standing().waiting_for == (reader,):
            return Phrase("checkin.status.yours")
        status = self._status(neighbourhood)
        if self.state is State.OPEN:
            return status
        # The old button that they pressed may have been the one for help.
        return phrase("checkin.status.help_is_a_word_away", status=status)

    def _status(self, neighbourhood: Neighbourhood) -> Phrase:
        who = carers.with_home(neighbourhood, self.elder)
        if self.state is State.DONE:
            by_self = self.settled_by == self.elder
            key = "checkin.status.answered" if by_self else "checkin.status.settled"
            return phrase(
                key, who=who, name=neighbourhood.name_of(self.settled_by), at=self.settled_at
            )
        if self.state is not State.OPEN:
            return phrase("checkin.status.over", who=who)
        names = map(neighbourhood.name_of, self.standing().waiting_for)
        key = "checkin.status.alarm" if self.is_alarm else "checkin.status.open"
        return phrase(key, who=who, names=names)

    def owners(self) -> tuple[str, ...]:
        return (self.elder,)

    def without(self, person: str) -> Self:
        if self.ladder and self.ladder.reporter == person:
            return self.with_ladder(words="")
        return self


Step: TypeAlias = Outcome[CheckIn]


class Begin(Input, frozen=True):
    """The day's check-in time has come, or the morning on which its visit is assigned."""

    way: Way
    due: datetime
    responders: tuple[str, ...]


class Raise(Input, frozen=True):
    worry: Worry
    by: str
    words: str = ""
    place: str | None = None
    on_a_call: bool = False
    at_the_door: bool = False
    """It is the button of someone who was asked what they found."""
    about_a_stranger: bool = False
    """The words are about someone unnamed, so the speaker's own family is not alarmed."""


class StepsIn(Input, frozen=True):
    """Someone in charge is going, though the ladder has not reached them."""

    by: str


class SaidFine(Input, frozen=True):
    """Words, not a button."""

    by: str
    on_a_call: bool = False


class Comfort(Input, frozen=True):
    """A sign of life from a sensor. It is passed on, and changes no state and no timer."""

    text: Phrase


class Settled(Input, frozen=True):
    """Another day's check-in of the same person has found out."""

    by: str
    day: date
    proof: Proof
    well: bool
    by_code: bool


class CalledOff(Input, frozen=True):
    """Check-ins were paused or ended, by this person's button."""

    by: str | None
