"""Files, kept under the SHA-256 of their content."""

import hashlib
from typing import Protocol

from msgspec import Struct

from core import ids
from core.messages import Attachment

KEPT_FILE = "evidence"
"""The kind of attachment that is a file in the vault."""


class Vault(Protocol):
    """Its calls block. Each person has a shelf, so forgetting one touches nobody else's files."""

    def put(self, shelf: str, sha256: str, content: bytes) -> None: ...

    def get(self, shelf: str, sha256: str) -> bytes | None: ...

    def delete(self, shelf: str, sha256: str) -> None: ...

    def clear(self, shelf: str) -> None: ...


def shelf_of(person: str) -> str:
    return ids.keyed_id("shelf", person)


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Kept(Struct, frozen=True):
    shelf: str
    sha256: str
    name: str
    media_type: str

    def attachment(self) -> Attachment:
        return Attachment(KEPT_FILE, self)


def keep(vault: Vault, owner: str, name: str, media_type: str, content: bytes) -> Kept:
    kept = Kept(shelf_of(owner), sha256_of(content), name, media_type)
    vault.put(kept.shelf, kept.sha256, content)
    return kept


def unchanged(vault: Vault, kept: Kept) -> bytes | None:
    """None if the file is gone, or if any byte of it differs."""
    content = vault.get(kept.shelf, kept.sha256)
    return content if content is not None and sha256_of(content) == kept.sha256 else None
