"""A real PostgreSQL server on loopback, for the length of a test run."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from adapters.store.tables import metadata
from tests.program import free_port

DISCONNECT_THE_OTHERS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
"""


def programs():
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = installed[-1] if installed else shutil.which("initdb")
    assert initdb, "PostgreSQL is not installed; `make test` fetches it"
    return Path(initdb).resolve().parent


class Server:
    def __init__(self, folder, durable=True):
        self._durable = durable
        self._spare, self._given_out, self._taken_back = [], [], []
        self._folder = folder
        self._port = free_port()
        self._numbers = count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run(
            "initdb", "-U", "doorstep", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        )

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        options += "" if self._durable else " -c fsync=off"
        self._run("pg_ctl", "start", "-w", "-o", options, "-l", f"{self._folder}/log")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def new_database(self):
        """One with no tables in it."""
        if self._taken_back:
            with psycopg.connect(url := self._taken_back.pop(), autocommit=True) as db:
                db.execute(DISCONNECT_THE_OTHERS)
                db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        else:
            url = self._create_database()
        self._given_out.append(url)
        return url

    def take_back_databases(self):
        """To be used again: each is 300 files, and deleting dozens of them takes ten seconds."""
        self._taken_back += self._given_out
        self._given_out = []

    def _create_database(self):
        name, address = (
            f"test{next(self._numbers)}",
            f"postgresql://doorstep@127.0.0.1:{self._port}",
        )
        with psycopg.connect(f"{address}/postgres", autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    @contextmanager
    def borrowed_database(self):
        """An empty one. Emptying a used one is many times quicker than making another."""
        url = self._spare.pop() if self._spare else self._create_database()
        yield url
        with psycopg.connect(url) as db:
            db.execute(";".join(f"DELETE FROM {table}" for table in metadata.tables))
        self._spare.append(url)

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, capture_output=True)


@contextmanager
def server(durable=True):
    with tempfile.TemporaryDirectory() as folder:
        running = Server(folder, durable)
        running.start()
        try:
            yield running
        finally:
            running.stop()
