"""A roster row names other people. Where two share a name, it says "Ravi Kumar (B-102)"."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from core.errors import InputError
from core.neighbourhoods import Neighbourhood
from core.people import Person, RosterRow

REFERENCES = ("contact", "responders", "key_holder")

_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")


def plain(text: str | None) -> str:
    """So that "b 102" meets "B-102"."""
    return re.sub(r"[\s.,/_'’-]", "", (text or "").casefold())


def answering_to(neighbourhood: Neighbourhood, name: str) -> list[Person]:
    spellings = (name, name.replace("’", "'"), name.replace("'", "’"))
    people = next(filter(None, map(neighbourhood.named, spellings)), [])
    if people or not (qualified := _QUALIFIED.fullmatch(name)):
        return people
    return at_home(neighbourhood.named(qualified[1]), qualified[2])


def at_home(people: Iterable[Person], home: str) -> list[Person]:
    """A phone number does for a home, for namesakes who live together."""
    return [person for person in people if plain(home) in (plain(person.home), person.phone)]


def label(neighbourhood: Neighbourhood, person: Person) -> str:
    """The shortest way to name them that fits nobody else."""
    for text in (person.name, *(f"{person.name} ({x})" for x in (person.home, person.phone) if x)):
        if [found.id for found in answering_to(neighbourhood, text)] == [person.id]:
            return text
    return person.name


def the_one(neighbourhood: Neighbourhood, name: str) -> Person:
    people = answering_to(neighbourhood, name)
    if not people:
        raise InputError(f"nobody called {name!r} is on the roster. Give them a row of their own")
    if len(people) > 1:
        options = " or ".join(label(neighbourhood, person) for person in people[:5])
        raise InputError(f"{name!r} could be more than one person. Write {options}")
    return people[0]


def names_in(row: RosterRow, column: str) -> tuple[str, ...]:
    value: str | tuple[str, ...] | None = getattr(row, column)
    return (value,) if isinstance(value, str) else value or ()


def rewritten(row: RosterRow, rename: Callable[[str, str], str | None]) -> dict[str, Any]:
    """The row's references, each as `rename(column, name)` gives it; None drops one."""
    values: dict[str, Any] = {}
    for column in REFERENCES:
        names = (rename(column, name) for name in names_in(row, column))
        values[column] = tuple(dict.fromkeys(name for name in names if name))
    return values | {"contact": next(iter(values["contact"]), None)}


def posts_of(person: Person, neighbourhood: Neighbourhood) -> Iterator[tuple[str, Person]]:
    """Where other people's rows name them."""
    for other in neighbourhood.people.values():
        for column in REFERENCES:
            named = (answering_to(neighbourhood, name) for name in names_in(other, column))
            if any(found.id == person.id for people in named for found in people):
                yield column, other
