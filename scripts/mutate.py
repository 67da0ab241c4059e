"""Breaks the rules in small ways with mutmut, and shows each break that no story notices.

    python scripts/mutate.py                     # every set
    python scripts/mutate.py ladder              # one set
    python scripts/mutate.py ladder '*x_climb*'  # its mutants that match

This file is also the pytest plugin of those runs.
"""

import os
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import pytest
from mutmut.__main__ import cli
from mutmut.configuration import config
from mutmut.mutation.data import SourceFileMutationData
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.mutation.file_mutation import NEVER_MUTATE_FUNCTION_CALLS
from mutmut.stats import status_by_exit_code

# Each set has its mutants, as patterns within core/, and its stories, within tests/core/.
RULES = {
    "questions": (
        ["questions.*", "engine.taps.*", "engine.asking.*", "engine.clerk.*decide*"],
        ["engine", "checkins/test_help.py", "membership/test_claims.py"],
    ),
    "repairs": (["repairs.approval.*", "repairs.closing.*"], ["repairs"]),
    "ladder": (["checkins.ladder.*", "checkins.alarms.*", "checkins.endings.*"], ["checkins"]),
    "claims": (
        ["membership.claims.*"],
        ["membership/test_claims.py"],
    ),
    "codes": (["checkins.codes.*"], ["checkins/test_codes.py", "checkins/test_visits.py"]),
    "meetings": (
        ["introductions.meeting_rules.*", "introductions.meeting_steps.*"],
        ["introductions/test_meetings.py", "introductions/test_guests.py"],
    ),
    "cards": (
        ["introductions.profile_rules.*"],
        ["introductions/test_consent.py", "introductions/test_notes.py"],
    ),
    "promises": (["promises.closing.*"], ["promises", "evidence/test_proof.py"]),
}
SLOW_STORIES = (
    "any_order",
    "a_season",
    "turns_are_fair",
    "test_windows",
    "test_with_a_model",
    "whatever_is_pressed",
)
KILLERS = Path("killers.txt")


@pytest.fixture(autouse=True)
def blank_work_orders(monkeypatch):
    """A PDF takes longer to make than the rest of its story."""
    if "tests.core.repairs.tower" in sys.modules:
        monkeypatch.setattr("adapters.documents.form.form", lambda *parts: b"%PDF")


@cache
def scratch_database():
    """One engine keeps its compiled SQL, and a copy of the empty tables saves migrating."""
    from adapters.store import database

    engine = database.connect("sqlite://")
    database.migrate(engine)
    with engine.connect() as db:
        return engine, db.connection.serialize()


@pytest.fixture(autouse=True)
def quick_scratch_database(monkeypatch):
    from adapters.store import database

    (engine, empty), connect, migrate = scratch_database(), database.connect, database.migrate
    engine.dispose()
    with engine.connect() as db:
        db.connection.deserialize(empty)
    spare = {"sqlite://": engine}  # a second street in one story gets a database of its own
    monkeypatch.setattr(database, "connect", lambda url: spare.pop(url, None) or connect(url))
    monkeypatch.setattr(database, "migrate", lambda each: each is engine or migrate(each))


def pytest_collection_modifyitems(items):
    """The story that caught the last mutant is the likeliest to catch its neighbour."""
    killers = KILLERS.read_text().splitlines() if KILLERS.exists() else []
    latest = {story: n for n, story in enumerate(killers)}
    quick = (item for item in items if not any(slow in item.nodeid for slow in SLOW_STORIES))
    items[:] = sorted(quick, key=lambda item: (-latest.get(item.nodeid, -1), item.nodeid))


def pytest_runtest_logreport(report):
    if report.failed:
        with KILLERS.open("a") as killers:
            print(report.nodeid, file=killers)


def mutate(name, only):
    patterns, stories = RULES[name]
    patterns = [f"core.{each}" for each in patterns]
    files = [each.rpartition(".")[0].replace(".", "/") + ".py" for each in patterns]
    settings = config()
    settings.mutants_dir /= name
    settings.only_mutate = files
    settings.type_check_command = [sys.executable, "-m", *settings.type_check_command, *files]
    settings.pytest_add_cli_args_test_selection = [f"tests/core/{each}" for each in stories]
    NEVER_MUTATE_FUNCTION_CALLS.update({"phrase", "Phrase"})  # wording is no rule
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    cli(["run", "--max-children", "1", *(only or patterns)], standalone_mode=False)
    for file, pattern in zip(files, patterns, strict=True):
        report(Path(file), pattern)


def report(file, pattern):
    results = SourceFileMutationData(path=file)
    results.load()
    fates = {
        mutant: status_by_exit_code[code]
        for mutant, code in results.exit_code_by_key.items()
        if fnmatch(mutant, pattern)
    }
    for mutant, fate in fates.items():
        if fate in ("survived", "no tests"):
            diff = get_diff_for_mutant(mutant, path=file).splitlines()[2:]
            print(mutant, *(line for line in diff if line.startswith(("-", "+"))), sep="\n")
    print(f"{file}: {len(fates)} mutants, {dict(Counter(fates.values()))}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            for name in RULES:  # mutmut runs once in a process
                subprocess.run([sys.executable, __file__, name], check=True)
        case [name, *only] if name in RULES:
            mutate(name, only)
        case _:
            sys.exit(f"The sets of rules are: {', '.join(RULES)}.")
