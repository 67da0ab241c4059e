"""Sends what the engine committed. Quiet hours, retries and falling back live here, once."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from core.cases import Undelivered
from core.effects import Notice, Send
from core.messages import Delivery, Form, Urgency, audience_of
from core.people import PHONE_CHANNELS, Address
from core.ports import (
    Attach,
    Busy,
    Channel,
    Clock,
    Fate,
    Later,
    Letter,
    Moved,
    Refused,
    Store,
    StoreUnavailable,
    Submit,
    Trouble,
)
from core.turns import GroupMoved, Turn
from scheduler import routes
from scheduler.bell import Bell
from scheduler.lanes import Lanes

log = logging.getLogger(__name__)

TAKEN_AT_ONCE = 200
MOST_IN_MEMORY = 20_000
RECORD_WITHIN = 0.05
"""Seconds for which finished sends wait to share a commit. A crash may repeat those."""
SEND_TIMEOUT = 30
ALARM_WAITS_AT_MOST = 5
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
        self.next_due: datetime | None = None
        self.failing_since: dict[str, datetime] = {}
        """Channels whose every send has failed since then."""
        self._channels = {channel.name: channel for channel in channels}
        self._lanes = {channel.name: Lanes(channel, self._send) for channel in channels}
        self._store = store
        self._submit = submit
        self._attach = attach
        self._clock = clock
        self._out: dict[int, Letter] = {}
        self._out_by_slot: dict[tuple[str | None, str | None], list[Letter]] = {}
        self._finished: list[Letter] = []
        self._to_report: list[Turn | Notice] = []
        self._withdrawn: set[int] = set()
        self._failed_later: OrderedDict[tuple[str, str | None], None] = OrderedDict()
        self._recording = asyncio.Lock()
        self._moving_on = asyncio.Lock()

    async def run(self) -> None:
        await self._store.run(self._store.release_letters)
        await self.bell.repeat(self._exchange)

    async def close(self) -> None:
        """Let the sends that are under way finish and record them, so that none is repeated."""
        for lanes in self._lanes.values():
            lanes.stop()
        if sending := self._sending():
            await asyncio.wait(sending, timeout=5)
        await self._record(limit=None)

    async def send_due(self) -> bool:
        """Send all that is due, and wait for it. False if there was nothing."""
        anything = False
        while True:
            await self._exchange()
            if not (self._out or self._finished):
                return anything
            anything = True
            while sending := self._sending():
                await asyncio.wait(sending)
            await asyncio.sleep(0)

    def withdraw(self, slots: Iterable[tuple[str, str]]) -> None:
        """A commit has made these slots' messages untrue; any that are queued here are dropped."""
        for slot in slots:
            self._withdrawn.update(letter.id for letter in self._out_by_slot.get(slot, ()))

    async def failed_later(self, channel: str, receipt: str) -> None:
        """A platform took a message and now says that it never arrived, or nobody picked up."""
        # Kept in case the news has overtaken the reply to the send itself.
        self._failed_later[channel, receipt] = None
        if len(self._failed_later) > LATE_FAILURES_KEPT:
            self._failed_later.popitem(last=False)
        async with self._moving_on:  # the news may also come twice at once
            await self._record(limit=None)
            if letter := await self._store.run(lambda: self._still_true(channel, receipt)):
                self._move_on(letter)
                await self._record(limit=None)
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

    async def _exchange(self) -> datetime | None:
        limit = TAKEN_AT_ONCE if len(self._out) < MOST_IN_MEMORY else 0
        taken = await self._record(limit)
        now = self._clock()
        for letter in taken:
            self._queue(letter, now)
        for lanes in self._lanes.values():
            lanes.pump()
        return self.next_due if limit else None

    async def _record(self, limit: int | None) -> list[Letter]:
        """Store what became of letters and, given a limit, take more."""
        # Cases hear of a failure before it is marked, so a crash between the two loses nothing.
        async with self._recording:
            reports, finished = self._to_report[:], self._finished[:]
            await self._submit(reports)
            now = self._clock()
            taken, self.next_due = await self._store.run(
                lambda: self._store.exchange_letters(finished, now, limit)
            )
            del self._to_report[: len(reports)], self._finished[: len(finished)]
        if self._finished:
            self.bell.ring()
        return taken

    def _queue(self, letter: Letter, now: datetime) -> None:
        message = letter.message
        self._out[letter.id] = letter
        if message.slot:
            self._out_by_slot.setdefault((message.case_id, message.slot), []).append(letter)
        ahead = routes.routes(letter, self._channels)
        opens = routes.held_until(letter, ahead[0], now) if ahead else now
        if message.until and message.until <= opens:
            self._finish(letter, Fate.DROPPED)
        elif not ahead:
            self._report_undelivered(letter)
            self._finish(letter, Fate.FAILED)
        elif opens > now:
            self._finish(letter, Fate.WAITING, opens)
        else:
            letter.address = ahead[0]
            self._lanes[ahead[0].channel].add(letter)

    async def _send(self, letter: Letter) -> None:
        message, address = letter.message, letter.address
        assert address is not None
        if letter.id in self._withdrawn or (message.until and message.until <= self._clock()):
            return self._finish(letter, Fate.DROPPED)
        try:
            async with asyncio.timeout(SEND_TIMEOUT):
                fate = await self._deliver(letter, address)
        except Busy as busy:
            self._wait_as_told(letter, address, busy.seconds)
        except Later as later:
            ahead = routes.routes(letter, self._channels)
            if any(route.channel not in PHONE_CHANNELS for route in ahead):
                self._move_on(letter)
            else:
                self._finish(letter, Fate.WAITING, later.until)
        except Moved as moved:
            key = f"moved:{address}:{moved.to}"
            self._to_report.append(
                Turn(key=key, sender=address, at=self._clock(), body=GroupMoved(moved.to))
            )
            self._try_again(letter)
        except Refused as error:
            log.info("letter %d was refused by %s: %s", letter.id, address.channel, error)
            self._move_on(letter)
        except Exception as error:
            expected = isinstance(error, Trouble | TimeoutError | StoreUnavailable)
            log.warning(
                "letter %d failed on %s: %r",
                letter.id,
                address.channel,
                error,
                exc_info=not expected,
            )
            self.failing_since.setdefault(address.channel, self._clock())
            self._try_again(letter)
        else:
            if fate is Fate.SENT:
                self.failing_since.pop(address.channel, None)
            self._finish(letter, fate)

    async def _deliver(self, letter: Letter, address: Address) -> Fate:
        message = letter.message
        audience = audience_of(letter.neighbourhood, message.to)
        if message.form in (Form.EDIT, Form.CARD):
            copies = await self._copies(letter)
            for place, receipt in copies:
                delivery = Delivery(message, place, audience, self._clock(), replaces=receipt)
                await self._channels[place.channel].send(delivery)
            if copies or message.form is Form.EDIT:
                return Fate.SENT if copies else Fate.DROPPED
        channel = self._channels[address.channel]
        if message.form is Form.REACTION and not channel.can_edit:
            return Fate.DROPPED
        delivery = Delivery(message, address, audience, self._clock())
        if message.attachment:
            delivery = await self._attach(delivery, channel.can_edit)
        letter.receipt = await channel.send(delivery)
        if (address.channel, letter.receipt) in self._failed_later:
            letter.receipt = None
            raise Refused("it was taken, but did not arrive")
        return Fate.SENT

    async def _copies(self, letter: Letter) -> list[tuple[Address, str]]:
        """What was sent in the letter's slot and can be rewritten."""
        case_id, slot = letter.message.case_id or "", letter.message.slot or ""
        unrecorded = [
            (sent.address, sent.receipt)
            for sent in self._finished
            if sent.message.slot == slot and sent.message.case_id == case_id
            if sent.address and sent.receipt
        ]
        stored = await self._store.run(lambda: self._store.copies(case_id, slot))
        return [
            (address, receipt)
            for address, receipt in dict.fromkeys([*stored, *unrecorded])
            if address.channel in self._channels and self._channels[address.channel].can_edit
        ]

    def _wait_as_told(self, letter: Letter, address: Address, seconds: float) -> None:
        self._lanes[address.channel].pause(seconds)
        if letter.message.urgency is not Urgency.ALARM:
            self._lanes[address.channel].add(letter)
        elif seconds > ALARM_WAITS_AT_MOST and len(routes.routes(letter, self._channels)) > 1:
            self._move_on(letter)
        else:
            self._finish(letter, Fate.WAITING, self._clock() + timedelta(seconds=seconds))

    def _try_again(self, letter: Letter) -> None:
        letter.attempts += 1
        if (
            letter.attempts >= routes.patience(letter)
            and len(routes.routes(letter, self._channels)) > 1
        ):
            return self._move_on(letter)
        if letter.attempts == routes.PATIENCE:
            self._report_undelivered(letter)  # the case moves on, though the letter keeps trying
        due = routes.retry_at(letter, self._clock())
        self._finish(letter, Fate.WAITING if due else Fate.FAILED, due)

    def _move_on(self, letter: Letter) -> None:
        if letter.message.form is Form.EDIT or letter.address is None:
            return self._finish(letter, Fate.DROPPED)
        letter.tried, letter.attempts = (*letter.tried, letter.address), 0
        self._finish(letter, Fate.WAITING)
        self.bell.ring()

    def _report_undelivered(self, letter: Letter) -> None:
        message = letter.message
        if letter.neighbourhood and message.case_id and message.to and message.topic:
            news = Send(message.case_id, Undelivered(message.to, message.topic))
            self._to_report.append(
                Notice(f"undelivered:{letter.id}", letter.neighbourhood.id, [news])
            )
            self.bell.ring()

    def _finish(self, letter: Letter, fate: Fate, due: datetime | None = None) -> None:
        letter.fate, letter.due = fate, due or letter.due
        self._withdrawn.discard(letter.id)
        if self._out.pop(letter.id, None) and letter.message.slot:
            slot = (letter.message.case_id, letter.message.slot)
            self._out_by_slot[slot].remove(letter)
            if not self._out_by_slot[slot]:
                del self._out_by_slot[slot]
        if not self._finished:
            asyncio.get_running_loop().call_later(RECORD_WITHIN, self.bell.ring)
        self._finished.append(letter)
