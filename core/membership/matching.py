"""Which row of a sheet is which person already on the roster."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from core.membership.entries import Entry
from core.membership.references import plain
from core.people import Person, RosterRow

ALIKE = 0.65
"""Laxmi and Lakshmi are just alike enough."""
MOST_NAMESAKES = 50

Key = Callable[[RosterRow], object]
Test = Callable[[RosterRow, RosterRow], bool]


def identity(row: RosterRow) -> tuple[str, str | None, str]:
    return plain(row.name), row.phone, plain(row.home)


def match(entries: Sequence[Entry], people: Iterable[Person]) -> dict[int, Person]:
    """People by row number. The surest signs go first, and nobody is matched twice."""
    rows = {entry.row: entry.person for entry in entries}
    left = {person.id: person for person in people}
    found: dict[int, Person] = {}
    for key, fits in _SIGNS:
        groups: dict[object, tuple[list[int], list[Person]]] = {}
        for number, row in rows.items():
            if number not in found and (value := key(row)):
                groups.setdefault(value, ([], []))[0].append(number)
        for person in left.values():
            if group := groups.get(key(person)):
                group[1].append(person)
        for numbers, candidates in groups.values():
            if len(candidates) > MOST_NAMESAKES:
                continue
            pairs = [(n, person) for n in numbers for person in candidates if fits(rows[n], person)]
            for number, person in pairs:
                if sum(n == number or other is person for n, other in pairs) == 1:
                    found[number] = left.pop(person.id)
    return found


def could_be(row: RosterRow, person: RosterRow) -> bool:
    """With another phone and another home, a namesake is someone else."""
    other_phone = row.phone and person.phone and row.phone != person.phone
    other_home = row.home and person.home and plain(row.home) != plain(person.home)
    return not (other_phone and other_home)


def _spelt_alike(row: RosterRow, person: RosterRow) -> bool:
    """Word by word, since a family shares its surname as well as its phone."""
    fewer, more = sorted(
        (re.findall(r"[^\s.,]+", x.name.casefold()) for x in (row, person)), key=len
    )
    for word in fewer:
        if (twin := next((other for other in more if _alike(word, other)), None)) is None:
            return False
        more.remove(twin)
    return True


def _alike(word: str, other: str) -> bool:
    if word[0] != other[0] or {word, other} == {"mr", "mrs"}:
        return False
    return 1 in (len(word), len(other)) or SequenceMatcher(None, word, other).ratio() >= ALIKE


_SIGNS: Sequence[tuple[Key, Test]] = (
    (identity, could_be),
    (lambda row: row.phone and (plain(row.name), row.phone), could_be),
    (lambda row: row.home and (plain(row.name), plain(row.home)), could_be),
    (lambda row: plain(row.name), could_be),
    (lambda row: row.phone, _spelt_alike),
    (lambda row: plain(row.home), _spelt_alike),
    # Someone invited by name alone, before there was a sheet.
    (
        lambda row: row.name.casefold().split()[0],
        lambda row, person: not (person.phone or person.home) and _spelt_alike(row, person),
    ),
)
