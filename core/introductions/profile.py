"""A person's private side. Nothing here is shown to anyone but them and their own agent."""

from datetime import datetime
from enum import StrEnum
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Standing, State
from core.jobs import Files
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood

LONGEST_NOTES = 20_000
CARD, HOSTED = "card", "hosted"


class Verdict(StrEnum):
    WELL = "well"
    NOT_MET = "not_met"
    NOT_AGAIN = "not_again"


class Memory(Struct, frozen=True, kw_only=True):
    """A meeting, and what the person made of it."""

    person: str
    name: str
    at: datetime
    verdict: Verdict
    their_line: str = ""
    my_line: str = ""
    """The line of my card that they came for, if it was they who asked."""

    def text(self) -> Phrase:
        return phrase(f"intro.memory.{self.verdict.value}", name=self.name, when=self.at)


class Draft(Struct, frozen=True):
    lines: tuple[str, ...]
    until: datetime
    travels: bool = False


class Profile(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "profile"
    listed: ClassVar[bool] = False

    person: str
    notes: tuple[str, ...] = ()
    erasures: int = 0
    """How often notes were taken out, so that a reflection begun earlier cannot put them back."""
    pasting_until: datetime | None = None
    draft: Draft | None = None
    card: tuple[str, ...] | None = None
    """As approved. With no lines, it is only their name."""
    listing: str | None = None
    travels: bool = False
    """They approved it knowing that linked neighbourhoods would see it too."""
    blocked: tuple[str, ...] = ()
    memories: tuple[Memory, ...] = ()
    unreflected: tuple[Memory, ...] = ()
    reflect_at: datetime | None = None
    allows_hosted: bool = False
    hosted_asked_until: datetime | None = None

    @staticmethod
    def id_for(person: str) -> str:
        return profile_id(person)

    def standing(self) -> Standing:
        draft_until = self.draft.until if self.draft else None
        waits = (draft_until, self.reflect_at, self.hosted_asked_until, self.pasting_until)
        wake_at = min(filter(None, waits), default=None)
        return Standing(state=State.OPEN, people=(self.person,), wake_at=wake_at)

    def terms(self, topic: str) -> object:
        return self.draft if topic == CARD else self.hosted_asked_until

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("intro.card.status_none" if self.card is None else "intro.card.status")

    def owners(self) -> tuple[str, ...]:
        return (self.person,)

    def without(self, person: str) -> Self:
        return replace(
            self,
            blocked=tuple(each for each in self.blocked if each != person),
            memories=tuple(each for each in self.memories if each.person != person),
            unreflected=tuple(each for each in self.unreflected if each.person != person),
        )


def profile_id(person: str) -> str:
    return ids.keyed_id("profile", person)


def profile_of(person: str, files: Files) -> Profile:
    file = files.get(profile_id(person))
    return file.case if file and isinstance(file.case, Profile) else Profile(person=person)


class Noted(Input, frozen=True):
    text: str


class Unnoted(Input, frozen=True):
    index: int | None
    """None for all of them."""


class Redrafted(Input, frozen=True):
    lines: tuple[str, ...]
    lead: Phrase


class Hidden(Input, frozen=True):
    pass


class Blocked(Input, frozen=True):
    person: str
    blocked: bool = True


class HostedWanted(Input, frozen=True):
    wanted: bool


class Remembered(Input, frozen=True):
    memory: Memory


class Reflected(Input, frozen=True):
    """What the person's agent suggests, and the state of the profile that it read."""

    erasures: int
    listing: str | None
    note: str
    card_line: str
