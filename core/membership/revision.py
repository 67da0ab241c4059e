"""A change to the roster that leaves every row naming the people it meant."""

from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from core.effects import Effect, Record, Remove, Save
from core.membership.departures import warnings
from core.membership.references import answering_to, label, rewritten
from core.neighbourhoods import Neighbourhood
from core.people import Person, RosterRow

COLUMNS = RosterRow.__struct_fields__
PERSON_LEFT = "person.left"


class Revision:
    def __init__(
        self, before: Neighbourhood, saved: Iterable[Person] = (), removed: Collection[str] = ()
    ) -> None:
        """The references of `saved` people are read as they were meant before the change."""
        self.before = before
        people = before.people | {person.id: person for person in saved}
        staying = [person for id, person in people.items() if id not in removed]
        self.after = Neighbourhood(
            before.id, before.name, before.zone.key, before.settings, staying
        )
        for person in staying:
            self.after.people[person.id] = replace(person, **rewritten(person, self._renamed))

    def _renamed(self, column: str, name: str) -> str | None:
        meant = answering_to(self.before, name)
        if len(meant) != 1:
            return name
        person = self.after.people.get(meant[0].id)
        return label(self.after, person) if person else None

    @property
    def added(self) -> list[Person]:
        return [person for id, person in self.after.people.items() if id not in self.before.people]

    @property
    def removed(self) -> list[Person]:
        return [person for id, person in self.before.people.items() if id not in self.after.people]

    @property
    def changed(self) -> list[tuple[Person, Person]]:
        pairs = ((old, self.after.people.get(id)) for id, old in self.before.people.items())
        return [(old, new) for old, new in pairs if new and new != old]

    def effects(self) -> list[Effect]:
        """Removals come last, so that duties are handed on by the mended lists."""
        saved = (*self.added, *(new for _, new in self.changed))
        effects: list[Effect] = [*map(Save, saved), *warnings(self.before, self.after)]
        for person in self.removed:
            # Just enough to find them again, should they later ask to be forgotten.
            facts = {"id": person.id, "name": person.name, "home": person.home}
            effects += (Remove(person.id), Record(PERSON_LEFT, facts))
        return effects


def amended(person: Person, values: dict[str, Any]) -> Person:
    """With other roster values. A number that is no longer theirs stops reaching them."""
    new = replace(person, **values)
    if new.phone != person.phone:
        new = replace(new, linked=tuple(at for at in new.linked if at.id != person.phone))
    return new
