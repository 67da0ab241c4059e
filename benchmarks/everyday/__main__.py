"""Every command and chat action, in a society of 300 homes and in one of 3,000.

    python -m benchmarks.everyday [chat] [commands] [--share 0.1] [--keep FOLDER]

The figures are CPU time. Chat goes through the real engine, SQLite and outbox to pretend phones.
"""

import asyncio
import gc
import os
import shutil
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

from benchmarks.everyday.chat import time_actions
from benchmarks.everyday.commands import time_commands
from benchmarks.everyday.society import USUAL_HOMES, ZONE, Society
from benchmarks.setting_up import command_line, forget_any_install
from benchmarks.table import MISSED, duration, print_markdown
from doorstep.rehearsal.stage import Stage

DAYS = 60
"""Of history. A smaller `--share` shortens it."""
LONGEST_HOLD = 0.1
"""Seconds. An alarm waits behind whatever holds the event loop."""


def stage_in(home, now):
    os.environ["DOORSTEP_HOME"] = str(home)
    return closing(Stage(ZONE, now, "Palms", f"sqlite:///{home}/doorstep.db"))


async def build(home, homes, days, until):
    home.mkdir(parents=True)
    no_files = patch("doorstep.documents.make", return_value=None)  # slow, and never stored
    with stage_in(home, until - timedelta(days=days)) as stage, no_files:
        society = Society(stage, homes)
        await society.found()
        for day in range(days):
            await society.live_a_day(day)
        kinds = {case["kind"] for case in stage.cases()}
        assert kinds >= {"promise", "checkin", "repair", "delivery", "introduction"}, kinds


async def chat(home, homes, now):
    with stage_in(home, now) as stage:
        return await time_actions(Society(stage, homes))


def on_copies(built, measure):
    """The first pass is thrown away, since it loads the libraries."""
    passes = []
    for homes in (min(built), *built):
        with tempfile.TemporaryDirectory() as scratch:
            home = shutil.copytree(built[homes], Path(scratch, "home"))
            gc.collect()
            gc.freeze()  # as `serve` does, once it has loaded
            passes.append(measure(home, homes))
    _, usual, large = passes
    return [(title, usual[title], large[title]) for title in usual]


def grown(title, usual, large):
    return title, duration(usual), duration(large), f"{large / usual:.1f}×"


def main():
    parser = command_line(__doc__, ("chat", "commands"))
    parser.add_argument("--keep", type=Path, help="where the societies are kept for the next run")
    options = parser.parse_args()
    forget_any_install()
    days = max(1, round(DAYS * options.share))
    dawn = datetime.now(ZoneInfo(ZONE)).replace(hour=7, minute=0, second=0, microsecond=0)
    sizes = (USUAL_HOMES, USUAL_HOMES * 10)
    headings = (*(f"{homes:,} homes" for homes in sizes), "Growth")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        built = {homes: folder / f"{dawn:%F}-{homes}-{days}" for homes in sizes}
        for homes, home in built.items():
            if not home.exists():
                asyncio.run(build(home, homes, days, dawn))
        if "chat" in options.parts:
            timed = on_copies(built, lambda home, homes: asyncio.run(chat(home, homes, dawn)))
            print_markdown(
                ("In a chat", *headings, "Longest hold", f"At most {duration(LONGEST_HOLD)}"),
                (
                    (*grown(title, usual, large), duration(held), MISSED * (held > LONGEST_HOLD))
                    for title, (usual, _), (large, held) in timed
                ),
            )
        if "commands" in options.parts:
            timed = on_copies(built, time_commands)
            print_markdown(("Command, after start-up", *headings), (grown(*each) for each in timed))


if __name__ == "__main__":
    main()
