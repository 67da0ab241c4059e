"""Sends what the engine committed. Quiet hours, retries and falling back happen here, once."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from core.messages import Delivery, Form, Urgency, audience_of
from core.people import Address
from core.ports import Clock, Submit
from core.ports.channels import Attach, Channel, Refused
from core.ports.letters import Fate, Letter
from core.ports.store import Store, StoreUnavailable
from core.sharing import ALONE, SharedLimits, Ticket, Work, WorkQueue
from scheduler import routes
from scheduler.bell import Bell
from scheduler.lanes import Lanes
from scheduler.late_news import LateNews
from scheduler.postbag import Postbag
from scheduler.setbacks import Setbacks

MOST_IN_MEMORY = 20_000
"""Past this, a neighbourhood's letters are put off if it has its fair share in their channel."""
FAIR_SHARE = 20
PUT_OFF = timedelta(seconds=10)
CALL_AGAIN = timedelta(milliseconds=50)
SEND_TIMEOUT = 30


class Outbox:
    def __init__(
        self,
        channels: Sequence[Channel],
        store: Store,
        submit: Submit,
        clock: Clock,
        attach: Attach,
        shared: SharedLimits | None,
    ) -> None:
        self.bell = Bell(clock)
        self._channels = {channel.name: channel for channel in channels}
        self._lanes = {each.name: Lanes(each, self._send, shared) for each in channels}
        self._bag = Postbag(store, submit, clock, self.bell.ring)
        self._setbacks = Setbacks(self._bag, self._lanes, clock)
        self._store = store
        self._attach = attach
        self._clock = clock
        self._stopped = False
        self.late_news = LateNews(self._bag, self._setbacks, store)

    @property
    def next_due(self) -> datetime | None:
        return self._bag.next_due

    async def run(self, queue: WorkQueue | None = None) -> None:
        async def look() -> datetime | None:
            if queue is None:
                await self._take_more(ALONE)
                return self.next_due
            await self._bag.exchange()
            if self.next_due is None or self.next_due > self._clock():
                return self.next_due
            await queue.call_for(Work.LETTERS)
            return self._clock() + CALL_AGAIN

        self._stopped = False
        try:
            await self.bell.repeat(look)
        finally:
            await self._close()

    async def attend(self, ticket: Ticket) -> None:
        if not self._stopped:
            await self._take_more(ticket)
        if self._stopped:
            await self._close()
        await self._bag.until_handed_back(ticket)

    @contextmanager
    def only_alarms_and_replies(self) -> Iterator[None]:
        """Other letters wait, since a turn that has yet to come in may make them untrue."""
        self._bag.down_to = Urgency.REPLY
        try:
            yield
        finally:
            self._bag.down_to = Urgency.ROUTINE
            self.bell.ring()

    async def _close(self) -> None:
        """Let the sends that are under way finish and record them, so that none is repeated."""
        self._stopped = True
        self.late_news.stop()
        for lanes in self._lanes.values():
            lanes.stop()
        try:
            if sending := self._sending():
                await asyncio.wait(sending, timeout=5)
            with suppress(StoreUnavailable):
                await self._bag.exchange()
        finally:
            self._bag.let_go()

    async def send_due(self) -> bool:
        """Send all that is due, and wait for it. False if there was nothing."""
        anything = False
        while True:
            await self._take_more(ALONE)
            if not self._bag:
                return anything
            anything = True
            while sending := self._sending():
                await asyncio.wait(sending)
            await asyncio.sleep(0)

    def _sending(self) -> list[asyncio.Task[None]]:
        return [task for lanes in self._lanes.values() for task in lanes.in_flight]

    async def _take_more(self, ticket: Ticket) -> None:
        taken, now = await self._bag.exchange(ticket), self._clock()
        if self._stopped:
            return
        crowded = len(self._bag) > MOST_IN_MEMORY
        for letter in taken:
            self._queue(letter, now, crowded)
        for lanes in self._lanes.values():
            lanes.pump()
        if taken and ticket != ALONE and self.next_due and self.next_due <= now:
            self.bell.ring()

    def _queue(self, letter: Letter, now: datetime, crowded: bool) -> None:
        ahead = routes.routes(letter, self._channels)
        opens = routes.held_until(letter, ahead[0], now) if ahead else now
        is_stale = letter.message.until and letter.message.until <= opens
        if is_stale or (letter.message.is_ornament and not ahead):
            self._bag.finish(letter, Fate.DROPPED)
        elif not ahead:
            self._setbacks.tell_the_case(letter)
            self._bag.finish(letter, Fate.FAILED)
        elif opens > now:
            self._bag.finish(letter, Fate.WAITING, opens)
        elif crowded and self._lanes[ahead[0].channel].ahead_of(letter) > FAIR_SHARE:
            self._bag.finish(letter, Fate.WAITING, now + max(PUT_OFF, (now - letter.queued_at) / 4))
        else:
            letter.address = ahead[0]
            self._lanes[ahead[0].channel].add(letter)

    async def _send(self, letter: Letter) -> None:
        address = letter.address
        assert address is not None
        try:
            async with asyncio.timeout(SEND_TIMEOUT):
                sent = not self._bag.is_untrue(letter) and await self._deliver(letter, address)
        except Exception as error:
            self._setbacks.handle(letter, address, error)
        else:
            self._bag.finish(letter, Fate.SENT if sent else Fate.DROPPED)

    async def _deliver(self, letter: Letter, address: Address) -> bool:
        """False if there was nothing to do."""
        message, channel = letter.message, self._channels[address.channel]
        if message.form in (Form.EDIT, Form.CARD) and await self._rewrite(letter):
            return True
        if message.form is Form.EDIT or (message.form is Form.REACTION and not channel.can_edit):
            return False
        audience = audience_of(letter.neighbourhood, message.to)
        delivery = Delivery(message, address, audience, self._clock())
        if message.attachment:
            delivery = await self._attach(delivery, channel.can_edit)
        letter.receipt = await channel.send(delivery)
        return True

    async def _rewrite(self, letter: Letter) -> bool:
        """False if no earlier copy could be rewritten: a card may have been deleted."""
        audience, rewritten = audience_of(letter.neighbourhood, letter.message.to), False
        for address, receipt in await self._bag.copies(letter):
            if (channel := self._channels.get(address.channel)) and channel.can_edit:
                with suppress(Refused):
                    await channel.send(
                        Delivery(letter.message, address, audience, self._clock(), receipt)
                    )
                    rewritten = True
        return rewritten
