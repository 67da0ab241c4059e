"""The link that a secretary pins in a group that Doorstep cannot be in."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.effects import Notice
from core.groups.job import SendPin
from core.messages import Phrase, phrase
from core.ports.channels import Channel
from core.ports.errands import Runner
from doorstep.install import Install


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return [PinSender()]


class PinSender:
    errand, at_once, attempts = SendPin, 1, 3

    async def run(self, errand: SendPin) -> Sequence[Notice]:
        from doorstep.neighbourhood.invitations import links_for

        (links,) = await links_for([""])
        if not links:
            return self.give_up(errand)
        return errand.answer(Phrase("group.pin_this"), phrase("group.pin", links=links.values()))

    def give_up(self, errand: SendPin) -> Sequence[Notice]:
        return errand.answer(Phrase("group.no_links"))
