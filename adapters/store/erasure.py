"""Takes a person who has left the roster out of every table, and then out of the file itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

import msgspec
import sqlalchemy as sa

from adapters.store import tables as t
from adapters.store.free_space import clear_free_space
from adapters.store.retention import CASES_AT_ONCE, amending
from adapters.store.rows import to_json
from adapters.store.store import SqlStore
from adapters.store.survey import Leads, marked
from adapters.store.sweep import Sweep
from adapters.store.tombstones import Tombstone, add_tombstone
from core.membership.forgetting import Erase
from core.membership.traces import Traces
from core.people import Person
from core.ports import Clock

_ERASURES = t.errands.c.name == Erase.name


def sweep(store: SqlStore, here: str, traces: Traces, leads: Leads, clock: Clock) -> Iterator[None]:
    """Yields after each short transaction. Each case is done whole, so it is safe to do twice."""
    told: set[str] = set()
    groups: list[set[Any]] = [leads.cases, leads.letters, leads.entries, leads.keys]
    for cases, letters, entries, keys in zip_longest(*map(_in_parts, groups), fillvalue=()):
        with amending(store, here, clock()) as (db, docket):
            Sweep(db, store, docket, traces).run(cases, letters, entries, told)
            _end_links_to_files(db, cases, traces)
            db.execute(t.seen.delete().where(t.seen.c.key.in_(keys)))
        yield


def close_the_books(store: SqlStore, errand: Erase, traces: Traces) -> None:
    """Until this, the errand's row says who is meant, so a crash loses nothing."""
    errands, notes = t.errands.c, t.notes.c
    chores_here = (errands.neighbourhood_id == errand.neighbourhood) & ~_ERASURES
    with store.begin() as db:
        for table, theirs in (
            (t.invites, t.invites.c.person_id == traces.id),
            (t.errands, marked(errands.body, traces) & chores_here),
            (t.notes, marked(notes.key, traces) | marked(notes.body, traces)),
        ):
            db.execute(table.delete().where(theirs))
        add_tombstone(db, Tombstone(errand.neighbourhood, traces.id))
        this_one = errands.body.contains(f'"id":"{traces.id}"')
        db.execute(t.errands.update().where(_ERASURES, this_one).values(body=_rest(errand)))


def finish(store: SqlStore, errand: Erase) -> None:
    """For a thread of its own."""
    clear_free_space(store)
    with store.begin() as db:
        db.execute(t.errands.delete().where(_ERASURES, t.errands.c.body == _rest(errand)))


def awaiting_erasure(store: SqlStore) -> list[Person]:
    with store.begin() as db:
        bodies = db.scalars(sa.select(t.errands.c.body).where(_ERASURES)).all()
    return [who for body in bodies if (who := msgspec.json.decode(body, type=Erase).person)]


def _end_links_to_files(db: sa.Connection, cases: Sequence[str], traces: Traces) -> None:
    """Such a link's note holds the file's words, so that it can be made when it is asked for."""
    note = t.notes.c
    of_these = sa.or_(sa.false(), *map(note.body.contains, cases))
    links = db.execute(sa.select(note.key, note.body).where(note.key.startswith("file:"), of_these))
    naming = [key for key, body in links if traces.scrub(body, tied=True) != body]
    db.execute(t.notes.delete().where(note.key.in_(naming)))


def _rest(errand: Erase) -> str:
    return to_json(Erase(neighbourhood=errand.neighbourhood))


def _in_parts(keys: Iterable[Any]) -> Iterator[Sequence[Any]]:
    ordered = sorted(keys)
    return (ordered[at : at + CASES_AT_ONCE] for at in range(0, len(ordered), CASES_AT_ONCE))
