"""What Doorstep says, before any channel has put it into words."""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum, IntEnum
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

from msgspec import Struct

from core.neighbourhoods import DateOrder, General, Neighbourhood
from core.people import Address


class Moment(Struct, frozen=True, gc=False, tag="at", tag_field="is"):
    at: datetime


class Phrase(Struct, frozen=True, gc=False, tag="phrase", tag_field="is", omit_defaults=True):
    """A key into the phrase files, and the values for its blanks."""

    key: str
    values: "dict[str, Value]" = {}


Value: TypeAlias = str | int | Moment | Phrase | tuple[str | Phrase, ...] | None


def phrase(
    key: str, /, **values: str | int | datetime | Phrase | Iterable[str | Phrase] | None
) -> Phrase:
    blanks: dict[str, Value] = {}
    for name, value in values.items():
        if value is None or isinstance(value, (str, int, Phrase)):
            blanks[name] = value
        else:
            blanks[name] = Moment(value) if isinstance(value, datetime) else tuple(value)
    return Phrase(key, blanks)


def shortened(lines: list[Phrase], most: int) -> list[Phrase]:
    more = len(lines) - most
    return lines if more <= 0 else [*lines[:most], phrase("list.more", count=more)]


class Urgency(IntEnum):
    """The order of sending. Only routine messages wait for quiet hours to end."""

    ALARM = 0
    REPLY = 1
    CHOSEN = 2  # at a time that the person chose
    ROUTINE = 3


class Button(Struct, frozen=True, gc=False, array_like=True):
    choice: str
    label: Phrase
    data: str
    sayable: bool = False


class Form(Enum):
    NEW = "new"
    EDIT = "edit"  # rewrites what was sent in its slot, where the channel can
    CARD = "card"  # an edit, or a new message if there is nothing to rewrite
    REACTION = "reaction"


class Attachment(Struct, frozen=True):
    """What a file is to be made from, when the message is sent."""

    kind: str
    data: Any


class Document(Struct, frozen=True):
    name: str
    media_type: str
    content: bytes


class Message(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    text: Phrase
    to: str | None = None
    """A person or a group; None for a stranger, who has only `via`."""
    via: Address | None = None
    """The address to try first: a reply goes back the way the words came."""
    buttons: tuple[Button, ...] = ()
    urgency: Urgency = Urgency.ROUTINE
    silent: bool = False
    until: datetime | None = None
    """After this the message is no longer true, and is dropped."""
    form: Form = Form.NEW
    ref: str | None = None
    """The platform's id of the message to react to."""
    case_id: str | None = None
    slot: str | None = None
    """Names a question or card of the case, so that its copies can be withdrawn or rewritten."""
    topic: str | None = None
    awaited: bool = False
    fleeting: bool = False
    attachment: Attachment | None = None
    to_claimant: bool = False
    """It goes to the addresses that wait to become the person's, and to no other."""
    trace: str | None = None
    """That of its case, or else of the turn that led to it."""

    @property
    def is_ornament(self) -> bool:
        """Nobody is the worse for not getting it."""
        return self.form in (Form.EDIT, Form.REACTION)

    @property
    def is_vital(self) -> bool:
        """An alarm, or a question to which the answer may be "I need help"."""
        return self.urgency is Urgency.ALARM or any(b.choice == "help" for b in self.buttons)


class Audience(Struct, frozen=True):
    """How the recipient reads words and times."""

    language: str
    zone: ZoneInfo
    dates: DateOrder = "dmy"


def audience_of(neighbourhood: Neighbourhood | None, member_id: str | None) -> Audience:
    if neighbourhood is None:
        return Audience("en", ZoneInfo("UTC"))
    return Audience(
        neighbourhood.language_of(member_id),
        neighbourhood.zone_of(member_id),
        neighbourhood.policy(General).dates,
    )


class Delivery(Struct, frozen=True):
    """A message on its way to one address."""

    message: Message
    address: Address
    audience: Audience
    now: datetime
    replaces: str | None = None
    """The platform's id of the message to rewrite."""
    document: Document | None = None
