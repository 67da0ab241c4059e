"""Where backups are kept."""

from pathlib import Path
from typing import Protocol


class Depot(Protocol):
    """Files by name, such as `files/3fa9…`. Calls block, and raise OSError when they fail.

    `str()` of a depot says where it is, for people to read, and holds no secret.
    """

    def put(self, name: str, file: Path) -> None:
        """Keep a copy of the file, whole or not at all, in place of any of that name."""

    def exposure(self) -> str | None:
        """Why others could read what is put here, if they could."""

    def get(self, name: str, file: Path) -> None:
        """Write what is kept to the file. Raises FileNotFoundError if there is no such name."""

    def names(self, folder: str) -> list[str]:
        """Every whole name that begins with `folder/`, in any order."""

    def delete(self, name: str) -> None:
        """Delete it for good, earlier versions too. It need not exist."""
