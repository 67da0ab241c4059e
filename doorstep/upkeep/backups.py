"""Backups, and deleting what is past its time. Neither can fail /healthz."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from datetime import timedelta

from adapters.backups.archive import Archive
from adapters.store import retention
from adapters.store.free_space import rebuild_if_put_off
from adapters.store.tombstones import Tombstone, tombstones
from core.cases import ALARM
from core.errors import InputError
from doorstep.backups.findings import about_backups
from doorstep.backups.nightly import Nightly
from doorstep.channels.connection import Connection, Wiring
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.settings.backups import BackupSettings
from doorstep.settings.private_folder import open_to_others

log = logging.getLogger(__name__)

LOOK_EVERY = 300.0
"""Also the wait after a start, so that what piled up during downtime goes first."""
TIDY_EVERY = 6 * 3600.0
REBUILDING_HOUR = 4


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    install, settings = wiring.install, BackupSettings.load()

    async def listen() -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_every(TIDY_EVERY, lambda: tidy(install, settings)))
            tasks.create_task(_every(LOOK_EVERY, _ErasuresToPassOn(install, settings).look))
            tasks.create_task(_every(LOOK_EVERY, lambda: clear_fragments(install)))
            if settings.backups:
                tasks.create_task(_every(LOOK_EVERY, Nightly(install, wiring.submit).look))

    yield Connection(listen=listen)


async def check(install: Install) -> list[Finding]:
    exposed = [
        Finding("warning", f"Other accounts can open {path}", f"As its owner: chmod go= {path}")
        for path in open_to_others()
    ]
    return exposed + await about_backups(install)


async def tidy(install: Install, settings: BackupSettings) -> None:
    await retention.giving_way(install.store, _tidying(install, settings))


async def clear_fragments(install: Install) -> None:
    """What erasures left in a large file. It waits for the small hours, and for every alarm."""
    store, now = install.store, install.clock()
    first = min(await store.run(store.neighbourhoods), key=lambda each: each.id, default=None)
    is_time = first and now.astimezone(first.zone).hour == REBUILDING_HOUR
    if is_time and not await store.run(lambda: store.tagged_anywhere(ALARM)):
        await asyncio.to_thread(rebuild_if_put_off, store)


def _tidying(install: Install, settings: BackupSettings) -> Iterator[None]:
    store, now = install.store, install.clock()
    yield from retention.tidy(store, now)
    kinds = [case.kind for case in install.kinds if case.listed]
    for days, whole in ((settings.keep_cases_days, True), (settings.keep_words_days, False)):
        if days:
            yield from retention.expire(store, kinds, now - timedelta(days), install.clock, whole)


class _ErasuresToPassOn:
    """Those that were made while the backups could not be reached."""

    def __init__(self, install: Install, settings: BackupSettings) -> None:
        self._store, self._settings = install.store, settings
        self._passed_on: set[Tombstone] = set()

    async def look(self) -> None:
        if (stones := await self._store.run(self._read)) != self._passed_on:
            await asyncio.to_thread(lambda: Archive(self._settings.depot()).add_tombstones(stones))
            self._passed_on = stones

    def _read(self) -> set[Tombstone]:
        with self._store.begin() as db:
            return tombstones(db)


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    await asyncio.sleep(LOOK_EVERY)
    while True:
        try:
            await work()
        except (InputError, OSError) as error:
            log.warning("some upkeep is put off: %s", error)
        except Exception:  # housekeeping must never stop the alarms
            log.exception("some upkeep failed")
        await asyncio.sleep(seconds)
