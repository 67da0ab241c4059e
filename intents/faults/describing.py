"""From a report's words to the fault that they describe."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from core.readings import Circumstances, Kind, Reading
from core.repairs.places import Place
from core.repairs.reports import LONGEST_READ, OUTAGE, SUPPLIES, Fault, Scope
from intents.faults.places import flat_named, place_in
from intents.faults.vocabulary import find, kept, languages, named_in, pattern
from intents.reader import read

_INDOORS = (*SUPPLIES, "plumbing", "building")
_UNRELATED = (*SUPPLIES, "lift", "streetlight", "garbage")
"""A burst pipe and a flooded road are one fault, but no two of these are."""
_STOP = re.compile(r"[,.;!?।\n]")


def faults_apart(report: Reading, circumstances: Circumstances) -> Sequence[Reading]:
    """ "No water and the lift is not working" is two reports."""
    pieces = _pieces(report.title[:LONGEST_READ])
    if len(pieces) < 2 or report.hazard:
        return [report]
    readings = (each for piece in pieces for each in read(piece, circumstances))
    faults = {each.category: each for each in readings if each.kind is Kind.REPORT}
    return [*faults.values()] if len(faults) > 1 and {*faults} <= {*_UNRELATED} else [report]


def fault_in(whole: str, reading: Reading, home: str | None, blocks: Collection[str]) -> Fault:
    text = " ".join(_part_about(reading.title, whole)[:LONGEST_READ].split())
    category = reading.category or "other"
    # A leak "near the fridge" is not out in the street.
    place = place_in(text, home, blocks, any_landmark=category not in _INDOORS)
    signs = tuple(named_in("signs", text))
    is_own = find("only_here", text) or find("own_equipment", text)
    may_be_shared = category in SUPPLIES and signs == (OUTAGE,) and not is_own
    scope = _scope(text, category, place, signs, may_be_shared)
    if scope is not Scope.FLAT and not (place.said or place.outdoors):
        named = place_in(whole[:LONGEST_READ], home, blocks)  # once, for both of two faults
        place = replace(place, blocks=named.blocks, said=named.said) if named.said else place
    spot_words = f"{place.spot} {place.spot_said}".casefold()
    things = tuple(each for each in reading.task.objects if each not in spot_words)
    mains = {word for each in languages() for word in each.mains.split()}
    return Fault(
        category=category,
        scope=scope,
        place=place,
        signs=signs,
        things=things,
        is_mains=mains.issuperset(things),
        room=kept("room", text),
        may_be_shared=may_be_shared and scope is Scope.FLAT,
        said_also=bool(find("also", text)),
        trades=tuple(
            stem for each in languages() for stem in each.trades.get(category, "").split()
        ),
    )


def _part_about(title: str, text: str) -> str:
    """A message may report two faults. A title is one of them, less words such as "only"."""
    before, found, after = text.partition(title or text or " ")
    return _pieces(before)[-1] + found + _pieces(after)[0] if found else text


def _pieces(text: str) -> list[str]:
    return _STOP.split(pattern("<and>|<but>").sub(",", text))


def _scope(
    text: str, category: str, place: Place, signs: tuple[str, ...], may_be_shared: bool
) -> Scope:
    """When in doubt, a fault is the flat's own: sharing it cannot be taken back."""
    names_block = bool(place.said or place.everywhere)
    is_mine, in_room = find("my_home", text), find("room", text)
    if category == "lift":
        return Scope.COMMON
    if may_be_shared and not place.spot:
        names_flat = is_mine or in_room or flat_named(text)
        return Scope.FLAT if names_flat and not names_block else Scope.HOMES
    if is_mine:
        return Scope.FLAT
    if place.spot:
        return Scope.COMMON
    if in_room or find("in_a_flat", text) or (OUTAGE in signs and find("only_here", text)):
        return Scope.FLAT
    seems_indoors = category in _INDOORS and (
        category == "plumbing" or "leak" in signs or flat_named(text) or find("fitting", text)
    )
    if not names_block and (seems_indoors or find("own_equipment", text)):
        return Scope.FLAT
    return Scope.HOMES if category in (*SUPPLIES, "plumbing") else Scope.COMMON
