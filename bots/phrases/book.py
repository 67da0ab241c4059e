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


@cache
def phrases_of(language: str) -> dict[str, str]:
    """One language's own phrases, by dotted key."""
    files = sorted((FOLDER / language).glob("*.toml"))
    return dict(pair for file in files for pair in _flatten(tomllib.loads(file.read_text("utf-8"))))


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
