"""Backups in a folder, which may be on another disk."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from adapters.evidence.vaults import write_whole


class FolderDepot:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __str__(self) -> str:
        return str(self._folder)

    def put(self, name: str, file: Path) -> None:
        self._make()
        for inside in reversed(Path(name).parents[:-1]):
            (self._folder / inside).mkdir(mode=0o700, exist_ok=True)
        with file.open("rb") as content:
            write_whole(self._folder / name, content)

    def exposure(self) -> str | None:
        """A FAT stick or a network share may ignore the permissions that it is asked for."""
        self._make()
        with NamedTemporaryFile(dir=self._folder, prefix=".") as trial:
            if _others_can_read(Path(trial.name)):
                return "its disk lets other accounts read every file. Mount it with umask=077"
        return None

    def _make(self) -> None:
        if not (disk := self._folder.parent).is_dir():
            raise FileNotFoundError(f"{disk} is not there. Is the disk for backups plugged in?")
        self._folder.mkdir(mode=0o700, exist_ok=True)

    def get(self, name: str, file: Path) -> None:
        shutil.copyfile(self._folder / name, file)

    def names(self, folder: str) -> list[str]:
        def unless_absent(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError):
                raise error

        return [
            Path(inside, name).relative_to(self._folder).as_posix()
            for inside, _, names in os.walk(self._folder / folder, onerror=unless_absent)
            for name in names
            if not name.startswith(".")
        ]

    def delete(self, name: str) -> None:
        (file := self._folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # it holds others
            file.parent.rmdir()


def _others_can_read(file: Path) -> bool:
    if os.name != "posix" or not file.stat().st_mode & stat.S_IROTH:
        return False
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in file.resolve().parents)
