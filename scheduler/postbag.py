"""The letters that this process has taken, until what became of them is stored."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import datetime

from core.effects import Notice
from core.people import Address
from core.ports import Clock, Fate, Letter, Store, Submit
from core.turns import Turn

RECORD_WITHIN = 0.05
"""Seconds for which finished sends wait to share a commit. A crash may repeat those."""


class Postbag:
    def __init__(
        self, store: Store, submit: Submit, clock: Clock, ring: Callable[[], None]
    ) -> None:
        """`ring` asks for `exchange` to be called soon."""
        self.out: dict[int, Letter] = {}
        self.next_due: datetime | None = None
        self._store = store
        self._submit = submit
        self._clock = clock
        self.ring = ring
        self._by_slot: dict[tuple[str | None, str | None], list[Letter]] = {}
        self._withdrawn: set[int] = set()
        self._finished: list[Letter] = []
        self._reports: list[Turn | Notice] = []
        self._exchanging = asyncio.Lock()

    def __bool__(self) -> bool:
        return bool(self.out or self._finished)

    async def exchange(self, limit: int | None) -> list[Letter]:
        """Store what became of letters and, given a limit, take more."""
        # Cases hear of a failure before it is marked, so a crash between the two loses nothing.
        async with self._exchanging:
            reports, finished = self._reports[:], self._finished[:]
            await self._submit(reports)
            now = self._clock()
            taken, self.next_due = await self._store.run(
                lambda: self._store.exchange_letters(finished, now, limit)
            )
            del self._reports[: len(reports)], self._finished[: len(finished)]
        if self._finished:
            self.ring()
        for letter in taken:
            self.out[letter.id] = letter
            if letter.message.slot:
                self._by_slot.setdefault(_slot(letter), []).append(letter)
        return taken

    def finish(self, letter: Letter, fate: Fate, due: datetime | None = None) -> None:
        letter.fate, letter.due = fate, due or letter.due
        self._withdrawn.discard(letter.id)
        if self.out.pop(letter.id, None) and letter.message.slot:
            others = self._by_slot[_slot(letter)]
            others.remove(letter)
            if not others:
                del self._by_slot[_slot(letter)]
        if not self._finished:
            asyncio.get_running_loop().call_later(RECORD_WITHIN, self.ring)
        self._finished.append(letter)

    def let_go(self) -> None:
        """Whoever sends next takes the unsent letters afresh."""
        for each in (self.out, self._by_slot, self._withdrawn):
            each.clear()

    def report(self, news: Turn | Notice) -> None:
        self._reports.append(news)
        self.ring()

    def withdraw(self, slots: Iterable[tuple[str, str]]) -> None:
        for slot in slots:
            self._withdrawn.update(letter.id for letter in self._by_slot.get(slot, ()))

    def is_untrue(self, letter: Letter) -> bool:
        until = letter.message.until
        return letter.id in self._withdrawn or (until is not None and until <= self._clock())

    async def copies(self, letter: Letter) -> list[tuple[Address, str]]:
        """Where the earlier messages of the letter's slot were sent, with the platform's ids."""
        case_id, slot = _slot(letter)
        unrecorded = [
            (sent.address, sent.receipt)
            for sent in self._finished
            if sent.address and sent.receipt and _slot(sent) == (case_id, slot)
        ]
        stored = await self._store.run(lambda: self._store.copies(case_id or "", slot or ""))
        return list(dict.fromkeys([*stored, *unrecorded]))


def _slot(letter: Letter) -> tuple[str | None, str | None]:
    return letter.message.case_id, letter.message.slot
