"""A case: a typed state that waits for people and for time."""

import hashlib
from datetime import datetime
from enum import StrEnum
from typing import ClassVar, Self

import msgspec
from msgspec import Struct

from core.messages import Phrase
from core.neighbourhoods import Neighbourhood
from core.people import Role
from core.questions import Question, Spent

PUBLIC = "public"
"""The tag of a case that concerns everyone, so that its status may be pasted into a group."""

ANNOUNCED = "announced"
"""The tag of a case that was begun in front of the whole neighbourhood, while it is under way."""

AWAITING = "awaiting"
"""The engine's tag on every case with a question that needs an answer."""

ALARM = "alarm"
"""The engine's tag on every case that `is_alarm`."""

EMERGENCIES = "emergencies"
"""The tag of an open call for help."""


class State(StrEnum):
    PROPOSED = "proposed"
    OPEN = "open"
    DONE = "done"
    MISSED = "missed"
    CANCELLED = "cancelled"


class Proof(StrEnum):
    SAID = "said"
    WITNESSED = "witnessed"
    SENSED = "sensed"


class Standing(Struct, frozen=True, kw_only=True):
    """What the engine, the lists and the desk need to know of any case."""

    state: State
    title: str = ""
    people: tuple[str, ...] = ()
    """While the case is live, it is among these people's cases."""
    waiting_for: tuple[str, ...] = ()
    doers: tuple[str, ...] = ()
    """People whose bare "done" could mean this case."""
    due: datetime | None = None
    proof: Proof | None = None
    wake_at: datetime | None = None
    """The case's one timer: the earliest of its waits. A case with a timer is live."""
    urgent: bool = False
    """Its timer fires ahead of all ordinary ones."""
    tags: tuple[str, ...] = ()
    """Further names under which `Files.tagged` finds it, live or not."""

    @property
    def is_pressing(self) -> bool:
        """An arrangement that only has an urgent timer is waiting for nobody."""
        return self.urgent and bool(self.waiting_for)


class Case(Struct, frozen=True, kw_only=True, omit_defaults=True):
    kind: ClassVar[str]
    """Stored with the case, so it never changes."""
    listed: ClassVar[bool] = True
    """False for housekeeping that nobody thinks of as a case."""
    overseers: ClassVar[tuple[Role, ...]] = ()
    """Who sees every case of this kind at the desk, with its whole record."""
    shared_events: ClassVar[tuple[str, ...]] = ()
    """What everyone in the case sees of its record, besides what they did themselves."""
    hides_waits: ClassVar[bool] = False
    """Nobody is told whose turn it is, where a no must look like silence."""
    vital: ClassVar[bool] = False
    """Its buttons work even at an address that is still waiting to become the person's."""

    @staticmethod
    def id_for(person: str) -> str | None:
        """For a kind of which each person has one at most. A roster's are loaded together."""
        return None

    @property
    def is_alarm(self) -> bool:
        """Someone may be in danger just now."""
        return False

    def standing(self) -> Standing:
        raise NotImplementedError

    def terms(self, topic: str) -> object:
        """What a question on this topic is bound to. A change voids it, and so does None."""
        return None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        """One line on where things stand, for a list or for someone who pressed an old button."""
        return Phrase("case.over")

    def is_quoted(self) -> bool:
        """Its events keep the words that led to them. Never for a case that hears secrets."""
        return False

    def owners(self) -> tuple[str, ...]:
        """Whose own matter this is. It is erased whole when any of them is forgotten."""
        return ()

    def without(self, person: str) -> Self:
        """A shared case, less a forgotten person's words. Their name is taken out afterwards."""
        return self


def terms_digest(case: Case, topic: str) -> str | None:
    terms = case.terms(topic)
    if terms is None:
        return None
    encoded = msgspec.json.encode(terms, order="deterministic")
    return hashlib.blake2b(encoded, digest_size=12).hexdigest()


class CaseFile(Struct, frozen=True):
    """A case as it is stored, with its questions."""

    id: str
    trace: str
    opened_at: datetime
    case: Case
    questions: tuple[Question, ...] = ()
    spent: tuple[Spent, ...] = ()
    tags: tuple[str, ...] = ()


class Input(Struct, frozen=True):
    """Something that happens to a case. Jobs add their own."""


class Opened(Input, frozen=True):
    pass


class Tick(Input, frozen=True):
    """The case's timer fired, perhaps late. The case works out what is due from the time."""


class Answer(Input, frozen=True):
    """A button, already checked: the right person, in time, on unchanged terms, the first press."""

    person: str
    topic: str
    choice: str
    value: str = ""
    spoken: bool = False


class Undelivered(Input, frozen=True):
    """A message reached none of the person's channels, or a call went unanswered."""

    person: str
    topic: str | None


class Left(Input, frozen=True):
    """Someone in the case was taken off the roster; their duties must pass on or end."""

    person: str
