import pytest


@pytest.fixture(autouse=True)
def sqlite_shortcuts():
    """None here: the store is tested as it really runs."""
