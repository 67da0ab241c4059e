"""The store as the rest of the program sees it."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

import sqlalchemy as sa

from adapters.store import database, letters
from adapters.store import tables as t
from adapters.store.directory import Directory
from adapters.store.rows import CaseReader, from_micros, to_json, to_micros
from adapters.store.transaction import CASE_COLUMNS, SqlTransaction
from core import ledger
from core.cases import Case, CaseFile
from core.neighbourhoods import Neighbourhood
from core.people import Address
from core.ports import Chore, Letter, StoreUnavailable

T = TypeVar("T")

KEPT_FOR = timedelta(days=45)
"""Seen keys and finished letters: far longer than any platform redelivers."""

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
_ERRANDS_DUE = sa.select(t.errands.c.name).where(t.errands.c.due <= sa.bindparam("now")).distinct()
_CHORES = (
    sa.select(t.errands.c.id, t.errands.c.name, t.errands.c.body, t.errands.c.attempts)
    .where(t.errands.c.name == sa.bindparam("name"), t.errands.c.due <= sa.bindparam("now"))
    .order_by(t.errands.c.due, t.errands.c.id)
    .limit(sa.bindparam("limit"))
)


class SqlStore:
    def __init__(self, url: str, case_types: Iterable[type[Case]]) -> None:
        self._engine = database.connect(url)
        self._directory = Directory()
        self._one_at_a_time = threading.RLock()
        self.read_case = CaseReader(case_types)
        # SQLite runs on the event loop: its calls are short, and in a thread each row would
        # queue for the interpreter lock. A server can keep us waiting, so it gets a thread.
        self._thread = None if self._engine.name == "sqlite" else ThreadPoolExecutor(1, "store")
        with _as_unavailable():
            database.migrate(self._engine)

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown()
        self._engine.dispose()

    async def run(self, work: Callable[[], T]) -> T:
        if self._thread is None:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def while_leading(
        self, work: Callable[[], Coroutine[Any, Any, None]], on_standby: Callable[[], None]
    ) -> None:
        """Do work that only one process may do. On SQLite there is only one."""
        if self._thread is None:
            return await work()

        from adapters.store.leading import while_leading

        await while_leading(self._engine.url, work, on_standby)

    @contextmanager
    def begin(self) -> Iterator[sa.Connection]:
        try:
            with self._one_at_a_time, _as_unavailable(), self._engine.begin() as db:
                yield db
        except BaseException:
            self._directory.forget()
            raise

    @contextmanager
    def transaction(self) -> Iterator[SqlTransaction]:
        with self.begin() as db:
            yield SqlTransaction(db, self._directory, self.read_case)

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
            return self._directory.by_id(db, [id])[id]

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
            head = sa.select(heads.ledger_seq, heads.ledger_hash).where(
                heads.id == neighbourhood_id
            )
            seq, hash = db.execute(head.with_for_update(read=True)).one()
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

    def exchange_letters(
        self, finished: Sequence[Letter], now: datetime, limit: int | None
    ) -> tuple[list[Letter], datetime | None]:
        with self.begin() as db:
            letters.record(db, finished)
            taken = [] if limit is None else letters.take(db, self._directory, now, limit)
            return taken, letters.next_due(db)

    def release_letters(self) -> None:
        with self.begin() as db:
            letters.release(db)

    def copies(self, case_id: str, slot: str) -> list[tuple[Address, str]]:
        with self.begin() as db:
            return letters.copies(db, case_id, slot)

    def sent_letter(self, channel: str, receipt: str) -> Letter | None:
        with self.begin() as db:
            return letters.sent(db, self._directory, channel, receipt)

    def errands_due(self, now: datetime) -> set[str]:
        with self.begin() as db:
            return set(db.scalars(_ERRANDS_DUE, {"now": to_micros(now)}))

    def chores(self, name: str, now: datetime, limit: int) -> list[Chore]:
        wanted = {"name": name, "now": to_micros(now), "limit": limit}
        with self.begin() as db:
            return [Chore(*row) for row in db.execute(_CHORES, wanted)]

    def finish_chore(self, chore: Chore, retry_at: datetime | None) -> None:
        this_one = t.errands.c.id == chore.id
        with self.begin() as db:
            if retry_at is None:
                db.execute(t.errands.delete().where(this_one))
            else:
                again = {"due": to_micros(retry_at), "attempts": chore.attempts + 1}
                db.execute(t.errands.update().where(this_one).values(again))

    def tidy(self, now: datetime) -> None:
        """Delete rows that have done their work."""
        old = to_micros(now - KEPT_FOR)
        live = sa.exists().where(t.cases.c.id == t.outbox.c.case_id, t.cases.c.wake_at.is_not(None))
        finished = t.outbox.c.fate.in_(["sent", "dropped", "failed"])
        with self.begin() as db:
            db.execute(t.seen.delete().where(t.seen.c.at < old))
            db.execute(t.outbox.delete().where(t.outbox.c.queued_at < old, finished, ~live))
            db.execute(t.invites.delete().where(t.invites.c.until < to_micros(now)))
            db.execute(t.notes.delete().where(t.notes.c.until < to_micros(now)))


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except (sa.exc.OperationalError, sa.exc.InterfaceError) as error:
        raise StoreUnavailable(str(error.orig).strip()) from error
    except sa.exc.DatabaseError as error:
        if type(error) is sa.exc.DatabaseError:  # a damaged file, not a fault in one turn
            raise StoreUnavailable(str(error.orig)) from error
        raise
