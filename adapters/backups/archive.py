"""The backups in a depot, which share every file that has not changed between them.

backups/NAME.json          a manifest, written last, so that half a backup is no backup
files/SHA256               the database, evidence, keys and maps
erased/PLACE/PERSON        an empty file for each erasure
nicknames/NAME/PERSON      what else an erased person was called, while an older backup holds it
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from adapters.backups.depot import Depot
from adapters.backups.manifest import Damaged, Manifest, is_a_name, name_at, read_manifest
from adapters.store.tables import REVISION
from adapters.store.tombstones import Tombstone
from core.errors import InputError

ALL_KEPT_FOR = timedelta(days=7)
ALWAYS_KEPT = 3
"""However old, so that a clock that jumps ahead cannot take them all."""


def digest_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


class Archive:
    def __init__(self, depot: Depot) -> None:
        self._depot = depot

    def __str__(self) -> str:
        return str(self._depot)

    def exposure(self) -> str | None:
        return self._depot.exposure()

    def names(self) -> list[str]:
        """Oldest first."""
        return sorted(filter(is_a_name, (Path(n).stem for n in self._depot.names("backups"))))

    def manifest(self, name: str) -> Manifest:
        return read_manifest(name, self._read(f"backups/{name}.json"), REVISION)

    def catalogue(self) -> dict[str, Manifest | InputError]:
        """Each backup, or why it cannot be read."""
        found: dict[str, Manifest | InputError] = {}
        for name in self.names():
            try:
                found[name] = self.manifest(name)
            except InputError as error:
                found[name] = error
        return found

    def digests(self) -> set[str]:
        return {name.removeprefix("files/") for name in self._depot.names("files")}

    def keep_file(self, digest: str, file: Path) -> None:
        self._depot.put(f"files/{digest}", file)

    def keep_content(self, digest: str, content: bytes) -> None:
        self._write(f"files/{digest}", content)

    def fetch(self, digest: str, file: Path) -> bool:
        """False if it is missing or changed."""
        try:
            self._depot.get(f"files/{digest}", file)
        except FileNotFoundError:
            return False
        return digest_of(file) == digest

    def publish(self, manifest: Manifest) -> None:
        if not manifest.digests() <= self.digests():
            raise InputError(f"Files were deleted from {self} while the backup was being made.")
        self._write(f"backups/{manifest.name}.json", msgspec.json.encode(manifest))

    def tombstones(self) -> set[Tombstone]:
        paths = (name.split("/") for name in self._depot.names("erased"))
        return {Tombstone(*parts[1:]) for parts in paths if len(parts) == 3}

    def add_tombstones(self, stones: Iterable[Tombstone]) -> None:
        for stone in set(stones) - self.tombstones():
            self._write("/".join(("erased", *stone)), b"")

    def nicknames(self) -> dict[str, list[str]]:
        names = self._depot.names("nicknames")
        return {Path(n).name: self._read(n).decode(errors="replace").splitlines() for n in names}

    def add_nicknames(self, person: str, nicknames: Collection[str], now: datetime) -> None:
        if nicknames and self.names():
            self._write(f"nicknames/{name_at(now)}/{person}", "\n".join(nicknames).encode())

    def age_out(self, newest: Manifest, kept_for: timedelta) -> None:
        """Another install's backups are left alone: a new one must not wear away the old one's."""
        catalogue, now = self.catalogue(), newest.made
        ours = [
            each
            for each in catalogue.values()
            if isinstance(each, Manifest) and each.neighbourhoods.keys() & newest.neighbourhoods
        ]
        firsts = {each.made.isocalendar()[:2]: each for each in reversed(ours)}.values()
        spent = [
            each.name
            for each in ours[:-ALWAYS_KEPT]
            if now - each.made
            > (
                kept_for
                if each.reason != "nightly" or each in firsts
                else min(kept_for, ALL_KEPT_FOR)
            )
        ]
        oldest = name_at(now - kept_for)
        spent += (n for n, each in catalogue.items() if isinstance(each, Damaged) and n < oldest)
        for name in spent:
            self._depot.delete(f"backups/{name}.json")
            del catalogue[name]
        for name in self._depot.names("nicknames"):
            if name.split("/")[1] < min(catalogue):
                self._depot.delete(name)
        readable = [each for each in catalogue.values() if isinstance(each, Manifest)]
        if len(readable) == len(catalogue):  # or else we cannot tell what is still needed
            for digest in self.digests().difference(*(each.digests() for each in readable)):
                self._depot.delete(f"files/{digest}")

    def _read(self, name: str) -> bytes:
        with _passing() as file:
            self._depot.get(name, file)
            return file.read_bytes()

    def _write(self, name: str, content: bytes) -> None:
        with _passing() as file:
            file.write_bytes(content)
            self._depot.put(name, file)


@contextmanager
def _passing() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder, "file")
