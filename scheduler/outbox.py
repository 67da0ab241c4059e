"""Sends what the engine committed. Quiet hours, retries and falling back happen here, once."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from core.messages import Delivery, Form, Urgency, audience_of
from core.people import Address
from core.ports import (
    Attach,
    Channel,
    Clock,
    Fate,
    Letter,
    Refused,
    Store,
    StoreUnavailable,
    Submit,
)
from scheduler import routes
from scheduler.bell import Bell
from scheduler.lanes import Lanes
from scheduler.postbag import Postbag
from scheduler.setbacks import Setbacks

TAKEN_AT_ONCE = 200
MOST_IN_MEMORY = 20_000
SEND_TIMEOUT = 30
LATE_FAILURES_KEPT = 10_000


class Outbox:
    def __init__(
        self,
        channels: Sequence[Channel],
        store: Store,
        submit: Submit,
        clock: Clock,
        attach: Attach,
    ) -> None:
        self.bell = Bell(clock)
        self._channels = {channel.name: channel for channel in channels}
        self._lanes = {channel.name: Lanes(channel, self._send) for channel in channels}
        self._bag = Postbag(store, submit, clock, self.bell.ring)
        self._setbacks = Setbacks(self._bag, self._lanes, clock)
        self._store = store
        self._attach = attach
        self._clock = clock
        self._failed_later: OrderedDict[tuple[str, str | None], None] = OrderedDict()
        self._waiting: list[Letter] | None = None
        self._moving_on = asyncio.Lock()
        self.withdraw = self._bag.withdraw

    @property
    def next_due(self) -> datetime | None:
        return self._bag.next_due

    async def run(self) -> None:
        released = False

        async def work() -> datetime | None:
            nonlocal released
            if not released:  # what an earlier run had taken and not sent
                await self._bag.exchange(limit=None)
                await self._store.run(self._store.release_letters)
                released = True
            return await self._take_more()

        await self.bell.repeat(work)

    @contextmanager
    def only_alarms_and_replies(self) -> Iterator[None]:
        """Other letters wait, since a turn that has yet to come in may make them untrue."""
        waiting: list[Letter] = []
        self._waiting = waiting
        try:
            yield
        finally:
            self._waiting = None
        for letter in waiting:
            self._queue(letter, self._clock())
        self.bell.ring()

    async def close(self) -> None:
        """Let the sends that are under way finish and record them, so that none is repeated."""
        for lanes in self._lanes.values():
            lanes.stop()
        if sending := self._sending():
            await asyncio.wait(sending, timeout=5)
        self._bag.let_go()
        with suppress(StoreUnavailable):
            await self._bag.exchange(limit=None)

    async def send_due(self) -> bool:
        """Send all that is due, and wait for it. False if there was nothing."""
        anything = False
        while True:
            await self._take_more()
            if not self._bag:
                return anything
            anything = True
            while sending := self._sending():
                await asyncio.wait(sending)
            await asyncio.sleep(0)

    async def failed_later(self, channel: str, receipt: str) -> None:
        """A platform took a message and now says that it never arrived, or nobody picked up."""
        # Kept in case the news has overtaken the reply to the send itself.
        self._failed_later[channel, receipt] = None
        if len(self._failed_later) > LATE_FAILURES_KEPT:
            self._failed_later.popitem(last=False)
        async with self._moving_on:  # the news may also come twice at once
            await self._bag.exchange(limit=None)
            if letter := await self._store.run(lambda: self._still_true(channel, receipt)):
                self._setbacks.move_on(letter)
                await self._bag.exchange(limit=None)
                self.bell.ring()

    def _still_true(self, channel: str, receipt: str) -> Letter | None:
        """The letter that was sent, unless it asks something that has been settled since."""
        letter = self._store.sent_letter(channel, receipt)
        if letter and letter.neighbourhood and letter.message.buttons:
            with self._store.transaction() as tx:
                files = tx.files(letter.neighbourhood.id, [letter.message.case_id or ""])
            if all(asked.ref != letter.message.slot for f in files for asked in f.questions):
                return None
        return letter

    def _sending(self) -> list[asyncio.Task[None]]:
        return [task for lanes in self._lanes.values() for task in lanes.in_flight]

    async def _take_more(self) -> datetime | None:
        limit = TAKEN_AT_ONCE if len(self._bag.out) < MOST_IN_MEMORY else 0
        taken, now = await self._bag.exchange(limit), self._clock()
        for letter in taken:
            if self._waiting is not None and letter.message.urgency > Urgency.REPLY:
                self._waiting.append(letter)
            else:
                self._queue(letter, now)
        for lanes in self._lanes.values():
            lanes.pump()
        return self.next_due if limit else None

    def _queue(self, letter: Letter, now: datetime) -> None:
        ahead = routes.routes(letter, self._channels)
        opens = routes.held_until(letter, ahead[0], now) if ahead else now
        if letter.message.until and letter.message.until <= opens:
            self._bag.finish(letter, Fate.DROPPED)
        elif not ahead:
            self._setbacks.tell_the_case(letter)
            self._bag.finish(letter, Fate.FAILED)
        elif opens > now:
            self._bag.finish(letter, Fate.WAITING, opens)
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
        if (address.channel, letter.receipt) in self._failed_later:
            letter.receipt = None
            raise Refused("it was taken, but did not arrive")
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
