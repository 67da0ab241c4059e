"""All that agents of different installs can say to each other. No prose is among it."""

from typing import Annotated, ClassVar, TypeAlias

from msgspec import Meta, Struct

from core import ids
from core.cases import Input
from core.effects import Errand, Notice, Send
from core.introductions.slots import Accept, Counter, Slot, Slots

MOST_HOPS = 3

Text = Annotated[str, Meta(max_length=500, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]
Token = Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,64}\Z")]
Route = Annotated[tuple[Token, ...], Meta(max_length=MOST_HOPS)]
"""The keys of the neighbourhoods on the way to the other end, nearest first."""


class Said(Struct, frozen=True, tag=True, kw_only=True, forbid_unknown_fields=True):
    thread: Token


class Seek(Said, frozen=True, kw_only=True):
    who: Token
    """Stands for the person, so that a declined pair is known again. No name goes with a need."""
    need: Text
    slots: Slots


class Fit(Said, frozen=True, kw_only=True):
    who: Token
    name: Text
    place: Text
    line: Text
    reply: Accept | Counter


class Propose(Said, frozen=True, kw_only=True):
    name: Text
    place: Text
    line: Text
    venue: Text
    at: Slot
    answer_by: Slot


class Yes(Said, frozen=True, kw_only=True):
    """Our person has pressed the button for this time. A no is never sent."""

    at: Slot
    round: int
    both: bool = False
    """We have your yes too. Only then is there a phone number, and only for a peer."""
    phone: Annotated[str, Meta(pattern=r"\A\+[0-9]{6,15}\Z")] | None = None


class Move(Said, frozen=True, kw_only=True):
    at: Slot
    round: int


class CallOff(Said, frozen=True, kw_only=True):
    pass


Body: TypeAlias = Seek | Fit | Propose | Yes | Move | CallOff


class Received(Input, frozen=True):
    route: tuple[str, ...]
    body: Body


class Write(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "write_to_peer"

    neighbourhood: str
    route: tuple[str, ...]
    body: Body
    passed: tuple[str, ...] = ()
    """The way back to whoever first said it, when we only pass it on."""
    about: tuple[str, ...] = ()
    """Whose words it holds, so that it is erased with them. This is not sent."""


def undelivered(errand: Write) -> list[Notice]:
    """Most silences end as a lapse. But nobody may be left booked with a side that is not."""
    body, here = errand.body, errand.neighbourhood
    if errand.passed or not (isinstance(body, Yes) and body.both):
        return []
    off = Received(errand.route, CallOff(thread=body.thread))
    meeting = meeting_id(here, body.thread, errand.route)
    return [Notice(f"a2a:off:{meeting}:{body.round}", here, [Send(meeting, off)])]


def meeting_id(here: str, thread: str, route: tuple[str, ...]) -> str:
    """The route is part of it, so no other peer can speak for this one."""
    return ids.keyed_id("meeting", here, thread, *route)


def enquiry_id(here: str, thread: str) -> str:
    return ids.keyed_id("enquiry", here, thread)


def alias(person: str) -> str:
    return ids.keyed_id("alias", person)


def guest_id(route: tuple[str, ...], who: str) -> str:
    return ids.keyed_id("guest", route[-1], who)
