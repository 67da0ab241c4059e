"""Takes a person who has left the roster out of every table, and then out of the file itself."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from adapters.store import tables as t
from adapters.store.directory import Directory
from adapters.store.rows import to_json
from adapters.store.store import SqlStore
from adapters.store.transaction import CASE_COLUMNS, MOST_PARAMETERS, SqlTransaction
from core import ids
from core.engine.docket import Docket, Memory
from core.ledger import ERASED
from core.membership.forgetting import Erase
from core.membership.traces import Spellings, Traces
from core.messages import Message, Phrase, Urgency
from core.ports import Fate, StoreUnavailable

_UNSENT = (Fate.WAITING, Fate.TAKEN)
_CALLED_OFF = Phrase("privacy.called_off")


def erase(store: SqlStore, errand: Erase, spellings: Spellings, now: datetime) -> None:
    """Safe to do twice. Until the last step the errand's row stays, so a crash loses nothing."""
    rest = to_json(Erase(neighbourhood=errand.neighbourhood))
    erasures = t.errands.c.name == Erase.name
    if person := errand.person:
        with store.begin() as db:
            tx = SqlTransaction(db, Directory(), store.read_case)
            (locked,) = tx.lock([errand.neighbourhood])
            docket = Docket(tx, locked, Memory(locked.version), now)
            this_one = t.errands.c.body.contains(f'"id":"{person.id}"')
            db.execute(t.errands.update().where(erasures, this_one).values(body=rest))
            _Sweep(db, store, docket, Traces(person, locked.neighbourhood, spellings)).run()
            # This raises the neighbourhood's version, so every engine drops its cases in memory.
            tx.save(now, (), [docket.changes], ())
    _clear_free_space(store)
    with store.begin() as db:
        db.execute(t.errands.delete().where(erasures, t.errands.c.body == rest))


class _Sweep:
    def __init__(self, db: sa.Connection, store: SqlStore, docket: Docket, traces: Traces) -> None:
        self._db, self._read_case, self._docket, self._traces = db, store.read_case, docket, traces
        self._here = docket.neighbourhood.id
        self._tied: set[str] = set()
        """Cases in which they had a part."""
        self._deleted: dict[str | None, bool] = {}
        """Their own cases, and whether each was one that people knew as a case."""
        self._quoting: set[str] = set()
        """Shared cases that held words of theirs."""

    def run(self) -> None:
        traces, ledger, outbox = self._traces, t.ledger.c, t.outbox.c
        acted = sa.or_(ledger.actor == traces.id, ledger.payload.contains(traces.id))
        self._tied.update(id for (id,) in self._rows(t.ledger, [ledger.case_id], acted))
        written_to = outbox.body.contains(traces.id)
        self._tied.update(id for (id,) in self._rows(t.outbox, [outbox.case_id], written_to))
        self._tied.discard(None)
        self._cases()
        self._letters()
        self._ledger()
        errands, notes = t.errands.c, t.notes.c
        chores_here = (errands.neighbourhood_id == self._here) & (errands.name != Erase.name)
        for table, theirs in (
            (t.invites, t.invites.c.person_id == traces.id),
            (t.errands, self._marked(errands.body) & chores_here),
            (t.notes, self._marked(notes.key) | self._marked(notes.body)),
            (t.seen, self._marked(t.seen.c.key)),
        ):
            self._db.execute(table.delete().where(theirs))

    def _marked(self, column: sa.Column[Any]) -> sa.ColumnElement[bool]:
        return sa.or_(*(column.contains(mark, autoescape=True) for mark in self._traces.marks))

    def _cases(self) -> None:
        traces, docket = self._traces, self._docket
        for row in self._rows(t.cases, CASE_COLUMNS):
            stored = row.body + row.questions
            if traces.ties(stored):
                self._tied.add(row.id)
            elif row.id not in self._tied and not traces.may_be_in(stored):
                continue
            file = self._read_case(row)
            if traces.is_theirs(file):
                self._deleted[file.id] = file.case.listed
            elif (scrubbed := traces.scrub_case(file, row.id in self._tied)) != file:
                if file.case.without(traces.id) != file.case:
                    self._quoting.add(file.id)
                docket.memory.files[file.id] = file
                docket.put(scrubbed, scrubbed.case.standing())
        self._delete(t.cases.c.id, self._deleted)
        self._delete(t.case_tags.c.case_id, self._deleted)

    def _letters(self) -> None:
        traces, outbox = self._traces, t.outbox.c
        deleted, rewritten = [], []
        columns = (outbox.id, outbox.case_id, outbox.fate, outbox.body)
        query = sa.select(*columns).where(
            sa.or_(outbox.neighbourhood_id == self._here, outbox.neighbourhood_id.is_(None))
        )
        for id, case_id, fate, body in self._stream(query):
            tied = case_id in self._tied or traces.ties(body)
            if not (tied or traces.may_be_in(body)):
                continue
            message = msgspec.json.decode(body, type=Message)
            left = self._what_is_left(message, fate in _UNSENT, tied)
            if left is None:
                deleted.append(id)
            elif left != message:
                rewritten.append({"key": id, "body": to_json(left)})
        self._delete(outbox.id, deleted)
        if rewritten:
            self._db.execute(t.outbox.update().where(outbox.id == sa.bindparam("key")), rewritten)

    def _what_is_left(self, message: Message, unsent: bool, tied: bool) -> Message | None:
        traces = self._traces
        if message.to == traces.id or message.via in traces.addresses:
            return None
        scrubbed = traces.scrub(message, tied)
        if message.case_id in self._deleted:
            if not unsent or message.buttons:
                return None
            return (
                replace(scrubbed, text=_CALLED_OFF) if self._deleted[message.case_id] else scrubbed
            )
        # A sent alarm may yet need another route.
        if message.urgency is Urgency.ALARM or (unsent and not message.fleeting):
            return scrubbed
        if scrubbed == message and message.case_id not in self._quoting:
            return message
        # Where their name is, their words may be. A slot's row is needed to edit what was sent.
        return replace(scrubbed, text=Phrase("case.over"), buttons=()) if message.slot else None

    def _ledger(self) -> None:
        traces, ledger = self._traces, t.ledger.c
        columns = (ledger.seq, ledger.case_id, ledger.actor, ledger.payload)
        erasable = ledger.payload.is_not(None) & (ledger.event != ERASED)
        entries = [
            seq
            for seq, case_id, actor, payload in self._rows(t.ledger, columns, erasable)
            if actor == traces.id
            or case_id in self._deleted
            or traces.ties(payload)
            or self._names_them(payload, case_id in self._tied)
        ]
        if entries:
            self._db.execute(
                t.ledger.update()
                .where(ledger.neighbourhood_id == self._here, ledger.seq == sa.bindparam("key"))
                .values(payload=None, salt=None),
                [{"key": seq} for seq in entries],
            )
        facts = {"person": traces.id, "entries": sorted(entries)}
        self._docket.record(ERASED, facts, ids.new_id(self._docket.now), None, None)

    def _names_them(self, payload: str, tied: bool) -> bool:
        if not self._traces.may_be_in(payload):
            return False
        facts = msgspec.json.decode(payload)
        return bool(self._traces.scrub(facts, tied) != facts)

    def _rows(self, table: sa.Table, columns: Any, *conditions: Any) -> Iterator[Any]:
        here = table.c.neighbourhood_id == self._here
        return self._stream(sa.select(*columns).where(here, *conditions))

    def _stream(self, query: sa.Select[Any]) -> Iterator[Any]:
        return iter(self._db.execute(query.execution_options(yield_per=2000)))

    def _delete(self, column: sa.Column[Any], keys: Any) -> None:
        keys = list(keys)
        for start in range(0, len(keys), MOST_PARAMETERS):
            some = keys[start : start + MOST_PARAMETERS]
            self._db.execute(column.table.delete().where(column.in_(some)))


def _clear_free_space(store: SqlStore) -> None:
    """Deleted rows linger in free pages and in the write-ahead log until they are written over."""
    with store.begin() as db:
        engine = db.engine
    if engine.name != "sqlite":
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql(f"VACUUM {', '.join(t.metadata.tables)}")
        return
    with engine.connect() as db:
        # Past SQLAlchemy, which would begin a transaction; these cannot run inside one.
        cursor = db.connection.cursor()
        try:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            busy = cursor.fetchall()[0][0]
        except sqlite3.OperationalError as error:
            raise StoreUnavailable(str(error)) from error
    if busy:
        raise StoreUnavailable("another program is reading it, so its log cannot be cleared yet")
