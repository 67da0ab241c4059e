"""One neighbourhood's cases as a transaction sees them."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
from msgspec.structs import replace

from core import ids, ledger
from core.cases import ALARM, AWAITING, CaseFile, Standing
from core.ports.store import Changes, Locked, Transaction

_A_HAIR = timedelta(seconds=1)


class Memory:
    """Cases kept between transactions. It holds only while nobody else has committed."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.files: dict[str, CaseFile] = {}
        self.tagged: dict[str, dict[str, CaseFile]] = {}
        self.instant = datetime.min.replace(tzinfo=UTC)


class Bench:
    """The dockets of one transaction."""

    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.dockets: list[Docket] = []
        self._asked: set[str] = set()

    def fetch(self, docket: "Docket", tag: str) -> None:
        """A tag that a second neighbourhood wants is fetched for all, in one query."""
        load_tagged(dict.fromkeys(self.dockets if tag in self._asked else [docket], (tag,)))
        self._asked.add(tag)


class Docket:
    def __init__(self, bench: Bench, locked: Locked, memory: Memory, now: datetime) -> None:
        self.now = now
        self.neighbourhood = locked.neighbourhood
        self.changes = Changes(locked.neighbourhood, locked.head)
        self.memory = memory
        self.bench = bench
        self._expected: set[str] = set()
        bench.dockets.append(self)

    def expect(self, case_ids: set[str]) -> None:
        """One query for cases that will be asked for one by one, and that may not exist."""
        load_cases({self: case_ids - self._expected})
        self._expected |= case_ids

    def next_instant(self) -> datetime:
        """Now, but a hair after the last one, so that things done at once keep their order."""
        after = self.memory.instant + timedelta.resolution
        self.memory.instant = after if self.now < after < self.now + _A_HAIR else self.now
        return self.memory.instant

    def get(self, case_id: str) -> CaseFile | None:
        if case_id not in self.memory.files and case_id not in self._expected:
            load_cases({self: [case_id]})
        return self.memory.files.get(case_id)

    def tagged(self, tag: str) -> list[CaseFile]:
        if tag not in self.memory.tagged:
            self.bench.fetch(self, tag)
        return list(self.memory.tagged[tag].values())

    def index(self, stored: Mapping[str, set[str]]) -> None:
        """Keep the cases of each tag at hand, given the ids that are stored under it."""
        for file, _ in self.changes.files.values():
            for tag in file.tags:
                stored.get(tag, set()).add(file.id)
        for tag, case_ids in stored.items():
            files = sorted((self.memory.files[id] for id in case_ids), key=_age)
            self.memory.tagged[tag] = {file.id: file for file in files if tag in file.tags}

    def put(self, file: CaseFile, standing: Standing) -> None:
        tags = set(standing.tags)
        if standing.wake_at is not None:
            tags.update(standing.people)
        if any(question.awaited for question in file.questions):
            tags.add(AWAITING)
        if file.case.is_alarm:
            tags.add(ALARM)
        file = replace(file, tags=tuple(sorted(tags)))
        previous = self.memory.files.get(file.id)
        self.changes.before.setdefault(file.id, previous)
        self.changes.files[file.id] = (file, standing)
        self.memory.files[file.id] = file
        index = self.memory.tagged
        for tag in previous.tags if previous else ():
            if tag in index and tag not in tags:
                del index[tag][file.id]
        for tag in tags:
            if tag in index:
                index[tag][file.id] = file

    def withdraw(self, case_id: str, slot: str) -> None:
        """Take back whatever is still unsent in a slot."""
        changes = self.changes
        changes.withdrawn.add((case_id, slot))
        changes.messages[:] = [
            unsent
            for unsent in changes.messages
            if unsent.slot != slot or unsent.case_id != case_id
        ]

    def record(
        self, event: str, facts: dict[str, Any], trace: str, case_id: str | None, actor: str | None
    ) -> None:
        head = self.changes.head
        payload, salt = msgspec.json.encode(facts).decode(), ids.new_secret()
        entry = ledger.Entry(
            neighbourhood_id=self.neighbourhood.id,
            seq=head.seq + 1,
            at=self.now.isoformat(),
            trace=trace,
            case_id=case_id,
            event=event,
            actor=actor,
            payload=payload,
            salt=salt,
            digest=ledger.digest(payload, salt),
            hash="",
        )
        entry = replace(entry, hash=ledger.link(head.hash, entry))
        self.changes.entries.append(entry)
        self.changes.head = ledger.Head(entry.seq, entry.hash)


def load_cases(wanted: Mapping[Docket, Iterable[str]]) -> None:
    """In one query, however many dockets of a transaction want some."""
    missing = {
        (docket.neighbourhood.id, id): docket
        for docket, case_ids in wanted.items()
        for id in case_ids
        if id not in docket.memory.files
    }
    if missing:
        for here, file in next(iter(wanted)).bench.tx.files_anywhere({id for _, id in missing}):
            if docket := missing.get((here, file.id)):
                docket.memory.files[file.id] = file


def load_tagged(wanted: Mapping[Docket, Iterable[str]]) -> None:
    missing = {
        docket: new
        for docket, tags in wanted.items()
        if (new := {tag: set[str]() for tag in tags if tag not in docket.memory.tagged})
    }
    if not missing:
        return
    by_id = {docket.neighbourhood.id: stored for docket, stored in missing.items()}
    tags = {tag for stored in missing.values() for tag in stored}
    for here, tag, case_id in next(iter(missing)).bench.tx.tagged_among(by_id, tags):
        by_id[here].get(tag, set()).add(case_id)
    load_cases({docket: set[str]().union(*stored.values()) for docket, stored in missing.items()})
    for docket, stored in missing.items():
        docket.index(stored)


def _age(file: CaseFile) -> tuple[datetime, str]:
    return file.opened_at, file.id
