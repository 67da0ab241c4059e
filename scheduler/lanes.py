"""One channel's queue: most urgent first, in order for each chat, within the platform's limits."""

import asyncio
import heapq
from collections.abc import Callable, Coroutine
from typing import Any

from core.messages import Form, Urgency
from core.people import Address
from core.ports import Channel, Letter

CHAT_BURST = 3
"""Messages that one chat may get back to back before its gap applies."""

Entry = tuple[int, int, Letter]
Lane = tuple[Address | None, bool]


class Lanes:
    def __init__(
        self, channel: Channel, send: Callable[[Letter], Coroutine[Any, Any, None]]
    ) -> None:
        self.in_flight: set[asyncio.Task[None]] = set()
        self._channel = channel
        self._send = send
        self._queue: list[Entry] = []
        self._behind: dict[Lane, list[Entry]] = {}
        self._busy: set[Lane] = set()
        self._chat_free_at: dict[Address | None, float] = {}
        self._free_at = 0.0
        self._paused_until = 0.0
        self._resume: asyncio.TimerHandle | None = None

    def add(self, letter: Letter) -> None:
        heapq.heappush(self._queue, (letter.message.urgency, letter.id, letter))

    def pause(self, seconds: float) -> None:
        """The platform asked us to wait. Alarms still try: the wait may be for one chat only."""
        self._paused_until = max(self._paused_until, asyncio.get_running_loop().time() + seconds)

    def stop(self) -> None:
        self._queue.clear()
        self._behind.clear()

    def pump(self) -> None:
        loop, limits = asyncio.get_running_loop(), self._channel.limits
        while self._queue:
            alarm = self._queue[0][0] == Urgency.ALARM
            # Alarms have places of their own, so that slow sends cannot hold one up.
            if len(self.in_flight) >= limits.in_flight * (2 if alarm else 1):
                return
            now = loop.time()
            start = self._free_at if alarm else max(self._free_at, self._paused_until)
            if start > now:
                if self._resume:
                    self._resume.cancel()
                self._resume = loop.call_later(max(start - now, 0.001), self.pump)
                return
            entry = heapq.heappop(self._queue)
            letter = entry[2]
            lane: Lane | None = (letter.address, alarm)
            if letter.message.form is Form.REACTION and not limits.group_gap:
                lane = None  # their order does not matter
            elif lane in self._busy:
                heapq.heappush(self._behind.setdefault(lane, []), entry)
                continue
            elif lane:
                self._busy.add(lane)
            if limits.per_second:
                self._free_at = now + 1 / limits.per_second
            self.in_flight.add(loop.create_task(self._carry(letter, lane)))

    async def _carry(self, letter: Letter, lane: Lane | None) -> None:
        try:
            await self._send(letter)
        finally:
            self.in_flight.discard(asyncio.current_task())
        if lane and not lane[1] and (rest := self._rest_after(letter)) > 0:
            asyncio.get_running_loop().call_later(rest, self._open, lane)
            lane = None
        self._open(lane)

    def _open(self, lane: Lane | None) -> None:
        if lane:
            self._busy.discard(lane)
            if behind := self._behind.get(lane):
                heapq.heappush(self._queue, heapq.heappop(behind))
                if not behind:
                    del self._behind[lane]
        self.pump()

    def _rest_after(self, letter: Letter) -> float:
        neighbourhood, limits = letter.neighbourhood, self._channel.limits
        to_group = neighbourhood is not None and letter.message.to in neighbourhood.groups
        gap = limits.group_gap if to_group else limits.person_gap
        if not gap:
            return 0
        now = asyncio.get_running_loop().time()
        if len(self._chat_free_at) > 10_000:
            self._chat_free_at = {chat: at for chat, at in self._chat_free_at.items() if at > now}
        free_at = max(self._chat_free_at.get(letter.address, 0), now) + gap
        self._chat_free_at[letter.address] = free_at
        return free_at - now - gap * (CHAT_BURST - 1)
