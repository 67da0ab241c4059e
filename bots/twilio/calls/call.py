"""A call under way: all that is needed to say the next thing, or to say it again."""

import asyncio
from datetime import datetime, timedelta
from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from bots.phrases.wording import Wording
from core import ids
from core.messages import Button, Phrase
from core.notes import Notes
from core.people import Address

KEPT_FOR = timedelta(minutes=20)
LINE_HELD_FOR = timedelta(seconds=90)
"""After each step, in case the news that the call has ended gets lost."""
TIMES_ASKED = 3


class Key(Struct, frozen=True):
    choice: str
    label: str
    data: str
    sayable: bool


class Prompt(Struct, frozen=True, kw_only=True):
    text: str
    keys: tuple[Key, ...] = ()
    acknowledge: bool = False
    """It asks nothing, and any key shows that a person heard it."""
    times: int = 1
    """How often it is said to silence."""


def prompt_of(text: Phrase, buttons: tuple[Button, ...], say: Wording, insist: bool) -> Prompt:
    keys = tuple(Key(each.choice, say(each.label), each.data, each.sayable) for each in buttons)
    return Prompt(
        text=say(text), keys=keys, acknowledge=not keys, times=TIMES_ASKED if insist else 1
    )


class Stage(Enum):
    SCREENED = "screened"  # perhaps voicemail, so nothing private is said yet
    ASKING = "asking"
    CONFIRMING = "confirming"  # a spoken answer is read back
    RECORDING = "recording"
    OVER = "over"


class Call(Struct, frozen=True, kw_only=True):
    id: str
    number: str
    language: str
    prompt: Prompt
    person: str | None = None
    """Who was rung; None on a call that came in."""
    awaited: bool = False
    recording: str | None = None
    """The address of a sound to play ahead of the first words."""
    lead: str = ""
    """Said once, ahead of the prompt."""
    stage: Stage = Stage.ASKING
    step: int = 0
    misses: int = 0
    said: Key | None = None
    heard: bool = False

    @property
    def address(self) -> Address:
        return Address("call", self.number)


class CallNotes:
    def __init__(self, notes: Notes) -> None:
        self._notes = notes

    async def get(self, id: str) -> Call | None:
        return await self._notes.get(f"call:{id}", Call)

    async def put(self, call: Call, now: datetime) -> None:
        """Also holds the line, so that we do not ring someone whom we are talking to."""
        holding = self._notes.put(_line(call.address), True, now + LINE_HELD_FOR)
        await asyncio.gather(self._keep(call, now), holding)

    async def line_is_held(self, address: Address) -> bool:
        return bool(await self._notes.get(_line(address), bool))

    async def end(self, call: Call, now: datetime) -> None:
        """The words are let go. How it ended is kept, since Twilio may tell us twice."""
        over = replace(call, stage=Stage.OVER, prompt=Prompt(text=""), lead="", said=None)
        await asyncio.gather(self._keep(over, now), self.free_line(call))

    async def free_line(self, call: Call) -> None:
        await self._notes.remove(_line(call.address))

    async def _keep(self, call: Call, now: datetime) -> None:
        await self._notes.put(f"call:{call.id}", call, now + KEPT_FOR)


def _line(address: Address) -> str:
    return f"line:{ids.keyed_id(str(address))}"
