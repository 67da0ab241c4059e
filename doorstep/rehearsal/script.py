"""The steps of a `doorstep play` script."""

from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from core.errors import InputError
from doorstep.rehearsal.phones import Shown
from doorstep.rehearsal.stage import Stage
from doorstep.roster_rows import rows_from_objects
from doorstep.zones import find_zone, read_time


class Setup(Struct):
    zone: str
    now: str
    people: list[dict[str, Any]]


class Step(Struct, forbid_unknown_fields=True):
    setup: Setup | None = None
    say: str | None = None
    tap: str | None = None
    press: str | None = None
    """A choice, such as `done`: taps the newest button of that meaning that the person has."""
    at: str | None = None
    who: str | None = field(default=None, name="as")
    where: Literal["group", "private"] = field(default="private", name="in")
    id: str | None = None
    reply_to: str | None = None
    forwarded: bool = False
    note: str | None = None


class Player:
    def __init__(self) -> None:
        self.stage: Stage | None = None
        self._buttons: dict[tuple[str | None, str], str] = {}

    def close(self) -> None:
        if self.stage:
            self.stage.close()

    async def play(self, step: Step) -> dict[str, Any]:
        shown = await self._act(step)
        assert self.stage is not None
        for message in shown:
            self._buttons.update(
                ((message.to, b.choice), b.data) for b in reversed(message.buttons)
            )
        neighbourhood = self.stage.neighbourhood
        messages = [
            {
                "to": "group"
                if each.to in neighbourhood.groups
                else neighbourhood.name_of(each.to),
                "at": each.at.astimezone(neighbourhood.zone).isoformat(),
                "text": each.text,
                "buttons": msgspec.to_builtins(list(each.buttons)),
                "channel": each.channel,
                "edited": each.edited,
            }
            for each in shown
            if not each.reaction
        ]
        return {"messages": messages, "cases": self.stage.cases()}

    async def _act(self, step: Step) -> list[Shown]:
        actions = (step.setup, step.say, step.tap, step.press, step.at)
        if sum(action is not None for action in actions) != 1:
            raise InputError("A step needs exactly one of setup, say, tap, press and at.")
        if step.setup:
            return await self._set_up(step.setup)
        stage = self.stage
        if stage is None:
            raise InputError("The first step must be setup.")
        if step.at is not None:
            return await stage.move_to(read_time(step.at, stage.neighbourhood.zone))
        if step.who is None:
            raise InputError('The step needs "as", to say who does it.')
        if step.say is not None:
            in_group = step.where == "group"
            ref, reply_to = (name and f"script:{name}" for name in (step.id, step.reply_to))
            return await stage.say(step.who, step.say, in_group, ref, reply_to, step.forwarded)
        data = step.tap
        if step.press is not None:
            data = self._buttons.get((stage.person(step.who).id, step.press))
        if data is None:
            raise InputError(f"{step.who} has had no {step.press!r} button.")
        return await stage.tap(step.who, data)

    async def _set_up(self, setup: Setup) -> list[Shown]:
        if self.stage is not None:
            raise InputError("A script has only one setup.")
        self.stage = Stage(setup.zone, read_time(setup.now, find_zone(setup.zone)))
        return await self.stage.admit(rows_from_objects(setup.people, self.stage.neighbourhood))


def read_step(line: str | bytes) -> Step:
    try:
        return msgspec.json.decode(line, type=Step)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"This is not a step: {error}.") from None
