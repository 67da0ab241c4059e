"""Identifiers, made by the engine so that cases need no randomness of their own."""

import hashlib
import secrets
from datetime import datetime
from itertools import count

_made = count(secrets.randbelow(16**5))


def new_id(now: datetime) -> str:
    """Sorts in the order of making, which also keeps inserts at the warm end of every index."""
    return f"{int(now.timestamp() * 1000):011x}{next(_made) % 16**6:06x}{secrets.token_hex(3)}"


def keyed_id(*key: str) -> str:
    """The same key always gives the same id, for a thing that must exist only once."""
    return hashlib.sha256("\0".join(key).encode()).hexdigest()[:23]


def new_secret() -> str:
    return secrets.token_hex(12)
