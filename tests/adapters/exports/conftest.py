import io

import pytest

from adapters.exports.files import open_export


@pytest.fixture(scope="session")
def read():
    """The messages in an export, given as text or as bytes."""

    def read(content, **options):
        content = content.encode() if isinstance(content, str) else content
        with open_export(io.BytesIO(content), **options) as export:
            return list(export.messages)

    return read
