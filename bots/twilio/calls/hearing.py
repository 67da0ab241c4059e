"""The few spoken words that a call understands by itself. All others go to the reader."""

import unicodedata
from functools import cache

from bots.phrases.book import FALLBACK, book
from bots.twilio.calls.call import Call, Key


def means(speech: str, meaning: str, language: str) -> bool:
    """Whether it is one of the phrases under `call.hears.<meaning>`, and nothing more."""
    return _bare(speech) in _ways_to_say(meaning, language)


def key_named(speech: str, call: Call) -> Key | None:
    """The key whose label, number or meaning was said."""
    said, keys = _bare(speech), call.prompt.keys
    found = [
        key
        for number, key in enumerate(keys, 1)
        if said in (_bare(key.label), str(number))
        or any(means(speech, each, call.language) for each in (f"key_{number}", key.choice))
    ]
    return found[0] if len(found) == 1 else None


@cache
def _ways_to_say(meaning: str, language: str) -> frozenset[str]:
    lists = (book(each).get(f"call.hears.{meaning}", "") for each in (language, FALLBACK))
    return frozenset(_bare(way) for each in lists for way in each.split(",") if way)


def _bare(text: str) -> str:
    kept = (each for each in text.casefold() if not unicodedata.category(each).startswith("P"))
    return " ".join("".join(kept).split())
