"""One spelling for each place: "tower a", "Tower-A" and "A wing" are the same block."""

import re
from collections.abc import Collection
from functools import lru_cache

from msgspec import Struct

from core.repairs import words

_LABEL = rf"[a-z]\d{{0,2}}|\d{{1,2}}|{'|'.join(words.LETTERS)}"
_FLAT = words.whole(r"([a-z]\d{0,2}(?=[-/ ])|[a-z]|\d{1,2}(?=[-/]))[-/ ]*(\d{1,4})")
_FLAT_IN_TEXT = words.whole(r"([a-z])(?:-\d{2,4}|\d{3,4})")
_NOT_THE_NAME = words.whole(rf"{words.BLOCK}|flat|apt|no\.?")


class Place(Struct, frozen=True, kw_only=True, omit_defaults=True):
    blocks: tuple[str, ...] = ()
    """Empty if it is the whole neighbourhood, or none of its blocks, or not known."""
    everywhere: bool = False
    floor: str | None = None
    spot: str | None = None
    side: str | None = None
    unit: str | None = None
    """Which one of several, such as lift 2."""
    said: str = ""
    """The block as people call it; empty if it was taken from the reporter's home."""
    spot_said: str = ""

    @property
    def is_outdoors(self) -> bool:
        return self.spot is not None and self.spot not in words.INDOOR_SPOTS


@lru_cache(maxsize=8192)
def home_key(home: str) -> str:
    """ "A-304", "a 304" and "Tower A, flat 304" are one home."""
    return "-".join(re.findall(r"\d+|[^\d\s,/.#-]+", _NOT_THE_NAME.sub(" ", home).casefold()))


@lru_cache(maxsize=8192)
def block_of(home: str) -> str | None:
    plain = " ".join(_NOT_THE_NAME.sub(" ", home).replace(",", " ").casefold().split())
    if found := _FLAT.fullmatch(plain) or re.fullmatch(r"([^\d\s-]+)[- ]+\d+", plain):
        return words.LETTERS.get(found[1], found[1])
    return None


def flat_named(text: str) -> str | None:
    found = _FLAT_IN_TEXT.search(text)
    return found[0] if found else None


def place_in(text: str, home: str | None, known_blocks: Collection[str]) -> Place:
    """Where the words say; with no block named, the reporter's own."""
    blocks, said = _blocks(text, known_blocks)
    spot, spot_said = _spot(text)
    everywhere = bool(words.EVERYWHERE.search(text))
    is_outdoors = spot is not None and spot not in words.INDOOR_SPOTS
    if not (blocks or everywhere or is_outdoors):
        own = block_of(flat_named(text) or home or "")
        blocks = (own,) if own else ()
    unit = words.UNIT.search(text)
    return Place(
        blocks=blocks,
        everywhere=everywhere,
        floor=_floor(text),
        spot=spot,
        side=next(iter(words.names_in(text, words.SIDES)), None),
        unit=(unit[1] or unit[2]).casefold() if unit else None,
        said=said,
        spot_said=spot_said,
    )


@lru_cache(maxsize=256)
def _block_patterns(names: frozenset[str]) -> list[re.Pattern[str]]:
    label = "|".join([*map(re.escape, sorted(names)), _LABEL])
    not_a_count = r"(?! (?:am|pm|hours?|days?|baje|din)\b|['’]|[.:]\d)"
    several = rf"(?:{label})(?:(?: ?[,&] ?| and | aur | और )(?!(?-i:a|I) \w)(?:{label}))*"
    return [
        words.whole(rf"(?:{words.BLOCK})[ -]?(?:no\.? ?)?(?!(?-i:s|i)\b)({several}){not_a_count}"),
        words.whole(rf"(?<!['’])({several})[ -](?:{words.BLOCK})"),
    ]


def _blocks(text: str, known: Collection[str]) -> tuple[tuple[str, ...], str]:
    named = frozenset(each for each in known if len(each) > 2)
    found = [each for pattern in _block_patterns(named) for each in pattern.finditer(text)]
    # In "A wing 3 flats", the label that some home has is the one that is meant.
    spelled = {each: _labels(each[1]) for each in found}
    real = [each for each in found if not set(known).isdisjoint(spelled[each])]
    meant = [
        each
        for each in found
        if each in real
        or not any(other.start() < each.end() and each.start() < other.end() for other in real)
    ]
    blocks = tuple(sorted({label for each in meant for label in spelled[each]}))
    return blocks, ", ".join(dict.fromkeys(each[0] for each in meant))


def _labels(listed: str) -> list[str]:
    labels = re.split(r" ?[,&] ?| and | aur | और ", listed.casefold())
    return [words.LETTERS.get(label, label) for label in labels]


def _spot(text: str) -> tuple[str | None, str]:
    for name, pattern in (*words.INDOOR_SPOTS.items(), *words.OUTDOOR_SPOTS.items()):
        if found := pattern.search(text):
            return name, found[0]
    if found := words.GATE.search(text):
        which = (found[2] or found[1] or "").casefold().replace("मेन", "main")
        return f"gate {which}".strip(), found[0]
    if found := words.STREET.search(text):
        return found[0].casefold(), found[0]
    if found := words.LANDMARK.search(text):
        name = (found[2] or found[3]).casefold()
        if len(name) > 2 and not _NOT_THE_NAME.search(name):
            return name, name
    return None, ""


def _floor(text: str) -> str | None:
    found = words.FLOOR.search(text)
    if found is None:
        return None
    return found[1] or found[3] or str(words.ORDINALS.index(found[2].casefold()))
