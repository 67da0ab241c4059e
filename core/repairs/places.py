"""Where a fault is, and which home and block a line of the roster means."""

import re
from functools import lru_cache

from msgspec import Struct

_NOT_THE_NAME = re.compile(r"\b(?:tower|block|wing|building|flat|apt|no)\b\.?", re.IGNORECASE)
_BLOCK_AND_FLAT = re.compile(r"(?:^| )([a-z]\d{1,2}(?=[-/ ])|\d{1,2}(?=[-/])|[^\d\s/-]+)[-/ ]*\d+$")


class Place(Struct, frozen=True, kw_only=True, omit_defaults=True):
    blocks: tuple[str, ...] = ()
    """Empty if it is the whole neighbourhood, or none of its blocks, or not known."""
    everywhere: bool = False
    floor: str | None = None
    spot: str | None = None
    outdoors: bool = False
    """The spot belongs to no block."""
    side: str | None = None
    unit: str | None = None
    """Which one of several, such as lift 2."""
    said: str = ""
    """The block as people call it; empty if it was taken from the reporter's home."""
    spot_said: str = ""


@lru_cache(maxsize=8192)
def home_key(home: str) -> str:
    """The same for "A-304", "a 304" and "Tower A, flat 304"."""
    return "-".join(re.findall(r"\d+|[^\d\s,/.#-]+", _NOT_THE_NAME.sub(" ", home).casefold()))


@lru_cache(maxsize=8192)
def block_of(home: str) -> str | None:
    plain = " ".join(_NOT_THE_NAME.sub(" ", home).replace(",", " ").casefold().split())
    found = _BLOCK_AND_FLAT.search(plain)
    return found[1] if found else None
