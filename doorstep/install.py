"""An install's store and engine, as the commands use them."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from adapters.aws.bucket import S3Vault
from adapters.evidence.vaults import FolderVault, MemoryVault, MovedVault
from adapters.store.evidence import SqlVault
from adapters.store.store import SqlStore
from core import ids
from core.effects import Effect, Notice
from core.engine.engine import Engine
from core.errors import InputError
from core.evidence.vault import Vault
from core.neighbourhoods import Neighbourhood
from core.ports import Clock
from doorstep.jobs import jobs
from doorstep.reading.aids import RULES_ONLY, Aids
from doorstep.settings import Settings, data_folder
from doorstep.settings.aws import AwsSettings
from doorstep.settings.private_folder import make_private
from intents.reader import read

SCRATCH = "sqlite://"


def utc_now() -> datetime:
    return datetime.now(UTC)


def evidence_folder() -> Vault:
    return FolderVault(data_folder() / "evidence")


def open_vault(database_url: str) -> Vault:
    """A place that every machine of the install can reach."""
    vault = evidence_folder()
    if not database_url.startswith("sqlite"):
        vault = MovedVault(SqlVault(database_url), earlier=vault)
    bucket = AwsSettings.load().open_bucket()
    return MovedVault(S3Vault(bucket), earlier=vault) if bucket else vault


class Install:
    def __init__(self, database_url: str, clock: Clock = utc_now, aids: Aids = RULES_ONLY) -> None:
        self.clock = clock
        self.aids = aids
        self.jobs = jobs(aids)
        self.vault = MemoryVault() if database_url == SCRATCH else open_vault(database_url)
        self.kinds = [kind for job in self.jobs for kind in job.cases]
        self.store = SqlStore(database_url, self.kinds)
        self.engine = Engine(self.store, self.jobs, read, clock)

    def close(self) -> None:
        self.store.close()

    def neighbourhood(self, name: str | None) -> Neighbourhood:
        """The one with this name or, given none, the only one."""
        names = self.store.neighbourhood_names()
        if not names:
            raise InputError("There is no neighbourhood yet. Create one with `doorstep init`.")
        found = [id for id in names if name is None or names[id].casefold() == name.casefold()]
        if len(found) != 1:
            problem = (
                "There are several neighbourhoods"
                if found
                else f"No neighbourhood is called {name!r}"
            )
            raise InputError(
                f"{problem}. Pick one with --neighbourhood: {', '.join(sorted(names.values()))}."
            )
        return self.store.neighbourhood(found[0])

    async def neighbourhood_by_id(self, id: str) -> Neighbourhood:
        return await self.store.run(lambda: self.store.neighbourhood(id))

    def apply(self, neighbourhood: Neighbourhood, effects: Iterable[Effect]) -> None:
        """Commit effects from a command. A running `serve` sends any messages that follow."""
        fault_before = self.engine.last_fault
        self.engine.take([Notice(f"command:{ids.new_secret()}", neighbourhood.id, list(effects))])
        if self.engine.last_fault is not fault_before:
            raise InputError("Nothing was changed, because of the fault in Doorstep shown above.")


@contextmanager
def open_install(aids: Aids = RULES_ONLY) -> Iterator[Install]:
    """The install that the environment names."""
    make_private()
    with closing(Install(Settings.load().database(), aids=aids)) as install:
        yield install
