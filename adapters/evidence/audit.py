"""Holds the files against the ledger, which alone says what should be there."""

import msgspec
import sqlalchemy as sa

from adapters.store.store import SqlStore
from adapters.store.tables import ledger
from core.evidence.exhibits import EXPIRED, KEPT
from core.evidence.vault import Vault, sha256_of


class _Place(msgspec.Struct, frozen=True):
    shelf: str
    sha256: str


def check_files(store: SqlStore, vault: Vault, neighbourhood_id: str) -> tuple[int, list[str]]:
    """How many files there should be, and what is wrong with them. Needs an intact ledger."""
    expected, wrong = _expected(store, neighbourhood_id), {}
    for place in expected:
        content = vault.get(place.shelf, place.sha256)
        if content is None or sha256_of(content) != place.sha256:
            wrong[place] = "is missing" if content is None else "was changed"
    if wrong:  # `serve` may have deleted one, on time, while we were reading
        expected = _expected(store, neighbourhood_id)
    return len(expected), [
        f"the file {place.shelf}/{place.sha256}, kept at entry {expected[place]}, {how}"
        for place, how in wrong.items()
        if place in expected
    ]


def _expected(store: SqlStore, neighbourhood_id: str) -> dict[_Place, int]:
    query = sa.select(ledger.c.seq, ledger.c.event, ledger.c.payload).where(
        ledger.c.neighbourhood_id == neighbourhood_id,
        ledger.c.event.in_([KEPT, EXPIRED]),
        ledger.c.payload.is_not(None),
    )
    expected: dict[_Place, int] = {}
    with store.begin() as db:
        for seq, event, payload in db.execute(query.order_by(ledger.c.seq)):
            place = msgspec.json.decode(payload, type=_Place)
            if event == KEPT:
                expected[place] = seq
            else:
                expected.pop(place, None)
    return expected
