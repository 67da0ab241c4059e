"""Small facts that a channel must keep through a restart, and that run out by themselves."""

from datetime import datetime
from typing import Protocol, TypeVar

T = TypeVar("T")


class Notes(Protocol):
    """An erasure looks here for ids and addresses, and for names only in links to files."""

    async def get(self, key: str, kind: type[T]) -> T | None: ...

    async def put(self, key: str, value: object, until: datetime) -> None: ...

    async def add(self, key: str, amount: int, until: datetime) -> None:
        """Add to a count, which `get` reads as an int."""

    async def swap(self, key: str, old: object | None, new: object, until: datetime) -> bool:
        """Put `new` only if the note is still `old`, so that one of several processes wins."""

    async def remove(self, key: str) -> None: ...
