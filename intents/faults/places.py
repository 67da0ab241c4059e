"""One spelling for each place: "tower a", "Tower-A" and "A wing" are the same block."""

import re
from collections.abc import Collection

from core.repairs.places import Place, block_of
from intents.faults.vocabulary import find, kept, named_in, pattern, spelling

_AND = r"(?: ?[,&] ?| <and> )"
_FLAT = r"[a-z](?:-\d{2,4}|\d{3,4})"


def flat_named(text: str) -> str | None:
    found = pattern(_FLAT).search(text)
    return found[0] if found else None


def place_in(
    text: str, home: str | None, known_blocks: Collection[str], any_landmark: bool = True
) -> Place:
    """Where the words say; with no block named, the reporter's own."""
    blocks, said = _blocks(text, known_blocks)
    indoors = next(iter(named_in("indoor_spots", text).items()), None)
    outdoors = None if indoors else _outdoors(text, any_landmark or bool(said))
    spot, spot_said = indoors or outdoors or (None, "")
    everywhere = bool(find("everywhere", text))
    if not (blocks or everywhere or outdoors):
        own = block_of(flat_named(text) or home or "")
        blocks = (spelling(own),) if own else ()
    return Place(
        blocks=blocks,
        everywhere=everywhere,
        floor=kept("floor", text),
        spot=spot,
        outdoors=bool(outdoors),
        side=next(iter(named_in("sides", text)), None),
        unit=kept("unit", text),
        said=said,
        spot_said=spot_said,
    )


def _blocks(text: str, known: Collection[str]) -> tuple[tuple[str, ...], str]:
    names = sorted(re.escape(each) for each in known if len(each) > 2 and each.isalnum())
    label = "|".join([*names, r"<block_letter>\d{0,2}|\d{1,2}"])
    several = rf"(?:{label})(?:{_AND}(?!(?-i:a|I) \w)(?:{label}))*"
    after = rf"<block>[ -]?<number>?(?!(?-i:s|i)\b)({several})(?! <time_unit>\b|['’]|[.:]\d)"
    before = rf"(?<!['’])({several})[ -]<block>"
    found = {
        each: _labels(each[1])
        for source in (after, before)
        for each in pattern(source).finditer(text)
        if not pattern("<is_fine>").match(text, each.end() + 1)  # "Tower B is fine"
    }
    # In "A wing 3 flats", the label that some home has is the one that is meant.
    real = [each for each, labels in found.items() if not set(known).isdisjoint(labels)]
    meant = [
        each
        for each in found
        if each in real
        or not any(other.start() < each.end() and each.start() < other.end() for other in real)
    ]
    blocks = tuple(sorted({label for each in meant for label in found[each]}))
    return blocks, ", ".join(dict.fromkeys(each[0] for each in meant))


def _labels(listed: str) -> list[str]:
    return [spelling(each) for each in re.findall(r"[^\s,&]+", pattern("<and>").sub(" ", listed))]


def _outdoors(text: str, any_landmark: bool) -> tuple[str, str] | None:
    """Its one name, and the words that said it."""
    if spots := named_in("outdoor_spots", text):
        return next(iter(spots.items()))
    if found := find("gate", text):
        return f"gate {kept('gate', text)}", found[0]
    if found := find("any_gate", text):
        return "gate", found[0]
    if found := find("street", text):
        return found[0].casefold(), found[0]
    name = kept("landmark", text) if any_landmark else None
    if name and len(name) > 2 and not pattern("<block>|<home>|<room>|<fitting>").search(name):
        return name, name
    return None
