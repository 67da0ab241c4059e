"""The store as the rest of the program sees it."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from typing import TypeVar

import sqlalchemy as sa

from adapters.store import chores, database, letters, tickets
from adapters.store import tables as t
from adapters.store.directory import Directory
from adapters.store.rows import CaseReader, from_micros, to_json
from adapters.store.saving import CallFor
from adapters.store.transaction import CASE_COLUMNS, SqlTransaction
from core import ledger
from core.cases import Case, CaseFile
from core.neighbourhoods import Neighbourhood
from core.people import Address
from core.ports.errands import Chore
from core.ports.letters import Dealt, Hand, Letter
from core.sharing import Ticket

T = TypeVar("T")


_NEXT_TIMER = sa.select(
    *(
        sa.select(sa.func.min(t.cases.c.wake_at))
        .where(t.cases.c.wake_rank == rank, t.cases.c.wake_at.is_not(None))
        .scalar_subquery()
        for rank in (0, 1)
    )
)
_TAGGED_ANYWHERE = (
    sa.select(*CASE_COLUMNS, t.cases.c.neighbourhood_id)
    .join(t.case_tags, t.case_tags.c.case_id == t.cases.c.id)
    .where(t.case_tags.c.tag == sa.bindparam("tag"))
)


class SqlStore:
    def __init__(self, url: str, case_types: Iterable[type[Case]]) -> None:
        self._engine = database.connect(url)
        self.url = self._engine.url
        self.is_shared = self._engine.name != "sqlite"
        self.call_for: CallFor | None = None
        """Set once there is a work queue. Work that nothing called for is found within a second."""
        self.directory = Directory()
        self._one_at_a_time = threading.RLock()
        self.read_case = CaseReader(case_types)
        # SQLite runs on the event loop: its calls are short, and in a thread each row would
        # queue for the interpreter lock. A server can keep us waiting, so it gets a thread.
        self._thread = ThreadPoolExecutor(1, "store") if self.is_shared else None
        with database.as_unavailable():
            database.migrate(self._engine)

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown()
        self._engine.dispose()

    async def run(self, work: Callable[[], T]) -> T:
        if self._thread is None:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def read(self, look: Callable[[SqlTransaction], T]) -> T:
        def work() -> T:
            with self.transaction() as tx:
                return look(tx)

        return await self.run(work)

    @contextmanager
    def begin(self) -> Iterator[sa.Connection]:
        try:
            with self._one_at_a_time, database.as_unavailable(), self._engine.begin() as db:
                yield db
        except BaseException:
            self.directory.forget()
            raise

    @contextmanager
    def transaction(self) -> Iterator[SqlTransaction]:
        with self.begin() as db:
            yield SqlTransaction(db, self.directory, self.read_case, self.call_for)

    def add_neighbourhood(self, neighbourhood: Neighbourhood) -> None:
        with self.begin() as db:
            db.execute(
                t.neighbourhoods.insert().values(
                    id=neighbourhood.id,
                    name=neighbourhood.name,
                    zone=neighbourhood.zone.key,
                    settings=to_json(neighbourhood.settings),
                    version=0,
                    roster_version=0,
                    ledger_seq=0,
                    ledger_hash="",
                )
            )

    def neighbourhood_names(self) -> dict[str, str]:
        with self.begin() as db:
            rows = db.execute(sa.select(t.neighbourhoods.c.id, t.neighbourhoods.c.name))
            return {row.id: row.name for row in rows}

    def neighbourhood(self, id: str) -> Neighbourhood:
        with self.begin() as db:
            return self.directory.by_id(db, [id])[id]

    def neighbourhoods(self) -> list[Neighbourhood]:
        with self.begin() as db:
            rows = db.execute(sa.select(t.neighbourhoods)).all()
            return [self.directory.get(db, row) for row in rows]

    def all_cases(self, neighbourhood_id: str) -> list[CaseFile]:
        query = sa.select(*CASE_COLUMNS).where(t.cases.c.neighbourhood_id == neighbourhood_id)
        with self.begin() as db:
            rows = db.execute(query.order_by(t.cases.c.opened_at, t.cases.c.id)).all()
        return [self.read_case(row) for row in rows]

    def tagged_anywhere(self, tag: str) -> list[tuple[str, CaseFile]]:
        with self.begin() as db:
            return [
                (row[-1], self.read_case(row)) for row in db.execute(_TAGGED_ANYWHERE, {"tag": tag})
            ]

    def check_ledger(self, neighbourhood_id: str) -> tuple[int, list[str]]:
        """How many entries there should be, and what is wrong with them."""
        heads = t.neighbourhoods.c
        entries = sa.select(t.ledger).where(t.ledger.c.neighbourhood_id == neighbourhood_id)
        with self.begin() as db:
            if self.is_shared:  # one view of head and entries, without holding up any turn
                db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            head = sa.select(heads.ledger_seq, heads.ledger_hash).where(
                heads.id == neighbourhood_id
            )
            seq, hash = db.execute(head).one()
            rows = db.execute(entries.order_by(t.ledger.c.seq).execution_options(yield_per=2000))
            return seq, ledger.find_damage(
                (ledger.Entry(*row) for row in rows), ledger.Head(seq, hash)
            )

    def last_recorded(self) -> datetime | None:
        heads = t.neighbourhoods.c
        newest = sa.and_(
            heads.id == t.ledger.c.neighbourhood_id, heads.ledger_seq == t.ledger.c.seq
        )
        with self.begin() as db:
            times = db.scalars(sa.select(t.ledger.c.at).join(t.neighbourhoods, newest))
            return max(map(datetime.fromisoformat, times), default=None)

    def next_timer(self) -> datetime | None:
        with self.begin() as db:
            due = [micros for micros in db.execute(_NEXT_TIMER).one() if micros is not None]
        return from_micros(min(due)) if due else None

    def exchange_letters(self, hand: Hand, now: datetime) -> Dealt:
        with self.begin() as db:
            return letters.exchange(db, self.directory, hand, now)

    def release_all(self) -> None:
        with self.begin() as db:
            tickets.release_all_but(db, [])

    def copies(self, case_id: str, slot: str) -> list[tuple[Address, str]]:
        with self.begin() as db:
            return letters.copies(db, case_id, slot)

    def sent_letter(self, channel: str, receipt: str) -> Letter | None:
        with self.begin() as db:
            return letters.sent(db, self.directory, channel, receipt)

    def errands_due(self, now: datetime) -> set[str]:
        with self.begin() as db:
            return chores.names_due(db, now)

    def take_chores(
        self, name: str, now: datetime, limit: int, after: str, ticket: Ticket
    ) -> list[Chore]:
        with self.begin() as db:
            return chores.take(db, name, now, limit, after, ticket)

    def release_chores(self, ticket: Ticket) -> None:
        with self.begin() as db:
            tickets.release(db, t.errands, ticket)

    def finish_chore(self, chore: Chore, retry_at: datetime | None) -> None:
        with self.begin() as db:
            chores.finish(db, chore, retry_at)
