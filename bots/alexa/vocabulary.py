"""What people say to the skill, as data for each language."""

import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

FOLDER = Path(__file__).parent / "languages"


class Intent(StrEnum):
    """Those that the skill acts on itself. Every other one is turned back into words."""

    NEED_HELP = "NeedHelp"
    FINE = "Fine"
    DUE = "Due"
    LINK = "Link"
    CHOICE = "Choice"
    TIME = "Time"
    FORGET_VOICE = "ForgetVoice"
    YES = "AMAZON.YesIntent"
    NO = "AMAZON.NoIntent"
    HELP = "AMAZON.HelpIntent"
    STOP = "AMAZON.StopIntent"
    CANCEL = "AMAZON.CancelIntent"
    HOME = "AMAZON.NavigateHomeIntent"
    UNCLEAR = "AMAZON.FallbackIntent"


class Sayings(Struct, frozen=True, forbid_unknown_fields=True):
    samples: tuple[str, ...]
    means: str | None = None


class Vocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    locales: tuple[str, ...]
    name: str
    invocation: str
    summary: str
    description: str
    examples: tuple[str, ...]
    intents: dict[str, Sayings]


@cache
def vocabularies() -> dict[str, Vocabulary]:
    return {
        file.stem: msgspec.convert(tomllib.loads(file.read_text("utf-8")), Vocabulary)
        for file in sorted(FOLDER.glob("*.toml"))
    }


def words_of(language: str, intent: str, slots: dict[str, str]) -> str | None:
    """The sentence that was said. Amazon sends only the part that was not in the sample."""
    vocabulary = vocabularies().get(language) or vocabularies()["en"]
    sayings = vocabulary.intents.get(intent)
    if not (sayings and sayings.means) or ("{words}" in sayings.means and "words" not in slots):
        return None
    return sayings.means.format(words=slots.get("words"))
