"""The append-only record, hash-chained for each neighbourhood.

The chain covers a salted digest of each payload, not the payload. So a payload can be erased, salt
and all, and the chain still verifies; an `erased` entry says which ones were.
"""

import hashlib
from collections.abc import Iterable

import msgspec
from msgspec import Struct

ERASED = "ledger.erased"


class Head(Struct, frozen=True, gc=False):
    """Stored apart from the entries, so that a cut tail shows."""

    seq: int = 0
    hash: str = ""


class Entry(Struct, frozen=True, gc=False):
    neighbourhood_id: str
    seq: int
    at: str
    trace: str
    case_id: str | None
    event: str
    actor: str | None
    payload: str | None
    salt: str | None
    digest: str
    hash: str


def digest(payload: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}{payload}".encode()).hexdigest()


def link(previous: str, entry: Entry) -> str:
    fields = (entry.neighbourhood_id, entry.seq, entry.at, entry.trace, entry.case_id)
    sealed = (previous, *fields, entry.event, entry.actor, entry.digest)
    return hashlib.sha256(msgspec.json.encode(sealed)).hexdigest()


def find_damage(entries: Iterable[Entry], head: Head) -> list[str]:
    """Everything that is wrong with one neighbourhood's entries, which come in order."""
    damage: list[str] = []
    last = Head()
    blank: set[int] = set()
    for entry in entries:
        if entry.seq != last.seq + 1:
            damage.append(f"entry {last.seq + 1} is missing: the next one is {entry.seq}")
        elif entry.hash != link(last.hash, entry):
            damage.append(f"entry {entry.seq} was changed")
        if entry.payload is None and entry.salt is None:
            blank.add(entry.seq)
        elif entry.digest != digest(entry.payload or "", entry.salt or ""):
            damage.append(f"the details of entry {entry.seq} were changed")
        elif entry.event == ERASED and entry.payload:
            blank -= set(msgspec.json.decode(entry.payload)["entries"])
        last = Head(entry.seq, entry.hash)
    if last != head:
        damage.append(
            f"the ledger should end at entry {head.seq}, but its end ({last.seq}) differs"
        )
    damage += (f"the details of entry {seq} were removed" for seq in sorted(blank))
    return damage
