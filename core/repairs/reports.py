"""What one person reported: their own words, and the fault that those describe."""

import re
from collections.abc import Collection
from datetime import datetime
from enum import Enum

from msgspec import Struct

from core.messages import Phrase, phrase
from core.people import Person
from core.readings import Reading
from core.repairs import words
from core.repairs.places import Place, flat_named, home_key, place_in
from core.turns import File

SUPPLIES = ("water", "power", "gas", "internet")
LONGEST_READ = 1000
_BREAK = re.compile(r"[,.;!?।\n]|\b(?:and|but|aur)\b")


class Scope(Enum):
    FLAT = "flat"  # private
    HOMES = "homes"  # shared, and mended by going into the homes
    COMMON = "common"


class Fault(Struct, frozen=True, kw_only=True, omit_defaults=True):
    category: str
    scope: Scope
    place: Place
    signs: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    room: str | None = None
    may_be_shared: bool = False
    """A flat has lost a supply, and its neighbours may have too."""

    def name(self) -> Phrase:
        """Holds none of the reporter's words but the place, so it is fit for anyone to read."""
        known = self.category in words.TRADES
        fault = Phrase(f"repair.fault.{self.category}" if known else "repair.fault.other")
        place = self.place
        where: list[str | Phrase] = [each for each in (place.spot_said, place.said) if each]
        if place.blocks and not place.said:
            where.append(phrase("repair.block", block=place.blocks[0].title()))
        if len(where) == 2:
            where = [phrase("repair.spot_in", spot=where[0], block=where[1])]
        return phrase("repair.fault_at", fault=fault, place=where[0]) if where else fault


class Report(Struct, frozen=True, kw_only=True, omit_defaults=True):
    person: str
    home: str
    at: datetime
    text: str
    fault: Fault
    hazard: bool = False
    group: str | None = None
    forwarded: bool = False
    ref: str | None = None
    photo: File | None = None


def home_of(person: Person) -> str:
    """Someone with no home on the roster answers for themselves."""
    return home_key(person.home or "") or person.id


def fault_in(text: str, reading: Reading, home: str | None, blocks: Collection[str]) -> Fault:
    text = " ".join(_part_about(reading.title, text)[:LONGEST_READ].split())
    category, place = reading.category or "other", place_in(text, home, blocks)
    signs = words.names_in(text, words.SIGNS)
    room = words.ROOM.search(text)
    is_outage = category in SUPPLIES and signs == (words.OUTAGE,)
    may_be_shared = is_outage and not (words.ONLY_HERE.search(text) or words.OWN_CAUSE.search(text))
    scope = _scope(text, category, place, may_be_shared)
    spot_words = f"{place.spot} {place.spot_said}".casefold()
    return Fault(
        category=category,
        scope=scope,
        place=place,
        signs=signs,
        things=tuple(each for each in reading.task.objects if each not in spot_words),
        room=room[0].casefold() if room else None,
        may_be_shared=may_be_shared and scope is Scope.FLAT,
    )


def _part_about(title: str, text: str) -> str:
    """A message may report two faults. A title is one of them, less words such as "only"."""
    before, found, after = text.partition(title or text or " ")
    return _BREAK.split(before)[-1] + found + _BREAK.split(after)[0] if found else text


def _scope(text: str, category: str, place: Place, may_be_shared: bool) -> Scope:
    """When in doubt, a fault is the flat's own: sharing it cannot be taken back."""
    names_block = bool(place.said or place.everywhere)
    is_own, in_room = words.MY_HOME.search(text), words.ROOM.search(text)
    if category == "lift":
        return Scope.COMMON
    if may_be_shared and not place.spot:
        return (
            Scope.FLAT
            if not names_block and (is_own or in_room or flat_named(text))
            else Scope.HOMES
        )
    if is_own or (in_room and not place.spot):
        return Scope.FLAT
    if place.spot:
        return Scope.COMMON
    if words.IN_A_FLAT.search(text) or (words.OWN_CAUSE.search(text) and not names_block):
        return Scope.FLAT
    is_indoors = category in (*SUPPLIES, "plumbing", "building")
    if is_indoors and words.ONLY_HERE.search(text) and words.SIGNS[words.OUTAGE].search(text):
        return Scope.FLAT
    if is_indoors and not names_block:
        in_flat = category == "plumbing" or flat_named(text) or words.FITTING.search(text)
        if in_flat:
            return Scope.FLAT
    return Scope.HOMES if category in (*SUPPLIES, "plumbing") else Scope.COMMON
