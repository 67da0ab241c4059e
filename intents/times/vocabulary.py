"""Loads every language's time words from `intents/languages/*/times.toml`."""

import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from intents.times.values import Clock, Edge, Part, Relation, Unit

Tags = dict[str, Any]
"""What a word can be, with its value as each: "second" is an ordinal and a unit."""

_LANGUAGES = Path(__file__).parent.parent / "languages"
_VOWELS = "aeiou"
_NUKTA, _CHANDRABINDU, _ANUSVARA = "\u093c", "\u0901", "\u0902"


def number_tags(value: float, spelling: str = "") -> Tags:
    """What a number could be by its size. `spelling` is its digits, if it was written in them."""
    tags: Tags = {"number": value, "digits" if spelling else "spelled": value}
    if value != int(value):
        return tags | ({"odd_hour": value} if 1 < value < 13 else {})
    value, width = int(value), len(spelling)
    fits = {
        "hour": width <= 2 and value <= 24 and (value > 0 or width == 2),
        "plain_hour": 0 < width <= 2 and 1 <= value <= 24,
        "monthday": width <= 2 and 1 <= value <= 31,
        "minute": value < 60 and (width == 2 or (not width and value >= 10)),
        "ones": not width and 1 <= value <= 9,
        "tens": not width and value >= 20 and value % 10 == 0,
        "year": width == 4 and 1990 <= value < 2100,
        "hhmm": width in (3, 4) and 100 <= value < 2400 and value % 100 < 60,
    }
    if fits["hhmm"] and spelling[0] == "0":
        tags["dotted"] = Clock(value // 100 * 3600 + value % 100 * 60, settled=True)
    return tags | {tag: value for tag, fit in fits.items() if fit}


def _weekdays(key: str) -> tuple[int, ...]:
    names = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    return tuple(names.index(name) for name in key.split("_"))


def _unit(key: str) -> Tags:
    unit = Unit(key)
    is_period = unit not in (Unit.SECOND, Unit.MINUTE, Unit.HOUR)
    return {"unit": unit} | ({"period": unit} if is_period else {})


_VALUES: dict[str, Callable[[str], object]] = {
    "weekday": _weekdays,
    "weekday_habit": _weekdays,
    "part": lambda key: Part[key.upper()],
    "hint": lambda key: Part[key.upper()],
    "meal": lambda key: Part[key.upper()],
    "part_today": lambda key: Part[key.upper()],
    "clock": lambda key: Clock(int(key) * 3600, settled=True),
    "edge": Edge,
    "frequency": Unit,
    "end_of": Unit,
    "middle_of": Unit,
    "zone": str,
    "fraction": float,
    "shift": float,
    "some": float,
}
_TAGS: dict[str, Callable[[str], Tags]] = {
    "number": lambda key: number_tags(float(key)),
    "unit": _unit,
    "leading": lambda key: {"leading": Relation(key), key: Relation(key)},
    "trailing": lambda key: {"trailing": Relation(key), f"_{key}": True},
}


def load_words() -> dict[str, Tags]:
    words: dict[str, Tags] = defaultdict(dict)
    for path in sorted(_LANGUAGES.glob("*/times.toml")):
        for listed, tags in _entries(tomllib.loads(path.read_text(encoding="utf-8"))):
            for word in _split(listed):
                for spelling in _spellings(word):
                    words[spelling].update(tags)
    for tags in words.values():
        if "month" in tags and "weak" not in tags:
            tags["sure_month"] = tags["month"]
    for word in [word for word, tags in words.items() if tags.pop("misspelt", None)]:
        for slip in _slips(word):
            words.setdefault(slip, words[word])
    return words


def _split(listed: str) -> list[str]:
    return [word.strip() for word in listed.split(",") if word.strip()]


def _slips(word: str) -> Iterator[str]:
    """One inner letter dropped, doubled or swapped with the next, or one vowel for another."""
    for at in range(1, len(word) - 1):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:])
        if letter in _VOWELS:
            yield from (head + vowel + tail for vowel in _VOWELS)


def _entries(language: dict[str, Any]) -> Iterator[tuple[str, Tags]]:
    endings = _split(language.pop("ordinal_endings", ""))
    for day in range(5, 32) if endings else ():
        for word, ending in product(_split(language["number"][str(day)]), endings):
            if word.isascii() == ending.isascii():
                yield word + ending, {"ordinal": day}
    for tag, entry in language.items():
        if isinstance(entry, str):
            yield entry, {tag: True}
        elif tag in _TAGS:
            yield from ((listed, _TAGS[tag](key)) for key, listed in entry.items())
        else:
            value = _VALUES.get(tag, int)
            yield from ((listed, {tag: value(key)}) for key, listed in entry.items())


def _spellings(word: str) -> set[str]:
    """Keyboards differ in how they write a dotted letter, and people leave the dot out."""
    if word.isascii():
        return {word, word.replace("'", "’")}
    apart = unicodedata.normalize("NFD", word)
    joined = apart
    for letter in map(chr, range(0x958, 0x960)) if _NUKTA in apart else ():
        joined = joined.replace(unicodedata.normalize("NFD", letter), letter)
    forms = {word, apart, joined, apart.replace(_NUKTA, "")}
    return forms | {form.replace(_CHANDRABINDU, _ANUSVARA) for form in forms}
