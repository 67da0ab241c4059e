"""Every language's `faults.toml`, as patterns that are compiled when first used."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from intents.words.languages import blamed_on, folders, load

_LETTER = r"[\w\u0900-\u0963\u0966-\u0dff]"  # \w leaves out the vowel signs of Indic scripts
_CUE = re.compile(r"<(\w+)>")


class FaultWords(Struct, frozen=True, forbid_unknown_fields=True):
    mains: str = ""
    cues: dict[str, str] = {}
    currencies: dict[str, str] = {}
    same_as: dict[str, str] = {}
    sides: dict[str, str] = {}
    indoor_spots: dict[str, str] = {}
    outdoor_spots: dict[str, str] = {}
    signs: dict[str, str] = {}
    trades: dict[str, str] = {}


@cache
def languages() -> list[FaultWords]:
    loaded = []
    for path in (path for folder in folders() for path in folder.glob("faults.toml")):
        loaded.append(words := load(path, FaultWords))
        with blamed_on(path):
            _check(words)
    return loaded


def _check(words: FaultWords) -> None:
    for table in (words.cues, words.signs, words.sides, words.indoor_spots, words.outdoor_spots):
        for name, source in table.items():
            try:
                re.compile(source)
            except re.error as error:
                raise ValueError(f"{name}: {error}") from None


@cache
def _table(name: str) -> dict[str, str]:
    merged: dict[str, list[str]] = {}
    for words in languages():
        for key, source in getattr(words, name).items():
            merged.setdefault(key, []).append(source)
    return {key: f"(?:{'|'.join(sources)})" for key, sources in merged.items()}


def _spelled_out(source: str) -> str:
    return _CUE.sub(lambda cue: _spelled_out(_table("cues")[cue[1]]), source)


@lru_cache(maxsize=512)
def pattern(source: str) -> re.Pattern[str]:
    """Matches whole words, in any case. <name> stands for a cue."""
    return re.compile(f"(?<!{_LETTER})(?:{_spelled_out(source)})(?!{_LETTER})", re.IGNORECASE)


def find(cue: str, text: str) -> re.Match[str] | None:
    return pattern(f"<{cue}>").search(text)


def kept(cue: str, text: str) -> str | None:
    """The part that the cue captures, in its one spelling."""
    found = find(cue, text)
    return spelling(next(filter(None, found.groups()), found[0])) if found else None


def named_in(table: str, text: str) -> dict[str, str]:
    """The table's names that the text has, each with the words that said it."""
    found = ((name, pattern(source).search(text)) for name, source in _table(table).items())
    return {name: match[0] for name, match in found if match}


def spelling(word: str) -> str:
    word = word.casefold()
    return next((each.same_as[word] for each in languages() if word in each.same_as), word)
