"""Takes a forgotten person out of a few cases, with their letters and ledger entries."""

from collections.abc import Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from adapters.store import tables as t
from adapters.store.retention import blank_entries, delete_cases
from adapters.store.rows import to_json
from adapters.store.store import SqlStore
from adapters.store.transaction import CASE_COLUMNS
from core.cases import Standing, State
from core.engine.docket import Docket
from core.ledger import ERASED
from core.membership.traces import Traces
from core.messages import Message, Phrase, Urgency
from core.ports.letters import Fate

_UNSENT = (Fate.WAITING, Fate.TAKEN)
_CALLED_OFF = Phrase("privacy.called_off")
_letter, _entry = t.outbox.c, t.ledger.c
_LETTERS = sa.select(_letter.id, _letter.case_id, _letter.fate, _letter.body)
_ENTRIES = sa.select(_entry.seq, _entry.case_id, _entry.actor, _entry.payload).where(
    _entry.event != ERASED
)


class Sweep:
    def __init__(self, db: sa.Connection, store: SqlStore, docket: Docket, traces: Traces) -> None:
        self._db, self._read_case, self._docket, self._traces = db, store.read_case, docket, traces
        self._tied: set[str | None] = set()
        """Cases in which they had a part."""
        self._deleted: dict[str, bool] = {}
        """Their own cases, and whether each was one that people knew as a case."""
        self._quoting: set[str] = set()
        """Shared cases that held words of theirs."""
        self._doers: set[str] = set()
        """People who were still counting on a case that is now deleted."""

    def run(
        self, cases: Sequence[str], letters: Sequence[int], entries: Sequence[int], told: set[str]
    ) -> None:
        """`told` gathers those who hear that something is called off, so that they hear once."""
        db, id, here = self._db, self._traces.id, self._docket.neighbourhood
        sent = [
            *db.execute(_LETTERS.where(_letter.case_id.in_(cases))),
            *db.execute(_LETTERS.where(_letter.id.in_(letters))),
        ]
        recorded = [
            *db.execute(_ENTRIES.where(_entry.case_id.in_(cases))),
            *db.execute(
                _ENTRIES.where(_entry.neighbourhood_id == here.id, _entry.seq.in_(entries))
            ),
        ]
        self._tied.update(row.case_id for row in sent if id in row.body)
        self._tied.update(r.case_id for r in recorded if r.actor == id or id in (r.payload or ""))
        self._tied.discard(None)
        self._cases(db.execute(sa.select(*CASE_COLUMNS).where(t.cases.c.id.in_(cases))).all())
        self._letters(sent, told)
        self._ledger(recorded)
        for doer in sorted(self._doers.intersection(here.people) - told):
            self._docket.changes.messages.append(Message(to=doer, text=_CALLED_OFF))
            told.add(doer)

    def _cases(self, rows: Sequence[Any]) -> None:
        traces, docket = self._traces, self._docket
        for row in rows:
            stored = row.body + row.questions
            if traces.ties(stored):
                self._tied.add(row.id)
            elif row.id not in self._tied and not traces.may_be_in(stored):
                continue
            file = self._read_case(row)
            if traces.is_theirs(file):
                self._deleted[file.id] = file.case.listed
                if file.case.listed:
                    self._doers.update(_counting_on(file.case.standing()))
            elif (scrubbed := traces.scrub_case(file, row.id in self._tied)) != file:
                if file.case.without(traces.id) != file.case:
                    self._quoting.add(file.id)
                docket.memory.files[file.id] = file
                docket.put(scrubbed, scrubbed.case.standing())
        delete_cases(self._db, list(self._deleted))

    def _letters(self, rows: Sequence[Any], told: set[str]) -> None:
        deleted, rewritten = [], []
        for id, case_id, fate, body in rows:
            tied = case_id in self._tied or self._traces.ties(body)
            if not (tied or self._traces.may_be_in(body)):
                continue
            message = msgspec.json.decode(body, type=Message)
            left = self._what_is_left(message, fate in _UNSENT, tied)
            if left is None:
                deleted.append({"key": id})
            elif left != message:
                rewritten.append({"key": id, "body": to_json(left)})
                if left.to and left.text == _CALLED_OFF:
                    told.add(left.to)
        for change, these in ((t.outbox.delete(), deleted), (t.outbox.update(), rewritten)):
            if these:
                self._db.execute(change.where(_letter.id == sa.bindparam("key")), these)

    def _what_is_left(self, message: Message, unsent: bool, tied: bool) -> Message | None:
        traces = self._traces
        if message.to == traces.id or message.via in traces.addresses:
            return None
        scrubbed = traces.scrub(message, tied)
        if message.case_id and message.case_id in self._deleted:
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

    def _ledger(self, rows: Sequence[Any]) -> None:
        traces = self._traces
        if entries := [
            seq
            for seq, case_id, actor, payload in rows
            if payload is not None
            and (
                actor == traces.id
                or case_id in self._deleted
                or traces.ties(payload)
                or self._names_them(payload, case_id in self._tied)
            )
        ]:
            blank_entries(self._db, self._docket, entries, {"person": traces.id})

    def _names_them(self, payload: str, tied: bool) -> bool:
        if not self._traces.may_be_in(payload):
            return False
        facts = msgspec.json.decode(payload)
        return bool(self._traces.scrub(facts, tied) != facts)


def _counting_on(standing: Standing) -> set[str]:
    """Whoever is at work on it, or has said yes and waits for the others."""
    if standing.state is State.PROPOSED:
        return set(standing.people) - set(standing.waiting_for)
    return set(standing.doers) if standing.state is State.OPEN else set()
