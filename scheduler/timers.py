"""Fires the cases' timers."""

import asyncio
import time
from datetime import datetime

from core.engine.engine import Engine
from core.ports import Clock, Store
from scheduler.bell import Bell

TIMERS_PER_COMMIT = 50
QUICK = 0.005
LONGEST_REST = 0.03


class Timers:
    def __init__(self, engine: Engine, store: Store, clock: Clock) -> None:
        self.next_due: datetime | None = None
        self._engine = engine
        self._store = store
        self._clock = clock
        self._bell = Bell(clock)

    async def run(self) -> None:
        await self._bell.repeat(self._fire_and_give_way)

    async def _fire_and_give_way(self) -> datetime | None:
        """An alarm needs many turns of the event loop, so a backlog must not fill each of them."""
        started = time.monotonic()
        due = await self.fire_due()
        if (took := time.monotonic() - started) > QUICK:
            await asyncio.sleep(min(took * 1.5, LONGEST_REST))
        return due

    def expect(self, wake_at: datetime) -> None:
        """A timer has just been set."""
        if self.next_due is None or wake_at < self.next_due:
            self._bell.ring()

    async def fire_due(self) -> datetime | None:
        """Fire one commit's worth, and return when the next timer is due."""
        self.next_due = await self._store.run(self._store.next_timer)
        if self.next_due and self.next_due <= self._clock():
            await self._store.run(lambda: self._engine.fire_timers(TIMERS_PER_COMMIT))
        return self.next_due
