"""A folder of files named by their hash, and its double for rehearsals."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


class FolderVault:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, shelf: str, sha256: str, content: bytes) -> None:
        folder = self._folder / shelf
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=folder, delete=False) as partial:
            try:
                partial.write(content)
                partial.flush()
                os.fsync(partial.fileno())
                partial.close()
                Path(partial.name).replace(folder / sha256)
            finally:
                Path(partial.name).unlink(missing_ok=True)
        if os.name == "posix":  # the ledger is about to say that it is here, power cut or not
            listing = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(listing)
            finally:
                os.close(listing)

    def get(self, shelf: str, sha256: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return (self._folder / shelf / sha256).read_bytes()
        return None

    def delete(self, shelf: str, sha256: str) -> None:
        (self._folder / shelf / sha256).unlink(missing_ok=True)

    def clear(self, shelf: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._folder / shelf)


class MemoryVault:
    def __init__(self) -> None:
        self._shelves: dict[str, dict[str, bytes]] = {}

    def put(self, shelf: str, sha256: str, content: bytes) -> None:
        self._shelves.setdefault(shelf, {})[sha256] = content

    def get(self, shelf: str, sha256: str) -> bytes | None:
        return self._shelves.get(shelf, {}).get(sha256)

    def delete(self, shelf: str, sha256: str) -> None:
        self._shelves.get(shelf, {}).pop(sha256, None)

    def clear(self, shelf: str) -> None:
        self._shelves.pop(shelf, None)
