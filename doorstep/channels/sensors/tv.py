"""Switches off a TV that is locked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core import ids
from core.effects import Notice, Send
from core.evidence.sensor import Provider, provider_tag
from core.exercise.lock import LOCKS, SwitchOff, Unreachable
from doorstep.install import Install
from doorstep.sensors.paired import tagged

if TYPE_CHECKING:
    from adapters.sensors.home_assistant import HomeAssistant


class TvSwitch:
    errand, at_once, attempts = SwitchOff, 2, 1  # the lock asks again within a minute

    def __init__(self, install: Install, home_assistant: "HomeAssistant | None") -> None:
        self._store = install.store
        self._home_assistant = home_assistant

    async def run(self, errand: SwitchOff) -> Sequence[Notice]:
        store = self._store
        locks = await store.run(lambda: store.tagged_anywhere(LOCKS))
        if all(file.id != errand.lock for _, file in locks):
            return []  # it was released while this waited
        sensors = await store.run(lambda: tagged(store, provider_tag(Provider.HOME_ASSISTANT)))
        for _, id, tv in sensors:
            if id == errand.tv and self._home_assistant:
                await self._home_assistant.switch_off(tv.address)
                return []
        return self.give_up(errand)

    def give_up(self, errand: SwitchOff) -> Sequence[Notice]:
        unreachable = Send(errand.lock, Unreachable())
        return [Notice(f"tv:{ids.new_secret()}", errand.neighbourhood, [unreachable])]
