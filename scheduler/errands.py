"""Runs slow work after the commit that asked for it, and hands the result back to the engine."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import msgspec

from core.ports import Chore, Clock, Runner, Store, StoreUnavailable, Submit
from scheduler.bell import Bell

log = logging.getLogger(__name__)

FIRST_RETRY = timedelta(seconds=2)


class Errands:
    def __init__(
        self, runners: Sequence[Runner[Any]], store: Store, submit: Submit, clock: Clock
    ) -> None:
        self.bell = Bell(clock)
        self._store = store
        self._submit = submit
        self._clock = clock
        self._running = [(runner, dict[int, asyncio.Task[None]]()) for runner in runners]

    async def run(self) -> None:
        try:
            await self.bell.repeat(self._start_due)
        finally:
            for task in self._tasks():
                task.cancel()

    async def finish_due(self) -> bool:
        """False if there was nothing to do."""
        await self._start_due()
        return bool(await asyncio.gather(*self._tasks()))

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for _, running in self._running for task in running.values()]

    async def _start_due(self) -> None:
        now = self._clock()
        due = await self._store.run(lambda: self._store.errands_due(now))
        for runner, running in self._running:
            for id in [id for id, task in running.items() if task.done()]:
                del running[id]
            if runner.errand.name in due:
                await self._start(runner, running)

    async def _start(self, runner: Runner[Any], running: dict[int, asyncio.Task[None]]) -> None:
        name, now = runner.errand.name, self._clock()
        for chore in await self._store.run(lambda: self._store.chores(name, now, runner.at_once)):
            if chore.id not in running and len(running) < runner.at_once:
                running[chore.id] = asyncio.create_task(self._do(runner, chore))

    async def _do(self, runner: Runner[Any], chore: Chore) -> None:
        errand = msgspec.json.decode(chore.payload, type=runner.errand)
        retry_at = None
        try:
            results = await runner.run(errand)
        except Exception as error:
            log.warning("errand %s failed: %s", chore.name, type(error).__name__)
            if chore.attempts + 1 < runner.attempts:
                results, retry_at = (), self._clock() + FIRST_RETRY * 2**chore.attempts
            else:
                results = runner.give_up(errand)
        try:
            await self._submit(results)
            await self._store.run(lambda: self._store.finish_chore(chore, retry_at))
        except StoreUnavailable:
            return  # the row is still there, so the errand runs again
        self.bell.ring()
