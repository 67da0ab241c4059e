"""Opens the transactions in which turns are taken and timers fire."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from core.cases import Tick
from core.effects import Notice, Send
from core.engine.clerk import Clerk, Rulebook
from core.engine.docket import Docket, Memory
from core.engine.sitting import Sitting, stranger_key
from core.jobs import Job
from core.ports import Changes, Clock, Receipt, Store, StoreUnavailable, Transaction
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
        self._rules = Rulebook(jobs)
        self._reader = reader
        self._clock = clock
        self._memories: dict[str, Memory] = {}

    def take(self, items: Sequence[Turn | Notice]) -> list[Receipt]:
        """Commit the items together, in order. Raises StoreUnavailable if they must come again."""
        try:
            with self._sitting(items) as sitting:
                sitting.load_cases_for(item for item in items if isinstance(item, Turn))
                return [sitting.take(item) for item in items]
        except StoreUnavailable:
            raise
        except Exception:
            if len(items) > 1:
                return [receipt for item in items for receipt in self.take([item])]
            self._note_fault(f"turn {items[0].key}")
        with self._sitting(items) as sitting:
            return [sitting.apologise(items[0])]

    def fire_timers(self, limit: int) -> int:
        """Wake up to `limit` cases that are due, and return how many there were."""
        now = self._clock()
        with self._store.transaction() as tx:
            due = tx.due(now, limit)
        if due:
            self._wake(due, now)
        return sum(map(len, due.values()))

    def _wake(self, due: dict[str, list[str]], now: datetime) -> None:
        try:
            with self._dockets(due, now) as (dockets, sitting):
                for id, docket in dockets.items():
                    docket.load(due[id])
                    for case_id in due[id]:
                        self._tick(docket, case_id, sitting)
            return
        except StoreUnavailable:
            raise
        except Exception:
            each = [(id, case_id) for id, case_ids in due.items() for case_id in case_ids]
            if len(each) == 1:
                self._note_fault(f"the timer of case {each[0][1]}")
        if len(each) > 1:
            for id, case_id in each:
                self._wake({id: [case_id]}, now)
        else:
            with self._store.transaction() as tx:
                tx.postpone(each[0][1], now + RETRY_BROKEN_TIMER)

    def _tick(self, docket: Docket, case_id: str, sitting: Sitting) -> None:
        file = docket.memory.files[case_id]
        standing = file.case.standing()
        if standing.wake_at is not None and standing.wake_at <= docket.now:
            sitting.carry_out(Clerk(self._rules, docket), [Send(case_id, Tick())])
        else:
            docket.put(file, standing)

    @contextmanager
    def _sitting(self, items: Sequence[Turn | Notice]) -> Iterator[Sitting]:
        now = self._clock()
        turns = [item for item in items if isinstance(item, Turn)]
        addresses = {turn.sender for turn in turns} | {turn.group for turn in turns if turn.group}
        codes = {turn.body.code for turn in turns if isinstance(turn.body, Join)}
        with self._transaction() as (tx, saved):
            located = tx.locate(addresses)
            invited = (tx.invitation(code) for code in codes)
            dockets = self._lock(
                tx,
                now,
                {item.neighbourhood for item in items if isinstance(item, Notice)}.union(
                    *located.values(), (found.neighbourhood_id for found in invited if found)
                ),
            )
            # Read under the lock: another process may just have used a code or taken a turn.
            invitations = {code: found for code in codes if (found := tx.invitation(code))}
            strangers = [stranger_key(turn) for turn in turns if turn.sender not in located]
            keys = [item.key for item in items] + strangers + [f"{key}:join" for key in strangers]
            sitting = Sitting(
                self._rules, self._reader, now, dockets, located, invitations, tx.seen(keys)
            )
            yield sitting
            saved += self._save(tx, now, dockets, sitting)

    @contextmanager
    def _dockets(
        self, neighbourhood_ids: Collection[str], now: datetime
    ) -> Iterator[tuple[dict[str, Docket], Sitting]]:
        with self._transaction() as (tx, saved):
            dockets = self._lock(tx, now, neighbourhood_ids)
            sitting = Sitting(self._rules, self._reader, now, dockets, {}, {}, set())
            yield dockets, sitting
            saved += self._save(tx, now, dockets, sitting)

    @contextmanager
    def _transaction(self) -> Iterator[tuple[Transaction, list[Changes]]]:
        saved: list[Changes] = []
        try:
            with self._store.transaction() as tx:
                yield tx, saved
        except BaseException:
            self._memories.clear()
            raise
        if sum(len(memory.files) for memory in self._memories.values()) > CASES_IN_MEMORY:
            self._memories.clear()
        self.on_commit(saved)

    def _lock(self, tx: Transaction, now: datetime, ids: Collection[str]) -> dict[str, Docket]:
        dockets = {}
        for locked in tx.lock(ids):
            id = locked.neighbourhood.id
            memory = self._memories.get(id)
            if memory is None or memory.version != locked.version:
                memory = self._memories[id] = Memory(locked.version)
            dockets[id] = Docket(tx, locked, memory, now)
        return dockets

    def _save(
        self, tx: Transaction, now: datetime, dockets: dict[str, Docket], sitting: Sitting
    ) -> list[Changes]:
        changed = [docket for docket in dockets.values() if docket.changes]
        changes = [docket.changes for docket in changed]
        tx.save(now, sitting.keys, changes, sitting.to_strangers)
        for docket in changed:
            docket.memory.version += 1
        return changes

    def _note_fault(self, what: str) -> None:
        self.last_fault = self._clock()
        log.exception("a rule failed on %s", what)
