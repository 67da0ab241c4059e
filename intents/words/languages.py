"""The shape of a language's files. docs/languages.md explains each field."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, ValidationError, convert

from core.errors import InputError
from intents.words.spelling import Script

FOLDER = Path(__file__).parent.parent / "languages"
T = TypeVar("T")


class Verbs(Struct, frozen=True, forbid_unknown_fields=True):
    chores: str
    others: str
    idle: str
    endings: dict[str, str]
    irregular: dict[str, dict[str, str]] = {}
    telling_endings: dict[str, str] = {}


class Words(Struct, frozen=True, forbid_unknown_fields=True):
    verb_last: bool
    verbs: Verbs
    roles: dict[str, str]
    spellings: dict[str, str] = {}
    borrowed: dict[str, str] = {}
    same_thing: dict[str, str] = {}
    same_action: dict[str, str] = {}
    often_mistyped: str = ""
    noun_endings: list[tuple[str, str]] = []
    sound_alike: list[tuple[str, str]] = []
    script: Script | None = None


def folders() -> list[Path]:
    """English first: where two languages share a spelling, the earlier one keeps it."""
    found = (path.parent for path in FOLDER.glob("*/words.toml"))
    return sorted(found, key=lambda folder: (folder.name != "en", folder.name))


def load(path: Path, shape: type[T]) -> T:
    with blamed_on(path):
        return convert(tomllib.loads(path.read_text("utf-8-sig")), shape)


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, ValidationError) as error:
        raise InputError(f"{path}: {error}") from None
