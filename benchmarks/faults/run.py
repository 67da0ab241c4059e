"""One run: the streets live their day while each fault comes and goes."""

import asyncio
import time
from contextlib import contextmanager, suppress
from itertools import cycle

import aiohttp
import uvloop

from benchmarks.faults.clock import Clock
from benchmarks.faults.database import small_database
from benchmarks.faults.mishaps import Mishaps
from benchmarks.faults.phones import Network
from benchmarks.faults.stories import TURNS_A_STREET, Street, late_morning_somewhere
from benchmarks.scale.city import new_city
from tests import redis_server

STREETS_AT_ONCE = 100
SILENCE = 60
"""Seconds with no message at all, after which whatever is still awaited counts as lost."""
SETTINGS = {
    "DOORSTEP_TELEGRAM_PACED": "false",
    "DOORSTEP_TWILIO_CHANNELS": "sms",
    "DOORSTEP_TWILIO_TEXTS_PER_SECOND": "1000",
}


class Run:
    """`streets` holds what people did and saw, for the oracle."""

    def __init__(self, city, thorough, tell):
        self.city, self.network = city, Network()
        self._thorough, self._tell = thorough, tell
        self._stories, self._room = set(), asyncio.Semaphore(STREETS_AT_ONCE)
        self.crashes = []
        """The last words of each process that stopped by itself."""
        self._started = time.monotonic()

    async def play(self, turns, database, redis):
        network, began = self.network, late_morning_somewhere()
        streets = [Street(f"Street {n}", network, began) for n in range(turns // TURNS_A_STREET)]
        for n, street in enumerate(streets):
            street.cast(falls_by_text=n % 2 == 1)
        square = Street("The square", network, began)
        talkers = cycle([square.add(f"Resident{n}", by_text=n % 3 == 0) for n in range(150)])
        self.streets = [*streets, square]
        self.city.found({each.name: each.members() for each in self.streets}, began.tzinfo.key)

        def chatter():
            self._begin(square.promise_in_passing(next(talkers)))

        clocks = [Clock(self.city.folder / f"clock{n}") for n in range(3)]
        with network.telegram, network.twilio:
            shared = network.telegram.environment | network.twilio.environment | SETTINGS
            shared["DOORSTEP_REDIS_URL"] = redis.url
            environments = [shared | clock.environment for clock in clocks]
            machines = self.city.machines(*environments, disk=database.disk, command=Clock.command)
            with machines as network.machines:
                self._note("three processes are running")
                async with aiohttp.ClientSession() as network.session:
                    mishaps = Mishaps(network, database, redis, clocks, chatter, self._thorough)
                    supervising = asyncio.create_task(self._supervise())
                    await self._live_through(mishaps, streets)
                    supervising.cancel()

    async def _supervise(self):
        while True:
            for machine in self.network.machines:
                if machine.has_crashed():
                    self.crashes.append(machine.log.read_text()[-2000:])
                    machine.start()
            await asyncio.sleep(0.2)

    async def _live_through(self, mishaps, streets):
        faults = mishaps.one_round() * (2 if self._thorough else 1)
        for n, fault in enumerate(faults):
            await asyncio.gather(self._admit(streets[n :: len(faults)]), self._suffer(fault))
        await self._wait_for_the_stories()
        for story in (Street.check_in_comes, Street.no_answer):
            for street in streets:
                self._begin(story(street))
            await self._suffer(mishaps.every_clock_jumps_an_hour)
            if self._thorough and story is Street.no_answer:
                await self._suffer(mishaps.kill_9)
            await self._wait_for_the_stories()
        self._note("the stories are over")

    async def _suffer(self, fault):
        self._note(fault.__name__.replace("_", " "))
        await fault()

    async def _admit(self, streets):
        for street in streets:
            with suppress(TimeoutError):  # stories that are stuck must not keep the others out
                await asyncio.wait_for(self._room.acquire(), SILENCE)
            self._begin(street.day()).add_done_callback(lambda _: self._room.release())

    def _begin(self, story):
        self._stories.add(task := asyncio.create_task(story))
        return task

    async def _wait_for_the_stories(self):
        heard = None
        while self._stories and heard != (heard := self.network.messages):
            over, self._stories = await asyncio.wait(self._stories, timeout=SILENCE)
            for story in over:
                story.result()

    def _note(self, what):
        self._tell(
            f"{time.monotonic() - self._started:5.0f} s {self.network.turns:8,} turns  {what}"
        )


@contextmanager
def finished_run(turns, thorough=False, tell=print):
    """Its processes have ended, and its database is still there to be looked at."""

    async def play():
        run = Run(city, thorough, tell)
        await run.play(turns, database, redis)
        return run

    with (
        small_database(megabytes=200 + turns // 40) as database,
        redis_server.server() as redis,
        new_city(database.url) as city,
    ):
        run = uvloop.run(play())
        tell(f"PostgreSQL was refused {database.refused_writes():,} writes, by {database.means}")
        yield run
