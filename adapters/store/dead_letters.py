"""The messages that gave up, and putting back those that are still true."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from adapters.store.among import among
from adapters.store.bulk import write_all
from adapters.store.directory import Directory
from adapters.store.letters import has_fate
from adapters.store.rows import from_micros, to_json, to_micros
from adapters.store.store import SqlStore
from adapters.store.tables import ledger, outbox
from adapters.store.transaction import SqlTransaction
from core.messages import Message
from core.neighbourhoods import Neighbourhood
from core.ports.letters import Fate
from core.reach.retrying import DeadLetter, Hindrance

AT_ONCE = 200
"""In one transaction, which a running `serve` may have to wait for."""

_later = outbox.alias()
_ITS_CASE_SAID = (_later.c.case_id == outbox.c.case_id) & (_later.c.id > outbox.c.id)
_LAST_RECORD = sa.select(ledger.c.at).order_by(ledger.c.seq.desc()).limit(1)
_FAILED = sa.select(outbox.c.id, outbox.c.neighbourhood_id).where(has_fate(Fate.FAILED))
_DETAILS = _FAILED.add_columns(
    outbox.c.body,
    outbox.c.queued_at,
    outbox.c.case_id,
    sa.exists().where(_ITS_CASE_SAID, _later.c.slot == outbox.c.slot).label("replaced"),
    sa.exists().where(_ITS_CASE_SAID, _later.c.queued_at > outbox.c.queued_at).label("said_more"),
    sa.case(
        (
            outbox.c.case_id.is_(None),
            _LAST_RECORD.where(
                ledger.c.neighbourhood_id == outbox.c.neighbourhood_id,
                ledger.c.case_id.is_not(None),
            ).scalar_subquery(),
        ),
        else_=_LAST_RECORD.where(ledger.c.case_id == outbox.c.case_id).scalar_subquery(),
    ).label("recorded_at"),
).where(among(outbox.c.id, "ids"))
_PUT_BACK = outbox.update().where(outbox.c.id == sa.bindparam("key"))

Judged = tuple[DeadLetter, Hindrance | None]


def failed(store: SqlStore) -> dict[int, str | None]:
    """Each one's id and its neighbourhood's, oldest first."""
    with store.begin() as db:
        return dict(sorted((id, here) for id, here in db.execute(_FAILED)))


def judge(
    store: SqlStore, letters: dict[int, str | None], now: datetime, retry: bool = False
) -> list[Judged]:
    """With `retry`, those that nothing hinders go back to the outbox, to try every route again."""
    ids, directory = sorted(letters, key=lambda id: (letters[id] or "", id)), Directory()
    judged: list[Judged] = []
    for start in range(0, len(ids), AT_ONCE):
        some = ids[start : start + AT_ONCE]
        with store.begin() as db:
            # Under the lock no case can change between the verdict and the letter's return.
            tx = SqlTransaction(db, directory, store.read_case)
            locked = tx.lock({here for id in some if (here := letters[id])})
            places = {each.neighbourhood.id: each.neighbourhood for each in locked}
            rows = db.execute(_DETAILS, {"ids": some}).all()
            found = [_read(tx, row, places.get(row.neighbourhood_id)) for row in rows]
            verdicts = [(letter, letter.hindrance(now)) for letter in found]
            if retry:
                _put_back(db, [letter for letter, why_not in verdicts if not why_not], now)
        judged += verdicts
    return sorted(judged, key=lambda each: each[0].id)


def _read(tx: SqlTransaction, row: Any, here: Neighbourhood | None) -> DeadLetter:
    queued_at = from_micros(row.queued_at)
    files = tx.files(here.id, [row.case_id]) if here and row.case_id else []
    recorded_more = row.recorded_at and datetime.fromisoformat(row.recorded_at) > queued_at
    return DeadLetter(
        id=row.id,
        message=msgspec.json.decode(row.body, type=Message),
        queued_at=queued_at,
        neighbourhood=here,
        file=next(iter(files), None),
        replaced=bool(row.replaced),
        moved_on=bool(row.said_more or recorded_more),
    )


def _put_back(db: sa.Connection, letters: Collection[DeadLetter], now: datetime) -> None:
    afresh = {"fate": Fate.WAITING.value, "due": to_micros(now), "attempts": 0, "tried": None}
    rows = [
        {"key": each.id, "body": to_json(replace(each.message, until=each.until)), **afresh}
        for each in letters
    ]
    write_all(db, _PUT_BACK, rows)
