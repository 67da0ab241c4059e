"""A ZIP file that anyone can check with `sha256sum -c SHA256SUMS`."""

import io
from collections.abc import Mapping
from datetime import datetime
from zipfile import ZipFile, ZipInfo

from core.evidence.vault import sha256_of


def zipped(files: Mapping[str, bytes], made_at: datetime) -> bytes:
    """The same files and time give the same bytes."""
    manifest = "".join(f"{sha256_of(content)}  {name}\n" for name, content in files.items())
    with ZipFile(buffer := io.BytesIO(), "w") as packet:
        for name, content in {**files, "SHA256SUMS": manifest.encode()}.items():
            packet.writestr(ZipInfo(name, made_at.timetuple()[:6]), content)
    return buffer.getvalue()
