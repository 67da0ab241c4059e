"""What a transaction has changed, as rows: one statement for each table."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import sqlalchemy as sa
from msgspec.structs import asdict

from adapters.store import tables as t
from adapters.store import tickets
from adapters.store.bulk import write_all
from adapters.store.rows import to_json, to_micros
from core.messages import Message
from core.ports.store import Changes
from core.sharing import Work

Row = dict[str, Any]
CallFor = Callable[[sa.Connection, Collection[Work]], None]

_KEY: sa.BindParameter[str] = sa.bindparam("key")
UPDATE_CASE = t.cases.update().where(t.cases.c.id == _KEY)
_UPDATE_HEAD = (
    t.neighbourhoods.update()
    .where(t.neighbourhoods.c.id == _KEY)
    .values(version=t.neighbourhoods.c.version + 1)
)
UNTAG = t.case_tags.delete().where(*(c == sa.bindparam(c.name) for c in t.case_tags.c))
_WITHDRAW = (
    t.outbox.update()
    .where(
        t.outbox.c.case_id == _KEY,
        t.outbox.c.slot == sa.bindparam("which"),
        t.outbox.c.fate.in_([sa.literal_column("'waiting'"), sa.literal_column("'taken'")]),
    )
    .values(fate="dropped")
)
_INSERT = {table: table.insert().inline() for table in t.metadata.tables.values()}


def seen(db: sa.Connection, at: int, keys: Collection[str]) -> None:
    write_all(db, _INSERT[t.seen], [{"key": key, "at": at} for key in keys])


def cases(db: sa.Connection, changes: Sequence[Changes]) -> None:
    new: list[Row] = []
    changed: list[Row] = []
    tagged: list[Row] = []
    untagged: list[Row] = []
    for each in changes:
        here = each.neighbourhood.id
        for id, (file, standing) in each.files.items():
            row = {
                "state": standing.state.value,
                "wake_at": standing.wake_at and to_micros(standing.wake_at),
                "wake_rank": 0 if standing.urgent else 1,
                "body": to_json(file.case),
                "questions": to_json((file.questions, file.spent)),
                "tags": to_json(file.tags),
            }
            before = each.before[id]
            if before is None:
                row.update(
                    id=id,
                    neighbourhood_id=here,
                    kind=file.case.kind,
                    trace=file.trace,
                    opened_at=to_micros(file.opened_at),
                )
                new.append(row)
            else:
                row["key"] = id
                changed.append(row)
            had = before.tags if before else ()
            for tag in set(file.tags).symmetric_difference(had):
                rows = untagged if tag in had else tagged
                rows.append({"tag": tag, "neighbourhood_id": here, "case_id": id})
    write_all(db, _INSERT[t.cases], new)
    write_all(db, UPDATE_CASE, changed)
    write_all(db, _INSERT[t.case_tags], tagged)
    write_all(db, UNTAG, untagged)


def ledgers(db: sa.Connection, changes: Sequence[Changes]) -> None:
    heads = [
        {"key": each.neighbourhood.id, "ledger_seq": each.head.seq, "ledger_hash": each.head.hash}
        for each in changes
    ]
    write_all(db, _INSERT[t.ledger], [asdict(entry) for each in changes for entry in each.entries])
    write_all(db, _UPDATE_HEAD, heads)


def work(
    db: sa.Connection,
    at: int,
    changes: Sequence[Changes],
    to_strangers: Sequence[Message],
    call_for: CallFor | None,
) -> None:
    """It comes last, since from a withdrawal to the commit no process can take a letter."""
    errands = [
        {
            "neighbourhood_id": each.neighbourhood.id,
            "name": errand.name,
            "due": at,
            "attempts": 0,
            "body": to_json(errand),
        }
        for each in changes
        for errand in each.errands
    ]
    letters = [_letter(each.neighbourhood.id, m, at) for each in changes for m in each.messages]
    letters += (_letter(None, message, at) for message in to_strangers)
    withdrawn = [{"key": id, "which": slot} for each in changes for id, slot in each.withdrawn]
    write_all(db, _INSERT[t.errands], errands)
    wanted = [Work.LETTERS] * bool(letters) + [Work.ERRANDS] * bool(errands)
    if wanted and call_for:
        call_for(db, wanted)
    if withdrawn:
        tickets.take_turn(db)
        write_all(db, _WITHDRAW, withdrawn)
    write_all(db, _INSERT[t.outbox], letters)


def _letter(neighbourhood_id: str | None, message: Message, at: int) -> Row:
    return {
        "neighbourhood_id": neighbourhood_id,
        "case_id": message.case_id,
        "slot": message.slot,
        "recipient": message.to,
        "urgency": message.urgency.value,
        "queued_at": at,
        "due": at,
        "fate": "waiting",
        "attempts": 0,
        "body": to_json(message),
    }
