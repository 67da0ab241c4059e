"""Loads a language's phrase files."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
FALLBACK = "en"


@cache
def languages() -> list[str]:
    return sorted({path.parent.name for path in FOLDER.glob("*/*.toml")})


def entries(language: str) -> Iterator[tuple[str, str]]:
    for file in sorted((FOLDER / language).glob("*.toml")):
        yield from _flatten(tomllib.loads(file.read_text("utf-8-sig")))


@cache
def phrases_of(language: str) -> dict[str, str]:
    """One language's own phrases, by dotted key."""
    return dict(entries(language))


@cache
def book(language: str) -> dict[str, str]:
    """Every phrase, in English where the language has none."""
    return phrases_of(FALLBACK) | phrases_of(language if language in languages() else FALLBACK)


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
