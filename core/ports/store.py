"""The database, as the engine and the scheduler use it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Protocol, TypeVar

from msgspec import Struct

from core.cases import CaseFile, Standing
from core.effects import Errand, Invite
from core.ledger import Entry, Head
from core.messages import Message
from core.neighbourhoods import Neighbourhood
from core.people import Address
from core.ports.errands import Chore
from core.ports.letters import Dealt, Hand, Letter
from core.sharing import Ticket

T = TypeVar("T")


class StoreUnavailable(OSError):
    """The database cannot be used just now. Nothing was committed, so the work can be retried."""

    def __str__(self) -> str:
        return f"the database cannot be used: {self.args[0]}"


class Locked(Struct, frozen=True):
    neighbourhood: Neighbourhood
    version: int
    """Rises with every commit, so a process knows when another has changed the cases."""
    head: Head


class Changes(Struct):
    """Everything that one transaction writes for one neighbourhood."""

    neighbourhood: Neighbourhood
    head: Head
    before: dict[str, CaseFile | None] = {}
    files: dict[str, tuple[CaseFile, Standing]] = {}
    entries: list[Entry] = []
    messages: list[Message] = []
    withdrawn: set[tuple[str, str]] = set()
    """The (case, slot) of messages from earlier commits that are no longer true."""
    errands: list[Errand] = []
    members: set[str] = set()
    """Ids of people and groups that were saved or removed."""
    settings_changed: bool = False
    invites: list[Invite] = []
    used_invites: list[str] = []

    def __bool__(self) -> bool:
        return bool(
            self.files
            or self.entries
            or self.messages
            or self.errands
            or self.members
            or self.settings_changed
            or self.invites
            or self.used_invites
            or self.withdrawn
        )


class Invitation(Struct, frozen=True):
    neighbourhood_id: str
    person_id: str
    until: datetime
    trusted: bool


class Transaction(Protocol):
    def locate(self, addresses: Collection[Address]) -> dict[Address, set[str]]:
        """The neighbourhoods that know each address."""

    def invitation(self, code: str) -> Invitation | None: ...

    def lock(self, neighbourhood_ids: Collection[str]) -> list[Locked]: ...

    def lock_free(self, neighbourhood_ids: Collection[str]) -> tuple[list[Locked], set[str]]:
        """Without waiting. Also gives the ids of those that another process holds."""

    def neighbourhoods(self, ids: Collection[str]) -> list[Neighbourhood]:
        """Only to read, so no lock is taken."""

    def seen(self, keys: Collection[str]) -> set[str]: ...

    def due(self, now: datetime, limit: int, except_for: Collection[str]) -> dict[str, list[str]]:
        """Ids of the cases whose timers are due, urgent ones first, by neighbourhood.

        It locks their neighbourhoods, and passes over those that another process holds.
        """

    def postpone(self, case_id: str, until: datetime) -> None: ...

    def files(self, neighbourhood_id: str, case_ids: Collection[str]) -> list[CaseFile]: ...

    def tagged(self, neighbourhood_id: str, tags: Collection[str]) -> list[tuple[str, str]]:
        """Pairs of tag and case id."""

    def files_anywhere(self, case_ids: Collection[str]) -> list[tuple[str, CaseFile]]:
        """Each with its neighbourhood's id."""

    def tagged_among(
        self, neighbourhood_ids: Collection[str], tags: Collection[str]
    ) -> list[tuple[str, str, str]]:
        """Neighbourhood id, tag and case id."""

    def save(
        self,
        now: datetime,
        keys: Collection[str],
        changes: Sequence[Changes],
        to_strangers: Sequence[Message],
    ) -> None: ...


class Store(Protocol):
    async def run(self, work: Callable[[], T]) -> T:
        """Do database work from the event loop, one piece at a time."""

    async def read(self, look: Callable[[Transaction], T]) -> T:
        """Likewise, in a transaction of its own."""

    def transaction(self) -> AbstractContextManager[Transaction]: ...

    def next_timer(self) -> datetime | None: ...

    def neighbourhood(self, id: str) -> Neighbourhood: ...

    def tagged_anywhere(self, tag: str) -> list[tuple[str, CaseFile]]:
        """The cases with a tag in any neighbourhood, each with its neighbourhood's id."""

    def exchange_letters(self, hand: Hand, now: datetime) -> Dealt: ...

    def release_all(self) -> None:
        """Put back the letters and errands that an earlier run had taken and not finished."""

    def copies(self, case_id: str, slot: str) -> list[tuple[Address, str]]:
        """Where the messages in a slot were sent, with the platform's ids."""

    def sent_letter(self, channel: str, receipt: str) -> Letter | None: ...

    def errands_due(self, now: datetime) -> set[str]:
        """Their names."""

    def take_chores(
        self, name: str, now: datetime, limit: int, after: str, ticket: Ticket
    ) -> list[Chore]:
        """Oldest first, but with those of the neighbourhood `after` behind all others."""

    def release_chores(self, ticket: Ticket) -> None: ...

    def finish_chore(self, chore: Chore, retry_at: datetime | None) -> None: ...
