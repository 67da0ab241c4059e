"""A PostgreSQL server with a disk of its own, which can fill."""

import errno
import re
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg

from benchmarks.scale.city import database_processes
from tests import postgres
from tests.program import wait_for

LARGEST_FILE = 1_000_000


class Database:
    """PostgreSQL on a small filesystem in memory, which also holds the data folders. Without the
    right to mount one, a limit on the size of the server's files refuses its writes instead."""

    def __init__(self, disk, log):
        self.disk, self._log = disk, log
        self.means = "a full filesystem" if disk.is_mount() else "a limit on file size"
        self.server = postgres.Server(disk)
        self.server.start()
        self.url = self.server.new_database()

    def refused_writes(self):
        return len(re.findall("No space left|File too large", self._log.read_text()))

    def fill_disk(self):
        if not self.disk.is_mount():
            for process in database_processes(self.url):
                limit = ["prlimit", f"--pid={process.pid}", f"--fsize={LARGEST_FILE}"]
                subprocess.run(limit, user=self.disk.stat().st_uid, capture_output=True)
            return
        with (self.disk / "ballast").open("ab", buffering=0) as ballast:
            try:
                while ballast.write(bytes(1 << 20)):
                    pass
            except OSError as error:
                assert error.errno == errno.ENOSPC

    def free_disk(self):
        if self.disk.is_mount():
            (self.disk / "ballast").unlink()
        else:
            self.stop()
        self.revive()

    def stop(self):
        with suppress(subprocess.CalledProcessError):  # a full disk may have stopped it already
            self.server.stop()

    def revive(self):
        def is_up():
            with suppress(psycopg.OperationalError), psycopg.connect(self.url):
                return True
            with suppress(subprocess.CalledProcessError):  # it may be recovering by itself
                self.server.start()

        wait_for(is_up, seconds=120)


@contextmanager
def small_database(megabytes):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        disk, log = folder / "disk", folder / "log"
        folder.chmod(0o711)
        disk.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=700", "tmpfs", disk]
        if subprocess.run(mount, capture_output=True).returncode == 0:
            stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        log.touch()
        log.chmod(0o666)
        (disk / "log").symlink_to(log)
        running = Database(disk, log)
        stack.callback(running.stop)
        yield running
