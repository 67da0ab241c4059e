"""Deletes what is past its time. Each job yields after every short transaction, to give way."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
import sqlalchemy as sa

from adapters.store import tables as t
from adapters.store.bulk import write_all
from adapters.store.rows import to_micros
from adapters.store.saving import UNTAG
from adapters.store.store import SqlStore
from adapters.store.transaction import SqlTransaction
from core import ids
from core.cases import State
from core.engine.docket import Bench, Docket, Memory
from core.ledger import ERASED
from core.ports import Clock
from core.ports.letters import Fate

KEPT_FOR = timedelta(days=45)
"""Seen keys and finished letters: far longer than any platform redelivers."""
ROWS_AT_ONCE = 500
CASES_AT_ONCE = 25
GIVE_WAY = 0.01
WORDS = ("said", "said_in_group", "words")
"""The facts of a ledger entry that quote a person."""

_case, _entry = t.cases.c, t.ledger.c

_BLANK = (
    t.ledger.update()
    .where(_entry.neighbourhood_id == sa.bindparam("here"), _entry.seq == sa.bindparam("key"))
    .values(payload=sa.null(), salt=sa.null())
)


def tidy(store: SqlStore, now: datetime) -> Iterator[None]:
    """Rows that have done their work."""
    old, letter = to_micros(now - KEPT_FOR), t.outbox.c
    live = sa.select(_case.wake_at).where(_case.id == letter.case_id).scalar_subquery()
    finished = letter.fate.in_([Fate.SENT, Fate.DROPPED, Fate.FAILED])
    for key, spent in (
        (t.seen.c.key, t.seen.c.at < old),
        (letter.id, sa.and_(letter.queued_at < old, finished, live.is_(None))),
        (t.invites.c.code_hash, t.invites.c.until < to_micros(now)),
        (t.notes.c.key, t.notes.c.until < to_micros(now)),
    ):
        for page in _pages(store, key, ROWS_AT_ONCE):
            with store.begin() as db:
                db.execute(key.table.delete().where(page, spent))
            yield


def expire(
    store: SqlStore, kinds: Collection[str], before: datetime, clock: Clock, whole: bool
) -> Iterator[None]:
    """Cases that ended before a time: the whole of each, or only the entries that quote people."""
    lately = sa.select(sa.func.max(_entry.at)).where(_entry.case_id == _case.id).scalar_subquery()
    over = sa.and_(
        _case.kind.in_(kinds),
        _case.wake_at.is_(None),
        _case.state.in_([State.DONE, State.MISSED, State.CANCELLED]),
        _case.opened_at < to_micros(before),
        sa.func.coalesce(lately, "") < before.astimezone(UTC).isoformat(),
    )
    quoting = sa.or_(*(_entry.payload.contains(f'"{fact}":"') for fact in WORDS))
    wanted = _entry.payload.is_not(None) if whole else quoting
    if not whole:
        over &= sa.exists().where(_entry.case_id == _case.id, quoting)
    for page in _pages(store, _case.id, CASES_AT_ONCE):
        with store.begin() as db:
            rows = db.execute(sa.select(_case.neighbourhood_id, _case.id).where(page, over)).all()
        for here in sorted({place for place, _ in rows}):
            with amending(store, here, clock()) as (db, docket):
                # Asked again under the lock, since a button may just have reopened one.
                these = _case.id.in_([id for place, id in rows if place == here])
                cases = list(db.scalars(sa.select(_case.id).where(these, over)))
                query = sa.select(_entry.seq).where(_entry.case_id.in_(cases), wanted)
                if entries := list(db.scalars(query)):
                    blank_entries(db, docket, entries, {"before": before})
                if whole:
                    delete_cases(db, cases)
            yield
        yield


@contextmanager
def amending(store: SqlStore, here: str, now: datetime) -> Iterator[tuple[sa.Connection, Docket]]:
    """A transaction that changes a neighbourhood's rows behind the engine's back."""
    with store.begin() as db:
        tx = SqlTransaction(db, store.directory, store.read_case)
        (locked,) = tx.lock([here])
        docket = Docket(Bench(tx), locked, Memory(locked.version), now)
        yield db, docket
        # This raises the neighbourhood's version, so every engine drops its cases in memory.
        tx.save(now, (), [docket.changes], ())


async def giving_way(store: SqlStore, steps: Iterator[None]) -> None:
    while True:
        if await store.run(lambda: next(steps, "done")):
            return
        await asyncio.sleep(GIVE_WAY)


def blank_entries(
    db: sa.Connection, docket: Docket, entries: Collection[int], why: dict[str, object]
) -> None:
    """The ledger says which they were, and so it still verifies."""
    here = docket.neighbourhood.id
    write_all(db, _BLANK, [{"here": here, "key": seq} for seq in entries])
    docket.record(ERASED, why | {"entries": sorted(entries)}, ids.new_id(docket.now), None, None)


def delete_cases(db: sa.Connection, case_ids: Collection[str]) -> None:
    gone = t.cases.delete().where(_case.id.in_(case_ids))
    rows = db.execute(gone.returning(_case.neighbourhood_id, _case.id, _case.tags))
    tags = [
        {"tag": tag, "neighbourhood_id": here, "case_id": id}
        for here, id, tags in rows
        for tag in msgspec.json.decode(tags)
    ]
    write_all(db, UNTAG, tags)


def _pages(store: SqlStore, key: sa.Column[Any], size: int) -> Iterator[sa.ColumnElement[bool]]:
    """Conditions that each hold for `size` rows, and between them for the whole table."""
    after: sa.ColumnElement[bool] = sa.true()
    while True:
        with store.begin() as db:
            last = db.scalar(sa.select(key).where(after).order_by(key).offset(size - 1).limit(1))
        if last is None:
            yield after
            return
        yield after & (key <= last)
        after = key > last
