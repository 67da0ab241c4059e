"""The outbox's rows, as they pass between the store and the scheduler."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from core.messages import Message, Urgency
from core.neighbourhoods import Neighbourhood
from core.people import Address
from core.sharing import ALONE, Ticket


class Fate(StrEnum):
    WAITING = "waiting"
    TAKEN = "taken"
    SENT = "sent"
    DROPPED = "dropped"
    FAILED = "failed"


class Tried(Struct, frozen=True, omit_defaults=True):
    """The addresses at which a letter has had no luck."""

    refused: tuple[Address, ...] = ()
    faltered: tuple[Address, ...] = ()
    """They may yet mend, so each goes to the back of the line."""


class Letter(Struct, eq=False):
    """An outbox row."""

    id: int
    neighbourhood: Neighbourhood | None
    message: Message
    queued_at: datetime
    due: datetime
    attempts: int = 0
    tried: Tried = Tried()
    ticket: Ticket = ALONE
    fate: Fate = Fate.TAKEN
    address: Address | None = None
    receipt: str | None = None
    """The platform's id for what was sent."""


class Hand(Struct, frozen=True):
    """What a process brings to the outbox."""

    finished: Sequence[Letter] = ()
    holds: Sequence[Ticket] = ()
    down_to: Urgency = Urgency.ROUTINE
    """Less urgent letters are neither taken nor counted as due."""
    takes: Ticket | None = None


class Dealt(Struct, frozen=True):
    """What it takes away. A chat's letters wait while another process holds an earlier one."""

    taken: list[Letter]
    withdrawn: set[int]
    """Ids of the letters that it holds and that are no longer true."""
    next_due: datetime | None
