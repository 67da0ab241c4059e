"""Opens the transactions in which turns are taken and timers fire."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from core.cases import Tick
from core.effects import Notice, Send
from core.engine import taking
from core.engine.docket import Bench, Docket, Memory, load_cases
from core.engine.rulebook import Rulebook
from core.engine.sitting import Sitting, stranger_key
from core.jobs import Job
from core.ports import Clock, Receipt
from core.ports.store import Changes, Locked, Store, StoreUnavailable, Transaction
from core.readings import Reader
from core.turns import Join, Turn

log = logging.getLogger(__name__)

CASES_IN_MEMORY = 20_000
RETRY_BROKEN_TIMER = timedelta(minutes=1)


class Engine:
    def __init__(self, store: Store, jobs: Sequence[Job], reader: Reader, clock: Clock) -> None:
        self.on_commit: Callable[[Sequence[Changes]], None] = lambda changes: None
        self.last_fault: datetime | None = None
        """When a rule last raised an error."""
        self._store = store
        self._rules = Rulebook(jobs, reader)
        self._clock = clock
        self._memories: dict[str, Memory] = {}

    def take(self, items: Sequence[Turn | Notice]) -> list[Receipt]:
        """Commit the items together, in order. Raises StoreUnavailable if they must come again."""
        return [each for each in self._take(items, wait=True) if each is not None]

    def take_free(self, items: Sequence[Turn | Notice]) -> list[Receipt | None]:
        """Likewise, but None leaves an item for later: another process holds its neighbourhood."""
        return self._take(items, wait=False)

    def _take(self, items: Sequence[Turn | Notice], wait: bool) -> list[Receipt | None]:
        try:
            with self._sitting(lambda tx: self._convene(tx, items, wait)) as sitting:
                return taking.take_all(sitting, items)
        except StoreUnavailable:
            raise
        except Exception:
            if len(items) == 1:
                self._note_fault(f"turn {items[0].key}")
        if len(items) > 1:
            return [receipt for item in items for receipt in self.take([item])]
        try:
            return [self._set_aside(items[0], salvaging=True)]
        except StoreUnavailable:
            raise
        except Exception:
            return [self._set_aside(items[0], salvaging=False)]

    def _set_aside(self, item: Turn | Notice, salvaging: bool) -> Receipt:
        with self._sitting(lambda tx: self._convene(tx, [item], wait=True)) as sitting:
            return taking.set_aside(sitting, item, salvaging)

    def fire_timers(self, limit: int, except_for: Collection[str] = ()) -> dict[str, list[str]]:
        """Wake up to `limit` of the cases that are due, and say which, by neighbourhood."""
        due: dict[str, list[str]] = {}

        def convene(tx: Transaction) -> Sitting:
            due.update(tx.due(self._clock(), limit, except_for))
            return self._seat(tx, tx.lock(due))

        try:
            self._wake(convene, due)
        except StoreUnavailable:
            raise
        except Exception:
            if not due:
                raise
            for id, case_ids in due.items():
                for case_id in case_ids:
                    self._wake_alone(id, case_id)
        return due

    def _wake(self, convene: Callable[[Transaction], Sitting], due: dict[str, list[str]]) -> None:
        with self._sitting(convene) as sitting:
            load_cases({sitting.dockets[id]: case_ids for id, case_ids in due.items()})
            for id, case_ids in due.items():
                for case_id in case_ids:
                    _tick(sitting, sitting.dockets[id], case_id)

    def _wake_alone(self, id: str, case_id: str) -> None:
        try:
            self._wake(lambda tx: self._seat(tx, tx.lock([id])), {id: [case_id]})
        except StoreUnavailable:
            raise
        except Exception:
            self._note_fault(f"the timer of case {case_id}")
            with self._store.transaction() as tx:
                tx.postpone(case_id, self._clock() + RETRY_BROKEN_TIMER)

    @contextmanager
    def _sitting(self, convene: Callable[[Transaction], Sitting]) -> Iterator[Sitting]:
        try:
            with self._store.transaction() as tx:
                sitting = convene(tx)
                yield sitting
                changed = [docket for docket in sitting.dockets.values() if docket.changes]
                changes = [docket.changes for docket in changed]
                tx.save(sitting.now, sitting.new_keys, changes, sitting.to_strangers)
        except BaseException:
            self._memories.clear()
            raise
        for docket in changed:
            docket.memory.version += 1
        if changed and sum(len(each.files) for each in self._memories.values()) > CASES_IN_MEMORY:
            self._memories.clear()
        if changed or sitting.to_strangers:
            self.on_commit(changes)

    def _convene(self, tx: Transaction, items: Sequence[Turn | Notice], wait: bool) -> Sitting:
        turns = [item for item in items if isinstance(item, Turn)]
        codes = {turn.body.code for turn in turns if isinstance(turn.body, Join)}
        located = tx.locate({t.sender for t in turns} | {t.group for t in turns if t.group})
        invited = {code: found.neighbourhood_id for code in codes if (found := tx.invitation(code))}
        ids = {item.neighbourhood for item in items if isinstance(item, Notice)}.union(
            *located.values(), invited.values()
        )
        locked, held = (tx.lock(ids), set()) if wait else tx.lock_free(ids)
        sitting = self._seat(tx, locked)
        if held:
            sitting.held_up = taking.held_up(items, held, located, invited)
        sitting.located = located
        # Read under the lock: another process may just have used a code or taken a turn.
        sitting.invitations = {code: found for code in codes if (found := tx.invitation(code))}
        strangers = [stranger_key(t) for t in turns if not t.group and t.sender not in located]
        sitting.seen = tx.seen([item.key for item in items] + strangers)
        return sitting

    def _seat(self, tx: Transaction, all_locked: Sequence[Locked]) -> Sitting:
        now, bench, dockets = self._clock(), Bench(tx), {}
        for locked in all_locked:
            id = locked.neighbourhood.id
            memory = self._memories.get(id)
            if memory is None or memory.version != locked.version:
                memory = self._memories[id] = Memory(locked.version)
            dockets[id] = Docket(bench, locked, memory, now)
        return Sitting(self._rules, now, dockets)

    def _note_fault(self, what: str) -> None:
        self.last_fault = self._clock()
        log.exception("a rule failed on %s", what)


def _tick(sitting: Sitting, docket: Docket, case_id: str) -> None:
    file = docket.memory.files[case_id]
    standing = file.case.standing()
    if standing.wake_at is not None and standing.wake_at <= docket.now:
        sitting.carry_out(docket, [Send(case_id, Tick())])
        taking.take_again(sitting)
    else:
        docket.put(file, standing)  # an earlier case in this commit has moved its timer
