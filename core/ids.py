"""Identifiers, made by the engine so that cases need no randomness of their own."""

import hashlib
import random
import secrets
from datetime import datetime
from itertools import count

_made = count(secrets.randbelow(16**5))
_unused_secrets: list[str] = []


def new_id(now: datetime) -> str:
    """Sorts in the order of making, which also keeps inserts at the warm end of every index."""
    milliseconds, serial = int(now.timestamp() * 1000), next(_made) % 16**6
    return f"{milliseconds:011x}{serial:06x}{random.getrandbits(24):06x}"


def keyed_id(*key: str) -> str:
    """The same key always gives the same id, for a thing that must exist only once."""
    return hashlib.sha256("\0".join(key).encode()).hexdigest()[:23]


def new_secret() -> str:
    """Drawn many at a time, since each call to the system lets another thread cut in."""
    while True:
        try:
            return _unused_secrets.pop()
        except IndexError:
            _unused_secrets.extend(secrets.token_bytes(12 * 256).hex(" ", 12).split())
