"""The engine's transaction: a few statements, however many turns share it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from adapters.store import saving
from adapters.store import tables as t
from adapters.store.among import among
from adapters.store.directory import Directory
from adapters.store.rows import CaseReader, code_hash, from_micros, to_micros
from core.cases import CaseFile
from core.ledger import Head
from core.messages import Message
from core.neighbourhoods import Neighbourhood
from core.people import Address
from core.ports.store import Changes, Invitation, Locked

CASE_COLUMNS = [t.cases.c[name] for name in CaseReader.COLUMNS]

_LOCATE = sa.select(t.addresses.c.address, t.addresses.c.neighbourhood_id).where(
    among(t.addresses.c.address, "wanted")
)
_LOCK = (
    sa.select(t.neighbourhoods)
    .where(among(t.neighbourhoods.c.id, "wanted"))
    .order_by(t.neighbourhoods.c.id)
    .with_for_update()
)
_LOCK_FREE = _LOCK.with_for_update(skip_locked=True)
_EXISTING = sa.select(t.neighbourhoods.c.id).where(among(t.neighbourhoods.c.id, "wanted"))
_SEEN = sa.select(t.seen.c.key).where(among(t.seen.c.key, "wanted"))
_DUE = (
    sa.select(t.cases.c.neighbourhood_id, t.cases.c.id)
    .join(t.neighbourhoods, t.neighbourhoods.c.id == t.cases.c.neighbourhood_id)
    .where(
        t.cases.c.wake_rank == sa.bindparam("rank"),
        t.cases.c.wake_at <= sa.bindparam("now"),
        ~among(t.cases.c.neighbourhood_id, "except_for"),
    )
    .order_by(t.cases.c.wake_at)
    .limit(sa.bindparam("limit"))
    .with_for_update(of=t.neighbourhoods, skip_locked=True)
)
_FILES = sa.select(*CASE_COLUMNS, t.cases.c.neighbourhood_id).where(among(t.cases.c.id, "wanted"))
_TAGS = sa.select(t.case_tags.c.neighbourhood_id, t.case_tags.c.tag, t.case_tags.c.case_id)
_TAGGED = _TAGS.where(among(t.case_tags.c.tag, "wanted"))
_ONE_TAG = _TAGS.where(
    t.case_tags.c.tag == sa.bindparam("tag"), among(t.case_tags.c.neighbourhood_id, "wanted")
)
_TAGGED_HERE = _TAGGED.where(t.case_tags.c.neighbourhood_id == sa.bindparam("here"))


class SqlTransaction:
    def __init__(
        self,
        db: sa.Connection,
        directory: Directory,
        read_case: CaseReader,
        call_for: saving.CallFor | None = None,
    ) -> None:
        self._db = db
        self._directory = directory
        self._read_case = read_case
        self._call_for = call_for

    def locate(self, addresses: Collection[Address]) -> dict[Address, set[str]]:
        wanted = {str(address): address for address in addresses}
        found: dict[Address, set[str]] = {}
        for address, neighbourhood_id in self._among(_LOCATE, wanted):
            found.setdefault(wanted[address], set()).add(neighbourhood_id)
        return found

    def invitation(self, code: str) -> Invitation | None:
        query = sa.select(t.invites).where(t.invites.c.code_hash == code_hash(code))
        row = self._db.execute(query).first()
        if row is None:
            return None
        return Invitation(row.neighbourhood_id, row.person_id, from_micros(row.until), row.trusted)

    def lock(self, neighbourhood_ids: Collection[str]) -> list[Locked]:
        return self._lock(_LOCK, neighbourhood_ids)

    def lock_free(self, neighbourhood_ids: Collection[str]) -> tuple[list[Locked], set[str]]:
        locked = self._lock(_LOCK_FREE, neighbourhood_ids)
        others = set(neighbourhood_ids) - {each.neighbourhood.id for each in locked}
        return locked, {id for (id,) in self._among(_EXISTING, others)}

    def neighbourhoods(self, ids: Collection[str]) -> list[Neighbourhood]:
        found = self._directory.by_id(self._db, ids)
        return [found[id] for id in sorted(found)]

    def _lock(self, query: sa.Executable, neighbourhood_ids: Collection[str]) -> list[Locked]:
        return [
            Locked(
                self._directory.get(self._db, row),
                row.version,
                Head(row.ledger_seq, row.ledger_hash),
            )
            for row in self._among(query, neighbourhood_ids)
        ]

    def seen(self, keys: Collection[str]) -> set[str]:
        return {key for (key,) in self._among(_SEEN, keys)}

    def due(self, now: datetime, limit: int, except_for: Collection[str]) -> dict[str, list[str]]:
        due: dict[str, list[str]] = {}
        wanted = {"now": to_micros(now), "except_for": except_for}
        for rank in (0, 1):
            for here, id in self._db.execute(_DUE, wanted | {"rank": rank, "limit": limit}).all():
                due.setdefault(here, []).append(id)
                limit -= 1
        return due

    def postpone(self, case_id: str, until: datetime) -> None:
        self._db.execute(saving.UPDATE_CASE, {"key": case_id, "wake_at": to_micros(until)})

    def files(self, neighbourhood_id: str, case_ids: Collection[str]) -> list[CaseFile]:
        return [file for here, file in self.files_anywhere(case_ids) if here == neighbourhood_id]

    def tagged(self, neighbourhood_id: str, tags: Collection[str]) -> list[tuple[str, str]]:
        return [(tag, id) for _, tag, id in self.tagged_among([neighbourhood_id], tags)]

    def files_anywhere(self, case_ids: Collection[str]) -> list[tuple[str, CaseFile]]:
        return [(row[-1], self._read_case(row)) for row in self._among(_FILES, case_ids)]

    def tagged_among(
        self, neighbourhood_ids: Collection[str], tags: Collection[str]
    ) -> list[tuple[str, str, str]]:
        """Many tags in many neighbourhoods are people's ids, which the tag alone narrows enough."""
        if len(neighbourhood_ids) == 1:
            return list(self._among(_TAGGED_HERE, tags, here=next(iter(neighbourhood_ids))))
        if len(tags) == 1:
            return list(self._among(_ONE_TAG, neighbourhood_ids, tag=next(iter(tags))))
        return [row for row in self._among(_TAGGED, tags) if row[0] in neighbourhood_ids]

    def save(
        self,
        now: datetime,
        keys: Collection[str],
        changes: Sequence[Changes],
        to_strangers: Sequence[Message],
    ) -> None:
        at = to_micros(now)
        saving.seen(self._db, at, keys)
        saving.cases(self._db, changes)
        saving.ledgers(self._db, changes)
        for each in changes:
            self._directory.save(self._db, each)
        saving.work(self._db, at, changes, to_strangers, self._call_for)

    def _among(self, query: sa.Executable, wanted: Collection[str], **more: str) -> Sequence[Any]:
        return self._db.execute(query, {"wanted": wanted, **more}).all() if wanted else ()
