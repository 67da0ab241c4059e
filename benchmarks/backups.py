"""Backup, restore, the move, erasure and retention: python -m benchmarks.backups [--cases N]

The commands run as processes. The ledger is a real chain, so the move's check is a real one.
"""

import argparse
import asyncio
import os
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import psutil
from msgspec.structs import astuple, replace

from benchmarks.setting_up import forget_any_install
from core import ledger
from core.membership.forgetting import Erase, forget
from doorstep.errands.people import Eraser
from doorstep.install import open_install, utc_now
from doorstep.settings.backups import BackupSettings
from doorstep.upkeep.backups import tidy
from tests import postgres
from tests.program import COMMAND, ROOT
from tests.street import Street

PEOPLE = 300
COPIED = {
    "cases": {"id": "? || id"},
    "case_tags": {"case_id": "? || case_id"},
    "outbox": {"id": "NULL", "case_id": "? || case_id"},
    "seen": {"key": "key || ?"},
}


def fill(file, cases, history):
    """Each of 300 people kept a promise a year ago, and the rest are copies of those."""
    people = [{"name": f"Resident{n:03}"} for n in range(PEOPLE)]
    then = utc_now() - timedelta(days=365)
    with Street(people, now=f"{then:%Y-%m-%d}T09:00", database=f"sqlite:///{file}") as street:
        for n, person in enumerate(people):
            said = street[person["name"]].says(f"I'll pay bill number {n} tomorrow at 11")
            said.receives("Noted").tap("done").receives("Done")
        street.at(f"{then + timedelta(days=60):%Y-%m-%d}T09:00")
    with closing(sqlite3.connect(file)) as db, db:
        db.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-1000000")
        entries = [ledger.Entry(*row) for row in db.execute("SELECT * FROM ledger ORDER BY seq")]
        last, copies = entries[-1], [f"1{n:05}" for n in range(1, round(cases / PEOPLE))]
        recorded = copies[: round(len(copies) * history)]
        # Messages are kept for 45 days of the year.
        chosen = {"outbox": recorded[: len(recorded) // 8], "seen": recorded}
        for table, changed in COPIED.items():
            db.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
            names = (column[1] for column in db.execute(f"PRAGMA table_info({table})"))
            values = ", ".join(changed.get(name, name) for name in names)
            insert = f"INSERT INTO {table} SELECT {values} FROM first_{table}"
            db.executemany(insert, zip(chosen.get(table, copies)))
        for copy in recorded:
            for entry in (each for each in entries if each.case_id):
                entry = replace(entry, seq=last.seq + 1, case_id=copy + entry.case_id)
                last = replace(entry, hash=ledger.link(last.hash, entry))
                db.execute(f"INSERT INTO ledger VALUES ({', '.join('?' * 11)})", astuple(last))
        db.execute("UPDATE neighbourhoods SET ledger_seq=?, ledger_hash=?", (last.seq, last.hash))
    return last.seq


def command(title, *arguments):
    started, memory, cpu = time.monotonic(), 0, 0
    process = psutil.Popen([*COMMAND, *arguments], cwd=ROOT, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            memory, cpu = max(memory, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.02)
    assert process.returncode == 0, title
    took = time.monotonic() - started
    print(f"{title}: {took:.1f} s, {cpu:.1f} s of its own CPU, {memory / 1e6:.0f} MB", flush=True)


async def beside_alarms(title, install, work):
    """How long other work on the store can be kept waiting."""
    task, longest, started = asyncio.ensure_future(work), 0, time.monotonic()
    while not task.done():
        before = time.monotonic()
        await asyncio.sleep(0.005)
        await install.store.run(install.store.next_timer)
        longest = max(longest, time.monotonic() - before - 0.005)
    task.result()
    took = time.monotonic() - started
    print(f"{title}: {took:.1f} s; longest wait beside it {longest * 1000:,.0f} ms", flush=True)


async def back_up(name):
    with open_install() as install:
        backing_up = asyncio.to_thread(command, f"Backup of {name}", "backup", "make")
        await beside_alarms("  the same", install, backing_up)


async def upkeep(name):
    with open_install() as install:
        here = install.neighbourhood(None)
        person = next(iter(here.people.values()))
        install.apply(here, forget(here, person))
        erasing = Eraser({}, install).run(Erase(neighbourhood=here.id, person=person))
        await beside_alarms(f"Erasing one of {PEOPLE} on {name}", install, erasing)
        await beside_alarms(f"Tidying on {name}", install, tidy(install, BackupSettings()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--history", type=float, default=1, help="the share with ledger entries")
    cases, history = vars(parser.parse_args()).values()
    forget_any_install()
    with tempfile.TemporaryDirectory() as folder, postgres.server() as server:
        os.environ["DOORSTEP_HOME"], file = folder, Path(folder, "doorstep.db")
        entries = fill(file, cases, history)
        print(f"{cases:,} cases, {entries:,} entries, {file.stat().st_size / 1e6:,.0f} MB")
        asyncio.run(back_up("SQLite"))
        (packed,) = Path(folder).glob("backups/files/*")
        print(f"A backup takes {packed.stat().st_size / 1e6:,.0f} MB")
        restoring = "restore", "--yes", "--from", f"{folder}/backups"
        with patch.dict(os.environ, DOORSTEP_HOME=f"{folder}/new"):
            command("Restore to SQLite", *restoring)
        on_postgres = {"DOORSTEP_DATABASE_URL": server.new_database()}
        with patch.dict(os.environ, on_postgres):
            command("Move", "move-to-postgres")
        asyncio.run(upkeep("SQLite"))
        with patch.dict(os.environ, on_postgres, DOORSTEP_HOME=f"{folder}/new"):
            asyncio.run(back_up("PostgreSQL"))
            asyncio.run(upkeep("PostgreSQL"))
            os.environ["DOORSTEP_DATABASE_URL"] = server.new_database()
            command("Restore to PostgreSQL, repeating one erasure", *restoring)
            command("Verify", "verify")


if __name__ == "__main__":
    main()
