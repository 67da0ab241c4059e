import gc
import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from adapters.store import database
from tests import postgres, shortcuts
from tests.street import Street

# Before boto3 loads: tests must never look for real credentials.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--stories-on-postgresql", action="store_true", help="run only the stories, on PostgreSQL"
    )


def pytest_collection_finish():
    """Every library is loaded by now, and each full collection would go through them all."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 50)


def pytest_collection_modifyitems(config, items):
    # Those at the top are among the longest, and a worker that began one last would finish alone.
    items.sort(key=lambda item: item.nodeid.split("::")[0].count("/") > 1)
    if config.getoption("--stories-on-postgresql"):
        items[:] = [
            item
            for item in items
            if "street_of" in item.fixturenames or item.nodeid.startswith("tests/core/")
        ]


@pytest.fixture(autouse=True)
def sqlite_shortcuts(monkeypatch):
    monkeypatch.setattr(database, "connect", shortcuts.connect)
    monkeypatch.setattr(database, "migrate", shortcuts.migrate)


@pytest.fixture(autouse=True)
def story_database(request, monkeypatch):
    if request.config.getoption("--stories-on-postgresql"):
        server = request.getfixturevalue("postgres_server")
        monkeypatch.setattr(Street, "scratch", staticmethod(server.borrowed_database))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a data folder of its own, and none of the developer's settings."""
    for name in [name for name in os.environ if name.startswith("DOORSTEP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DOORSTEP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def running_postgres():
    with postgres.server(durable=False) as server:
        yield server


@pytest.fixture
def postgres_server(running_postgres):
    running_postgres.take_back_databases()
    return running_postgres


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'doorstep.db'}"
    return request.getfixturevalue("postgres_server").new_database()


@pytest.fixture
def street_of():
    """Makes a street from roster rows. A message that the test did not expect fails it."""
    with ExitStack() as stack:
        yield lambda *people, **options: stack.enter_context(Street(people, **options))


@pytest.fixture
def street(street_of):
    return street_of({"name": "Asha"}, {"name": "Ravi"}, {"name": "Meena"})
