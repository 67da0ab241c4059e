"""The outbox's rows."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from adapters.store import tickets
from adapters.store.among import among
from adapters.store.bulk import write_all
from adapters.store.directory import Directory
from adapters.store.rows import from_micros, to_address, to_json, to_micros
from adapters.store.tables import outbox
from core.messages import Form, Message, Urgency
from core.people import Address
from core.ports.letters import Dealt, Fate, Hand, Letter, Tried
from core.sharing import ALONE, Ticket

_message = msgspec.json.Decoder(Message)
_tried = msgspec.json.Decoder(Tried)


def has_fate(fate: Fate) -> sa.ColumnElement[bool]:
    # Written out, not bound: the planner uses a partial index only for a literal.
    return outbox.c.fate == sa.literal_column(f"'{fate.value}'")


_COLUMNS = [
    outbox.c[name]
    for name in ("id", "neighbourhood_id", "body", "queued_at", "due", "attempts", "tried")
]
_earlier = outbox.alias()
_CHAT_IS_FREE = ~sa.exists().where(
    _earlier.c.recipient == outbox.c.recipient,
    _earlier.c.ticket > sa.literal_column("0"),
    ~among(_earlier.c.ticket, "holds"),
)


def _takeable(urgency: Urgency, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
    """An alarm waits for no earlier letter."""
    query = sa.select(*columns).where(has_fate(Fate.WAITING), outbox.c.urgency == urgency.value)
    return query if urgency is Urgency.ALARM else query.where(_CHAT_IS_FREE)


_NEXT_DUE = sa.select(
    *(
        _takeable(level, outbox.c.due).order_by(outbox.c.due).limit(1).scalar_subquery()
        for level in Urgency
    )
)
_READY = {
    level: _takeable(level, *_COLUMNS)
    .where(outbox.c.due <= sa.bindparam("now"))
    .order_by(outbox.c.due, outbox.c.id)
    .limit(sa.bindparam("limit"))
    for level in Urgency
}
_TAKE = outbox.update().where(among(outbox.c.id, "ids")).values(fate="taken")
_WITHDRAWN = sa.select(outbox.c.id).where(
    among(outbox.c.ticket, "holds"), outbox.c.fate == "dropped"
)
_RECORD = outbox.update().where(outbox.c.id == sa.bindparam("key")).values(ticket=sa.null())
_SENT = _RECORD.values(fate="sent")
# A letter that was withdrawn while it was out stays withdrawn.
_PUT_BACK = _RECORD.values(
    fate=sa.case(
        (outbox.c.fate == "dropped", outbox.c.fate), else_=sa.bindparam("becomes", type_=sa.Text)
    )
)
_COPIES = (
    sa.select(outbox.c.address, outbox.c.receipt)
    .where(outbox.c.case_id == sa.bindparam("case"), outbox.c.slot == sa.bindparam("which"))
    .order_by(outbox.c.id)
)
TAKEN_AT_ONCE = 200


def exchange(db: sa.Connection, directory: Directory, hand: Hand, now: datetime) -> Dealt:
    if hand.finished or hand.takes is not None:
        tickets.take_turn(db)
    _record(db, hand.finished)
    holds, taken = [*hand.holds], list[Letter]()
    if hand.takes is not None and hand.takes not in holds:
        tickets.release(db, outbox, hand.takes)
        holds.append(hand.takes)
    due = _next_due(db, holds, hand.down_to)
    if hand.takes is not None and (ready := [each for each in due if due[each] <= now]):
        taken = _read(db, directory, _take(db, ready, now, holds, hand.takes), hand.takes)
        due = _next_due(db, holds, hand.down_to)
    withdrawn = set(db.scalars(_WITHDRAWN, {"holds": holds})) if hand.holds else set()
    return Dealt(taken, withdrawn, min(due.values(), default=None))


def _record(db: sa.Connection, letters: Sequence[Letter]) -> None:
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
            "becomes": letter.fate.value,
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


def _take(
    db: sa.Connection, levels: list[Urgency], now: datetime, holds: list[Ticket], ticket: Ticket
) -> list[Any]:
    rows: list[Any] = []
    for level in levels:
        if room := TAKEN_AT_ONCE - len(rows):
            rows += db.execute(
                _READY[level], {"now": to_micros(now), "limit": room, "holds": holds}
            )
    db.execute(_TAKE, {"ids": [row[0] for row in rows], "ticket": ticket})
    return rows


def _next_due(db: sa.Connection, holds: list[Ticket], down_to: Urgency) -> dict[Urgency, datetime]:
    soonest = zip(Urgency, db.execute(_NEXT_DUE, {"holds": holds}).one(), strict=True)
    return {level: from_micros(at) for level, at in soonest if at is not None and level <= down_to}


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


def _read(
    db: sa.Connection, directory: Directory, rows: Sequence[Any], ticket: Ticket = ALONE
) -> list[Letter]:
    neighbourhoods = directory.by_id(db, {row[1] for row in rows} - {None})
    return [
        Letter(
            id,
            neighbourhoods.get(neighbourhood_id),
            _message.decode(body),
            from_micros(queued_at),
            from_micros(due),
            attempts,
            _tried.decode(tried) if tried else Tried(),
            ticket,
        )
        for id, neighbourhood_id, body, queued_at, due, attempts, tried, *_ in rows
    ]
