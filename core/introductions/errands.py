"""The slow work of introductions. An errand holds ids only: no notes, cards or needs."""

from datetime import datetime
from typing import ClassVar

from msgspec import Struct, convert, to_builtins

from core.effects import Errand, Record

FOUND = "introductions.found"


class Find(Errand, frozen=True, kw_only=True):
    """Bring the index up to date, and search it for each of these needs."""

    name: ClassVar[str] = "find_neighbours"

    neighbourhood: str
    needs: tuple[str, ...] = ()


class Match(Struct, frozen=True, omit_defaults=True):
    listing: str
    line: int
    slots: tuple[datetime, ...] | None = None
    """All that the person's agent answers: the slots that suit, or none if it is unwilling."""


class Found(Struct, frozen=True, omit_defaults=True):
    need: str
    matches: tuple[Match, ...] = ()
    consulted: bool = False

    def record(self) -> Record:
        return Record(FOUND, to_builtins(self))

    @classmethod
    def of(cls, event: Record) -> "Found":
        return convert(event.facts, cls)


class Consult(Errand, frozen=True, kw_only=True):
    """Ask the agent of each person found about a need, and about the slots in their match."""

    name: ClassVar[str] = "consult_agents"

    neighbourhood: str
    found: Found


class Reflect(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "reflect"

    neighbourhood: str
    person: str
