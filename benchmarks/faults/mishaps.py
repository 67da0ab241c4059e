"""The faults. Each lasts until it is seen to have done harm, and is then put right."""

import asyncio
import time
from asyncio import to_thread
from itertools import cycle

from benchmarks.faults.providers import Weather

PATIENCE = 180
"""Seconds. It only ends a hang."""


class Mishaps:
    def __init__(self, network, database, redis, clocks, chatter, thorough):
        """`chatter` makes a turn or two, so that no fault meets an idle install."""
        self._network, self._database, self._redis = network, database, redis
        self._clocks, self._chatter, self._thorough = clocks, chatter, thorough
        self._victims = cycle(network.machines)
        self._providers = network.telegram, network.twilio

    def one_round(self):
        return [
            self.kill_9,
            self.providers_fail,
            self.redis_is_lost,
            self.a_clock_jumps_back,
            self.the_disk_fills,
            self.the_database_crashes,
            self.providers_hang,
        ]

    async def providers_fail(self):
        for weather in (Weather.BROKEN, Weather.BUSY):
            await self._forecast(weather)
        self._clear_up()

    async def providers_hang(self):
        telegram, before = self._network.telegram, self._network.telegram.timed_out
        await self._forecast(Weather.HANGING)
        if self._thorough:
            await self._until(lambda: telegram.timed_out > before)
        self._clear_up()

    async def redis_is_lost(self):
        await to_thread(self._redis.stop)
        await self._until_work_goes_on()
        await to_thread(self._redis.start)

    async def a_clock_jumps_back(self):
        await self._set_clocks(self._clocks[:1], -600)
        await self._until_work_goes_on()
        await self._set_clocks(self._clocks[:1], 0)

    async def the_disk_fills(self):
        database, before = self._database, self._database.refused_writes()

        def has_refused():
            database.fill_disk()  # again, as a deleted file makes room
            return database.refused_writes() > before

        await self._until_work_goes_on()
        await self._until(has_refused)
        await self._linger()
        await to_thread(database.free_disk)

    async def the_database_crashes(self):
        await self._until_work_goes_on()
        await to_thread(self._database.stop)
        await self._linger()
        await to_thread(self._database.revive)

    async def kill_9(self):
        """Of the process that polls, in the middle of its work."""
        await self._until_work_goes_on()
        victim = self._poller() or next(self._victims)
        await to_thread(victim.kill)
        await self._linger()
        victim.start()
        await self._until(victim.clock)

    async def every_clock_jumps_an_hour(self):
        self._network.ahead += 3600
        await self._set_clocks(self._clocks, self._network.ahead)

    def _poller(self):
        port = self._network.telegram.polled_from
        for machine in self._network.machines:
            if any(link.laddr.port == port for link in machine.process.net_connections()):
                return machine

    async def _forecast(self, weather):
        failed = {provider: provider.failed for provider in self._providers}
        for provider in self._providers:
            provider.weather = weather
        await self._until(lambda: all(each.failed > before for each, before in failed.items()))
        await self._linger()

    def _clear_up(self):
        for provider in self._providers:
            provider.clear_up()

    async def _set_clocks(self, clocks, ahead):
        for clock in clocks:
            clock.set_ahead(ahead)
        for machine in self._network.machines[: len(clocks)]:
            await self._until(lambda m=machine: abs((m.clock() or 0) - time.time() - ahead) < 60)

    async def _until_work_goes_on(self):
        sent = self._network.telegram.sent
        before = len(sent)
        await self._until(lambda: len(sent) > before + 5)

    async def _linger(self):
        end = time.monotonic() + (3 if self._thorough else 0.2)
        await self._until(lambda: time.monotonic() > end)

    async def _until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not await to_thread(condition):
                self._chatter()
                await asyncio.sleep(0.1)
