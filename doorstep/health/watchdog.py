"""Looks Doorstep over every minute, for the watchdog, the outside monitor and /healthz."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress

from adapters.store.notes import SqlNotes
from core import ids
from core.checkins.plan import RUNNING, Plan
from core.effects import Notice
from core.errors import InputError
from core.messages import Phrase
from core.neighbourhoods import Neighbourhood
from core.ports.channels import Channel, Trouble
from core.ports.store import StoreUnavailable
from core.reach.job import switch_to
from core.reach.secretary import tell_secretary
from core.reach.ways import Ways
from doorstep.channels.connection import Connection, Wiring
from doorstep.channels.ways import ways_with
from doorstep.health import monitor
from scheduler.vitals import Ailment, Problem
from scheduler.watchdog import Watchdog

log = logging.getLogger(__name__)

LOOK_EVERY = 60.0


class Rounds:
    def __init__(
        self, wiring: Wiring, channels: Sequence[Channel], connections: Sequence[Connection]
    ) -> None:
        self._wiring = wiring
        self._store, self._clock = wiring.install.store, wiring.install.clock
        self._connections = connections
        self._notes = SqlNotes(self._store, self._clock)
        self._watchdog = Watchdog(channels, self._notes, self._clock)
        self._places: list[Neighbourhood] = []
        """As last read, so that the secretary can be found with the database down."""
        self._found: list[Problem] = []
        """What only the minute's look can find."""
        self._in_charge = False
        self._ways = ways_with({channel.name for channel in channels})

    async def make_channels_known(self) -> None:
        """Rules see only a neighbourhood, so each is told which channels there are."""
        await self._store.run(self._read_places)
        notices = [
            Notice(f"ways:{ids.new_secret()}", here.id, switch_to(self._ways))
            for here in self._places
            if Ways.section not in here.settings or here.policy(Ways) != self._ways
        ]
        await self._wiring.submit(notices)

    def take_charge(self) -> None:
        self._in_charge = True

    def stand_by(self) -> None:
        """The warnings and the ping are for the process that leads to give."""
        self._in_charge = False

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY)
            if self._in_charge:
                await self.look()

    async def problems(self) -> list[Problem]:
        try:
            found = await self._store.run(self._wiring.scheduler.examine)
        except StoreUnavailable as error:
            log.error("%s", error)
            found = [Problem(Ailment.DATABASE)]
        for connection in self._connections:
            name = next((channel.name for channel in connection.channels), "")
            found += (Problem(Ailment.RECEIVING, name, detail=why) for why in connection.problems())
        return list(dict.fromkeys(found + self._found))

    async def look(self) -> None:
        try:
            await self.make_channels_known()
            self._found = await self._store.run(self._mornings_not_started)
            # A full disk can still be read, so only a write shows that work can be kept.
            await self._notes.put("watchdog:looked", True, self._clock())
        except StoreUnavailable:
            self._found = [Problem(Ailment.DATABASE)]
        problems = await self.problems()
        await self._watchdog.review(problems, self._places)
        if not problems:
            with suppress(StoreUnavailable):
                await self._keep_the_monitor_quiet()

    def _read_places(self) -> None:
        self._places = self._store.neighbourhoods()

    def _mornings_not_started(self) -> list[Problem]:
        """A timer whose rule fails is put off and tried again, so it never looks late."""
        late = {
            place
            for place, file in self._store.tagged_anywhere(RUNNING)
            if isinstance(file.case, Plan)
            and self._wiring.scheduler.is_overdue(file.case.next_start)
        }
        return [Problem(Ailment.MORNING, neighbourhood=place) for place in sorted(late)]

    async def _keep_the_monitor_quiet(self) -> None:
        try:
            url = monitor.monitor_url()  # read each time, so that setting it needs no restart
            if url is None:
                await self._ask_for_a_monitor()
            elif not await self._notes.get(monitor.DRILL, bool):
                await monitor.ping(url)
                await self._notes.put(monitor.PINGED, True, self._clock() + monitor.PINGED_LASTS)
        except (InputError, Trouble, OSError) as error:
            log.warning("no ping was sent: %s", error)

    async def _ask_for_a_monitor(self) -> None:
        """The key is the same each time, so it is said again only once the key has aged out."""
        notices = [
            Notice(f"no monitor:{here.id}", here.id, told)
            for here in self._places
            if any(person.checkin for person in here.people.values())
            if (told := tell_secretary(here, Phrase("watchdog.no_monitor")))
        ]
        await self._wiring.submit(notices)
