"""Finds a map's own road names in a notice's words, and what part each plays."""

import re

from msgspec.structs import replace

from adapters.maps.names import KINDS, Gazetteer, words_of
from core.deliveries.notices import Stretch

LONGEST_NAME = 6

_ADVICE = re.compile(
    r"\b(?:detour\w*|use|via|follow|take|diver\w+)\b.*?(?:(?<=[a-z]{4})\.\s|\n|$)", re.IGNORECASE
)
_OPENS = {"between", "from", "btwn"}
_CLOSES = {"and", "to"}
_LANDMARK = {"near", "off", "behind", "past", "towards", "by", "over", "under", "onto", "to"}
_SIDE_OF = {"north", "south", "east", "west"}


def stretches_in(text: str, like: Stretch, names: Gazetteer) -> list[Stretch]:
    """Each road that the text is about, with its corners. A numbered road may be off the map."""
    words = [
        word for word in words_of(_ADVICE.sub(" ", text.replace("&", " and "))) if word != "the"
    ]
    found: list[Stretch] = []
    opened, opened_until, at = "", -1, 0
    while at < len(words):
        before, earlier = (words[at - back] if at >= back else "" for back in (1, 2))
        is_end = before in _CLOSES and opened_until == at - 1
        size = _name_at(words, at, names, in_short=is_end or before in _OPENS)
        name = " ".join(words[at : at + size])
        at += size or 1
        if not size:
            continue
        if before in _OPENS:
            opened, opened_until = name, at
        elif is_end or before == "at":
            if found and not found[-1].start:
                corners = (opened, name) if is_end else (name, "")
                found[-1] = replace(found[-1], start=corners[0], end=corners[1])
        elif before not in _LANDMARK and not (before == "of" and earlier in _SIDE_OF):
            found.append(replace(like, road=name, start="", end=""))
    # A headline often names the road, and the body says where on it.
    detailed = {road for each in found if each.start for road in names.find(each.road)}
    return [
        each for each in dict.fromkeys(found) if each.start or not names.find(each.road) & detailed
    ]


def _name_at(words: list[str], at: int, names: Gazetteer, in_short: bool) -> int:
    """How many words long the name is that starts here."""
    if words[at].startswith("#"):
        return 1
    for size in range(min(LONGEST_NAME, len(words) - at), 0, -1):
        if names.knows(" ".join(words[at : at + size]), in_short):
            is_another_road = at + size < len(words) and words[at + size] in KINDS.values()
            return 0 if is_another_road else size
    return 0
