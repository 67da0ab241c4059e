"""Tells the secretary when Doorstep is failing: once, by another way, and when it is over.

It sends for itself, since the outbox or the database may be the thing that is stuck.
"""

import asyncio
import logging
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from core.messages import Delivery, Message, Phrase, Urgency, audience_of, phrase
from core.neighbourhoods import Neighbourhood
from core.notes import Notes
from core.people import Person
from core.ports import Clock
from core.ports.channels import Channel
from core.ports.store import StoreUnavailable
from core.reach.manners import usable_routes
from core.reach.secretary import in_charge
from scheduler.vitals import Ailment, Problem

log = logging.getLogger(__name__)

MAY_PASS = (Ailment.FAULT, Ailment.RECEIVING, Ailment.DATABASE)
"""One bad moment shows as these, so they are told only if they last."""
LASTING = timedelta(minutes=3)
OVER_AFTER = timedelta(minutes=10)
OVER = Phrase("watchdog.over")
SEND_SECONDS = 20
TOLD = "watchdog:told"
TOLD_KEPT = timedelta(days=30)


class Watchdog:
    def __init__(self, channels: Sequence[Channel], notes: Notes, clock: Clock) -> None:
        self._channels = {channel.name: channel for channel in channels}
        self._notes = notes
        self._clock = clock
        self._since: dict[str, datetime] = {}
        self._last_trouble: dict[str, datetime] = {}
        self._told: dict[str, set[str]] = {}
        """What each person has been told of, and has not yet heard the end of."""
        self._kept: dict[str, set[str]] | None = None

    async def review(self, problems: Sequence[Problem], places: Sequence[Neighbourhood]) -> None:
        now = self._clock()
        self._since = {each.name: self._since.get(each.name, now) for each in problems}
        await self._recall()
        avoid = {each.channel for each in problems}
        telling: list[Awaitable[None]] = []
        for here in places:
            ours = [each for each in problems if each.neighbourhood in (None, here.id)]
            if ours or here.id not in self._last_trouble:
                self._last_trouble[here.id] = now
            lasting = [each for each in ours if self._has_lasted(each, now)]
            telling += (self._update(each, here, lasting, avoid) for each in in_charge(here))
        await asyncio.gather(*telling)
        await self._keep()

    def _has_lasted(self, problem: Problem, now: datetime) -> bool:
        return problem.ailment not in MAY_PASS or now - self._since[problem.name] >= LASTING

    async def _update(
        self, person: Person, here: Neighbourhood, problems: Sequence[Problem], avoid: set[str]
    ) -> None:
        now, told = self._clock(), self._told.get(person.id, set())
        new = [each for each in problems if each.name not in told]
        is_over = bool(told) and now - self._last_trouble[here.id] >= OVER_AFTER
        if not (new or is_over):
            return
        asleep = here.is_asleep(person.id, now)
        has_elders = any(each.checkin for each in here.people.values())
        if new and (has_elders or not asleep):
            if await self._send(_warning(new, has_elders), person, here, avoid):
                self._told[person.id] = told | {each.name for each in new}
        elif is_over and not asleep and await self._send(OVER, person, here, avoid):
            del self._told[person.id]

    async def _send(
        self, text: Phrase, person: Person, here: Neighbourhood, avoid: set[str]
    ) -> bool:
        """Writing comes before ringing, since a call that nobody picks up leaves nothing behind."""
        message = Message(text=text, to=person.id, urgency=Urgency.ALARM)
        routes = [route for route in usable_routes(person) if route.channel in self._channels]
        for route in sorted(routes, key=lambda r: (r.channel in avoid, r.channel == "call")):
            delivery = Delivery(message, route, audience_of(here, person.id), self._clock())
            try:
                async with asyncio.timeout(SEND_SECONDS):
                    await self._channels[route.channel].send(delivery)
            except Exception as error:
                log.warning("a warning failed on %s: %s", route.channel, type(error).__name__)
            else:
                return True
        return False

    async def _recall(self) -> None:
        """A restart neither repeats a warning nor forgets to say that it is over."""
        with suppress(StoreUnavailable):
            if self._kept is None:
                self._kept = await self._notes.get(TOLD, dict[str, set[str]]) or {}
                self._told = self._kept | self._told

    async def _keep(self) -> None:
        with suppress(StoreUnavailable):
            if self._kept is not None and self._kept != self._told:
                await self._notes.put(TOLD, self._told, self._clock() + TOLD_KEPT)
                self._kept = dict(self._told)


def _warning(problems: Sequence[Problem], has_elders: bool) -> Phrase:
    lines = (
        phrase(f"watchdog.problem.{each.ailment.name.lower()}", channel=each.channel)
        for each in problems
    )
    elders = Phrase("watchdog.elders") if has_elders else None
    return phrase("watchdog.warning", problems=lines, elders=elders)
