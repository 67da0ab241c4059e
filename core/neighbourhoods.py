"""A neighbourhood: its people, groups and settings. It is the unit of privacy and of order."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, ClassVar, Literal, TypeVar
from unicodedata import normalize
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct

from core.people import CIRCLE, Address, Group, Person, QuietHours, Role

DateOrder = Literal["dmy", "mdy"]


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    """One section of a neighbourhood's settings. A job adds its own by subclassing."""

    section: ClassVar[str]


P = TypeVar("P", bound=Policy)
T = TypeVar("T")


class General(Policy, frozen=True):
    section: ClassVar[str] = "general"

    language: str = "en"
    dates: DateOrder = "dmy"
    country: str | None = None
    purpose: Literal["neighbourhood", "family"] = "neighbourhood"
    quiet: QuietHours = QuietHours()


class Neighbourhood:
    def __init__(
        self,
        id: str,
        name: str,
        zone: str,
        settings: dict[str, Any],
        members: Iterable[Person | Group] = (),
    ) -> None:
        self.id = id
        self.name = name
        self.zone = ZoneInfo(zone)
        self.settings = settings
        self.people: dict[str, Person] = {}
        self.groups: dict[str, Group] = {}
        self._policies: dict[str, Any] = {}
        self._at: dict[Address, list[str]] = {}
        self._named: dict[str, list[str]] = {}
        self._found: dict[Hashable, Any] = {}
        for member in members:
            self.put(member)

    def policy(self, kind: type[P]) -> P:
        if kind.section not in self._policies:
            stored = self.settings.get(kind.section, {})
            self._policies[kind.section] = msgspec.convert(stored, kind)
        policy: P = self._policies[kind.section]
        return policy

    def adopt(self, policy: Policy) -> None:
        self.settings = {**self.settings, policy.section: msgspec.to_builtins(policy)}
        self._policies[policy.section] = policy

    def put(self, member: Person | Group) -> None:
        self.remove(member.id)
        for entries in self._index_entries(member):
            entries.append(member.id)
        if isinstance(member, Person):
            self.people[member.id] = member
        else:
            self.groups[member.id] = member

    def remove(self, member_id: str) -> None:
        self._found.clear()
        if member := self.people.pop(member_id, None) or self.groups.pop(member_id, None):
            for entries in self._index_entries(member):
                entries.remove(member_id)

    def once(self, find: Callable[..., T], *arguments: Hashable) -> T:
        """`find(self, *arguments)`, kept until the roster changes, to spare a look at everyone."""
        if (key := (find, arguments)) not in self._found:
            self._found[key] = find(self, *arguments)
        found: T = self._found[key]
        return found

    def ids_at(self, address: Address) -> Iterable[str]:
        return self._at.get(address, ())

    def people_at(self, address: Address) -> list[Person]:
        return [self.people[id] for id in self._at.get(address, ()) if id in self.people]

    def claimed_at(self, address: Address) -> list[Person]:
        return [each for each in self.once(_claimants) if each.claim_at(address)]

    def group_at(self, address: Address) -> Group | None:
        found = (self.groups[id] for id in self._at.get(address, ()) if id in self.groups)
        return next(found, None)

    def named(self, name: str) -> list[Person]:
        """Everyone who answers to a name: by full name if any does, otherwise by first name."""
        wanted = _plain(name)
        people = [self.people[id] for id in self._named.get(wanted, ())]
        return [person for person in people if _plain(person.name) == wanted] or people

    def knows_name(self, name: str) -> bool:
        return bool(self._named.get(_plain(name)))

    def with_role(self, *roles: Role) -> list[Person]:
        return [self.people[id] for id in self.once(_in_roles, frozenset(roles))]

    def name_of(self, person_id: str | None) -> str:
        """A name for messages and lists, also for someone who has since left."""
        person = self.people.get(person_id or "")
        return person.name if person else "—"

    def zone_of(self, person_id: str | None) -> ZoneInfo:
        person = self.people.get(person_id or "")
        return ZoneInfo(person.zone) if person and person.zone else self.zone

    def language_of(self, person_id: str | None) -> str:
        person = self.people.get(person_id or "")
        return (person and person.language) or self.policy(General).language

    def quiet_hours_of(self, person_id: str | None) -> QuietHours:
        person = self.people.get(person_id or "")
        return (person and person.quiet) or self.policy(General).quiet

    def awake_at(self, person_id: str | None, moment: datetime) -> datetime:
        """The first moment, from this one on, outside their quiet hours."""
        return self.quiet_hours_of(person_id).release(moment, self.zone_of(person_id))

    def is_asleep(self, person_id: str | None, now: datetime) -> bool:
        return self.awake_at(person_id, now) > now

    def chats(self) -> list[Group]:
        """The groups on a platform, as against the circles that Doorstep hosts."""
        return [group for group in self.groups.values() if group.address.channel != CIRCLE]

    def _index_entries(self, member: Person | Group) -> list[list[str]]:
        if isinstance(member, Group):
            return [self._at.setdefault(member.address, [])]
        words = _plain(member.name).split()
        return [
            *(self._at.setdefault(address, []) for address in set(member.addresses())),
            *(self._named.setdefault(name, []) for name in {" ".join(words), *words[:1]}),
        ]


def _claimants(here: Neighbourhood) -> list[Person]:
    return [person for person in here.people.values() if person.claims]


def _in_roles(here: Neighbourhood, roles: frozenset[Role]) -> list[str]:
    return [person.id for person in here.people.values() if not roles.isdisjoint(person.roles)]


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
