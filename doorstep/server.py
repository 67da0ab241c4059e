"""`doorstep serve`: the channels, the scheduler and the HTTP server, in one process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from adapters.store.crew import Wait, take_part
from adapters.store.notes import SqlNotes
from bots.circles import CircleChannel
from bots.phrases.wording import load_languages
from core.ports.store import StoreUnavailable
from core.sharing import WorkQueue
from doorstep.channels import PLATFORMS
from doorstep.channels.attachments import Attachments
from doorstep.channels.connection import Connection, Wiring
from doorstep.errands import runners
from doorstep.health.watchdog import Rounds
from doorstep.http import new_app
from doorstep.install import Install
from doorstep.settings import Settings
from doorstep.settings.shared_limits import shared_limits
from doorstep.upkeep import UPKEEP
from scheduler.intake import Intake
from scheduler.scheduler import Scheduler

log = logging.getLogger(__name__)

CATCH_UP_SECONDS = 20
"""A platform that stays unreachable must not hold the timers back for longer."""


@asynccontextmanager
async def running(
    install: Install, settings: Settings, restart: Callable[[], None] = lambda: None
) -> AsyncIterator[FastAPI]:
    """Start everything but the HTTP server, and give the application for it to serve."""
    load_languages()
    intake = Intake(install.engine, install.store)
    wiring = Wiring(settings, install, intake.submit, restart)
    async with AsyncExitStack() as stack:
        parts = (*PLATFORMS, *UPKEEP)
        opened = [await stack.enter_async_context(each.connect(wiring)) for each in parts]
        wiring.connections = connections = [connection for connection in opened if connection]
        channels = [channel for connection in connections for channel in connection.channels]
        places = await install.store.run(install.store.neighbourhood_names)
        if places and not channels:  # with no place yet, the first-run page will ask for a bot
            log.warning("no channel is set up that can start a conversation; see `doorstep doctor`")
        attachments = Attachments(SqlNotes(install.store, install.clock), settings, install.vault)
        connections.append(Connection(routes=attachments.routes()))
        channels.append(CircleChannel(intake.submit))
        channels = wiring.observer.watch(channels)
        shared = await stack.enter_async_context(shared_limits())
        if install.aids.models:
            install.aids.models.shared = shared
        wiring.scheduler = Scheduler(
            install.engine,
            intake,
            install.store,
            install.clock,
            channels,
            [*runners(channels, install), *(each for c in connections for each in c.runners)],
            attachments.attach,
            shared,
        )
        wiring.observer.follow(install.engine)
        rounds = Rounds(wiring, channels, connections)
        wiring.problems = rounds.problems
        await rounds.make_channels_known()
        working = asyncio.create_task(_work(wiring, rounds))
        working.add_done_callback(_stop_if_failed)
        try:
            yield _app(rounds, connections)
        finally:
            working.cancel()
            await asyncio.wait([working])


async def _work(wiring: Wiring, rounds: Rounds) -> None:
    """Every process takes webhooks, sends and fires timers. One polls and keeps watch."""

    async def share(caught_up: Wait, queue: WorkQueue | None) -> None:
        rounds.stand_by()
        await wiring.scheduler.run(caught_up, queue)

    async def lead() -> None:
        rounds.take_charge()  # it stays so while the database is down, to tell someone
        async with asyncio.TaskGroup() as tasks:
            for connection in wiring.connections:
                if connection.listen:
                    tasks.create_task(connection.listen())

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(rounds.run())
        await take_part(wiring.install.store, share, lead, lambda: _catch_up(wiring.connections))


def _stop_if_failed(task: asyncio.Task[None]) -> None:
    """Half a Doorstep would look alive and drop alarms, so it stops, to be started again."""
    if not task.cancelled() and (error := task.exception()):
        log.critical("stopping, because a part of Doorstep failed", exc_info=error)
        raise SystemExit(1)


def _app(rounds: Rounds, connections: Sequence[Connection]) -> FastAPI:
    app = new_app()

    @app.get("/healthz")
    async def health() -> JSONResponse:
        problems = [str(problem) for problem in await rounds.problems()]
        return JSONResponse({"ok": not problems, "problems": problems}, 503 if problems else 200)

    @app.exception_handler(StoreUnavailable)
    async def try_again(request: Request, error: StoreUnavailable) -> JSONResponse:
        log.error("%s", error)
        return JSONResponse({"ok": False, "problems": ["the database cannot be used"]}, 503)

    for connection in connections:
        if connection.routes:
            app.include_router(connection.routes)
    return app


async def _catch_up(connections: Sequence[Connection]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(CATCH_UP_SECONDS):
            await asyncio.gather(*(each.caught_up() for each in connections if each.caught_up))
