"""The errands' rows."""

from datetime import datetime

import sqlalchemy as sa

from adapters.store import tickets
from adapters.store.rows import to_micros
from adapters.store.tables import errands
from core.ports.errands import Chore
from core.sharing import Ticket

_DUE = (errands.c.due <= sa.bindparam("now"), errands.c.ticket.is_(None))
_NAMES = sa.select(errands.c.name).where(*_DUE).distinct()
_OLDEST = (
    sa.select(*(errands.c[name] for name in ("id", "neighbourhood_id", "name", "body", "attempts")))
    .where(errands.c.name == sa.bindparam("name"), *_DUE)
    .order_by(errands.c.due, errands.c.id)
    .limit(sa.bindparam("limit"))
)
_OTHERS = _OLDEST.where(errands.c.neighbourhood_id != sa.bindparam("after"))


def names_due(db: sa.Connection, now: datetime) -> set[str]:
    return set(db.scalars(_NAMES, {"now": to_micros(now)}))


def take(
    db: sa.Connection, name: str, now: datetime, limit: int, after: str, ticket: Ticket
) -> list[Chore]:
    tickets.take_turn(db)
    wanted = {"name": name, "now": to_micros(now), "limit": limit}
    rows = list(db.execute(_OTHERS, wanted | {"after": after}))
    if len(rows) < limit:
        rows += db.execute(_OLDEST, wanted)
    taken = [Chore(*row) for row in dict.fromkeys(rows)][:limit]
    these = errands.c.id.in_([chore.id for chore in taken])
    db.execute(errands.update().where(these).values(ticket=ticket))
    return taken


def finish(db: sa.Connection, chore: Chore, retry_at: datetime | None) -> None:
    this_one = errands.c.id == chore.id
    if retry_at is None:
        db.execute(errands.delete().where(this_one))
    else:
        again = {"due": to_micros(retry_at), "attempts": chore.attempts + 1, "ticket": None}
        db.execute(errands.update().where(this_one).values(again))
