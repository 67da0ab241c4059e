"""Neighbourhoods with their people and groups, kept in memory until they change."""

from collections.abc import Collection
from typing import Any

import msgspec
import sqlalchemy as sa

from adapters.store import tables as t
from adapters.store.among import among
from adapters.store.bulk import write_all
from adapters.store.rows import code_hash, to_json, to_micros
from core.neighbourhoods import Neighbourhood
from core.people import Group, Person
from core.ports.store import Changes

_MEMBER_TYPES: dict[str, type[Person | Group]] = {"person": Person, "group": Group}
_BY_ID = sa.select(t.neighbourhoods).where(among(t.neighbourhoods.c.id, "ids"))
_DROP_MEMBERS = t.members.delete().where(
    t.members.c.neighbourhood_id == sa.bindparam("here"), among(t.members.c.id, "ids")
)
_DROP_ADDRESSES = t.addresses.delete().where(among(t.addresses.c.member_id, "ids"))
_ADD_MEMBER, _ADD_ADDRESS = t.members.insert().inline(), t.addresses.insert().inline()


class Directory:
    def __init__(self) -> None:
        self._known: dict[str, tuple[int, Neighbourhood]] = {}

    def forget(self) -> None:
        """After a rollback, what is in memory may hold changes that were never committed."""
        self._known.clear()

    def get(self, db: sa.Connection, row: Any) -> Neighbourhood:
        known = self._known.get(row.id)
        if known is None or known[0] != row.roster_version:
            stored = db.execute(
                sa.select(t.members.c.kind, t.members.c.body)
                .where(t.members.c.neighbourhood_id == row.id)
                .order_by(t.members.c.id)
            )
            members = [msgspec.json.decode(body, type=_MEMBER_TYPES[kind]) for kind, body in stored]
            settings = msgspec.json.decode(row.settings)
            known = row.roster_version, Neighbourhood(row.id, row.name, row.zone, settings, members)
            self._known[row.id] = known
        return known[1]

    def by_id(self, db: sa.Connection, ids: Collection[str]) -> dict[str, Neighbourhood]:
        rows = db.execute(_BY_ID, {"ids": ids}).all() if ids else ()
        return {row.id: self.get(db, row) for row in rows}

    def save(self, db: sa.Connection, changes: Changes) -> None:
        neighbourhood = changes.neighbourhood
        for code in changes.used_invites:
            db.execute(t.invites.delete().where(t.invites.c.code_hash == code_hash(code)))
        if changes.invites:
            db.execute(
                t.invites.insert(),
                [
                    {
                        "code_hash": code_hash(invite.code),
                        "neighbourhood_id": neighbourhood.id,
                        "person_id": invite.person,
                        "until": to_micros(invite.until),
                        "trusted": invite.trusted,
                    }
                    for invite in changes.invites
                ],
            )
        if changes.members:
            _save_members(db, neighbourhood, changes.members)
        if changes.members or changes.settings_changed:
            version = self._known[neighbourhood.id][0] + 1
            db.execute(
                t.neighbourhoods.update()
                .where(t.neighbourhoods.c.id == neighbourhood.id)
                .values(roster_version=version, settings=to_json(neighbourhood.settings))
            )
            self._known[neighbourhood.id] = version, neighbourhood


def _save_members(db: sa.Connection, neighbourhood: Neighbourhood, ids: Collection[str]) -> None:
    here = neighbourhood.id
    db.execute(_DROP_MEMBERS, {"here": here, "ids": ids})
    db.execute(_DROP_ADDRESSES, {"ids": ids})
    members: list[dict[str, str]] = []
    addresses: list[dict[str, str]] = []
    for id in ids:
        if member := neighbourhood.people.get(id) or neighbourhood.groups.get(id):
            kind = "person" if isinstance(member, Person) else "group"
            members.append(
                {"neighbourhood_id": here, "id": id, "kind": kind, "body": to_json(member)}
            )
            addresses += (
                {"address": str(address), "member_id": id, "neighbourhood_id": here}
                for address in (
                    {*member.addresses(), *(at for c in member.claims for at in c.way.spelt_out())}
                    if isinstance(member, Person)
                    else [member.address]
                )
            )
    write_all(db, _ADD_MEMBER, members)
    write_all(db, _ADD_ADDRESS, addresses)
