"""An install of many neighbourhoods, and the `doorstep serve` processes that share it."""

import http.client
import os
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from email.utils import parsedate_to_datetime
from itertools import count
from pathlib import Path

import psutil
import psycopg

from core import ids
from core.effects import Notice, Save
from core.people import Address, Person
from doorstep.install import Install
from doorstep.neighbourhood import founding
from tests.program import COMMAND, ROOT, free_port, wait_for
from tests.service import PUBLIC_URL

NO_QUIET_HOURS = {"start": "00:00:00", "end": "00:00:00"}


def resident(user, **fields):
    """Someone on Telegram, as that user."""
    fields = {"name": f"Resident{user}", **fields}
    return Person(id=ids.keyed_id(str(user)), linked=(Address("telegram", str(user)),), **fields)


def cpu_seconds(processes):
    """Children that have ended count too."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def database_processes(url):
    with psycopg.connect(url) as db:
        ours = psutil.Process(db.info.backend_pid)
        server = ours.parent()
        return [server, *(child for child in server.children() if child != ours)]


class Machine:
    """One process, with a data folder and a port that it keeps when it is started again."""

    def __init__(self, command, home, log, environment):
        home.mkdir(mode=0o700)
        self.port, self.log = free_port(), log
        self._command = command
        self._environment = environment | {"DOORSTEP_HOME": str(home)}
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                [*self._command, "serve", "--port", str(self.port)],
                cwd=ROOT,
                env=self._environment,
                stdout=log,
                stderr=log,
            )
        self._was_killed = False

    def has_crashed(self):
        """Not by its exit code, which reads as 0 if another thread has just collected it."""
        return not self._was_killed and self.process.poll() is not None

    def is_ready(self):
        assert not self.has_crashed(), self.log.read_text()[-3000:]
        return self.clock()

    def kill(self):
        self._was_killed = True
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()

    def clock(self):
        """The time that it gives in an answer, or None if it does not answer."""
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=5)) as link:
                link.request("GET", "/healthz")
                return parsedate_to_datetime(link.getresponse().headers["Date"]).timestamp()
        except OSError:
            return None


class City:
    def __init__(self, folder, database_url):
        self.folder = folder
        self.database_url = database_url or f"sqlite:///{folder}/doorstep.db"
        self.environment = {
            **{name: value for name, value in os.environ.items() if "DOORSTEP_" not in name},
            "DOORSTEP_HOME": str(folder),
            "DOORSTEP_DATABASE_URL": self.database_url,
            "DOORSTEP_PUBLIC_URL": PUBLIC_URL,
        }
        self._numbers = count(1)

    def install(self):
        return closing(Install(self.database_url))

    def found(self, rosters, zone="Asia/Kolkata"):
        """A neighbourhood for each name, holding those members."""
        with self.install() as install:
            notices = []
            for name, members in rosters.items():
                here = founding.found(name, zone, install.clock())
                here.settings["general"]["quiet"] = NO_QUIET_HOURS
                install.store.add_neighbourhood(here)
                notices.append(Notice(f"founding:{here.id}", here.id, list(map(Save, members))))
            install.engine.take(notices)
            assert install.engine.last_fault is None

    @contextmanager
    def machines(self, *environments, disk=None, command=COMMAND):
        """One for each environment. Their data folders may be on another disk than their logs."""
        with ExitStack() as stack:
            machines = []
            for environment in environments:
                name = f"machine{next(self._numbers)}"
                home, log = (disk or self.folder) / name, self.folder / f"{name}.log"
                machines.append(Machine(command, home, log, self.environment | environment))
                stack.callback(machines[-1].kill)
            wait_for(lambda: all(machine.is_ready() for machine in machines), seconds=300)
            yield machines

    def command(self, *arguments):
        return subprocess.run(
            [*COMMAND, *arguments], cwd=ROOT, env=self.environment, capture_output=True, text=True
        )


@contextmanager
def new_city(database_url=None):
    """On SQLite, unless it is given a database."""
    with tempfile.TemporaryDirectory() as folder:
        yield City(Path(folder), database_url)
