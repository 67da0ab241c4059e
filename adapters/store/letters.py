"""The outbox's rows."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from adapters.store.bulk import write_all
from adapters.store.directory import Directory
from adapters.store.rows import from_micros, to_address, to_json, to_micros
from adapters.store.tables import outbox
from core.messages import Form, Message, Urgency
from core.people import Address
from core.ports import Fate, Letter

_message = msgspec.json.Decoder(Message)
_tried = msgspec.json.Decoder(tuple[Address, ...])

# Written out, not bound: the planner uses a partial index only for a literal.
_WAITING = outbox.c.fate == sa.literal_column("'waiting'")
_COLUMNS = [
    outbox.c[name]
    for name in ("id", "neighbourhood_id", "body", "queued_at", "due", "attempts", "tried")
]
_READY = (
    sa.select(*_COLUMNS)
    .where(
        _WAITING,
        outbox.c.urgency.in_(sa.bindparam("urgencies", expanding=True)),
        outbox.c.due <= sa.bindparam("now"),
    )
    .order_by(outbox.c.urgency, outbox.c.due, outbox.c.id)
    .limit(sa.bindparam("limit"))
)
_TAKE = (
    outbox.update().where(outbox.c.id.in_(sa.bindparam("ids", expanding=True))).values(fate="taken")
)
_SENT = outbox.update().where(outbox.c.id == sa.bindparam("key")).values(fate="sent")
# A letter that was withdrawn while it was out stays withdrawn.
_PUT_BACK = outbox.update().where(outbox.c.id == sa.bindparam("key"), outbox.c.fate != "dropped")
_NEXT_DUE = sa.select(
    *(
        sa.select(sa.func.min(outbox.c.due))
        .where(_WAITING, outbox.c.urgency == level.value)
        .scalar_subquery()
        for level in Urgency
    )
)
_COPIES = (
    sa.select(outbox.c.address, outbox.c.receipt)
    .where(outbox.c.case_id == sa.bindparam("case"), outbox.c.slot == sa.bindparam("which"))
    .order_by(outbox.c.id)
)
ALARMS_AT_ONCE = 100


def record(db: sa.Connection, letters: Sequence[Letter]) -> None:
    gone = [each for each in letters if each.message.fleeting and each.fate is not Fate.WAITING]
    if gone:
        db.execute(outbox.delete().where(outbox.c.id.in_([letter.id for letter in gone])))
    sent = [
        {"key": letter.id, "address": str(letter.address), "receipt": letter.receipt}
        for letter in letters
        if letter.fate is Fate.SENT
    ]
    others = [
        {
            "key": letter.id,
            "fate": letter.fate.value,
            "due": to_micros(letter.due),
            "attempts": letter.attempts,
            "tried": to_json(letter.tried),
            "receipt": None,
        }
        for letter in letters
        if letter.fate is not Fate.SENT
    ]
    write_all(db, _SENT, sent)
    write_all(db, _PUT_BACK, others)


def take(db: sa.Connection, directory: Directory, now: datetime, limit: int) -> list[Letter]:
    urgencies = [level.value for level in (Urgency if limit else [Urgency.ALARM])]
    wanted = {"urgencies": urgencies, "now": to_micros(now), "limit": limit or ALARMS_AT_ONCE}
    rows = db.execute(_READY, wanted).all()
    if rows:
        db.execute(_TAKE, {"ids": [row[0] for row in rows]})
    return _read(db, directory, rows)


def next_due(db: sa.Connection) -> datetime | None:
    due = min(
        (micros for micros in db.execute(_NEXT_DUE).one() if micros is not None), default=None
    )
    return None if due is None else from_micros(due)


def release(db: sa.Connection) -> None:
    db.execute(outbox.update().where(outbox.c.fate == "taken").values(fate="waiting"))


def copies(db: sa.Connection, case_id: str, slot: str) -> list[tuple[Address, str]]:
    rows = db.execute(_COPIES, {"case": case_id, "which": slot})
    return [(to_address(address), receipt) for address, receipt in rows if receipt]


def sent(db: sa.Connection, directory: Directory, channel: str, receipt: str) -> Letter | None:
    query = sa.select(*_COLUMNS, outbox.c.address).where(
        outbox.c.receipt == receipt, outbox.c.address.startswith(f"{channel}:")
    )
    rows = db.execute(query.order_by(outbox.c.id.desc()).limit(1)).all()
    for letter in _read(db, directory, rows):
        if letter.message.form is not Form.REACTION:
            letter.fate, letter.address, letter.receipt = (
                Fate.SENT,
                to_address(rows[0][-1]),
                receipt,
            )
            return letter
    return None


def _read(db: sa.Connection, directory: Directory, rows: Sequence[Any]) -> list[Letter]:
    neighbourhoods = directory.by_id(db, {row[1] for row in rows} - {None})
    return [
        Letter(
            id,
            neighbourhoods.get(neighbourhood_id),
            _message.decode(body),
            from_micros(queued_at),
            from_micros(due),
            attempts,
            _tried.decode(tried) if tried else (),
        )
        for id, neighbourhood_id, body, queued_at, due, attempts, tried, *_ in rows
    ]
