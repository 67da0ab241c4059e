import json
import os
import subprocess
from contextlib import suppress

import pytest

from tests.program import COMMAND, ROOT, doorstep

CHAT = """\
25/02/2027, 08:12 - Ravi added Asha
25/02/2027, 08:13 - Ravi\x1b[2J: I'll fix the gate tomorrow
26/02/2027, 09:01 - Asha: I'll pay the water bill on Tuesday
27/02/2027, 21:40 - Asha: <Media omitted>
"""
WHEN = ("--zone", "Asia/Kolkata", "--now", "2027-03-01T15:00")


@pytest.fixture
def export(tmp_path):
    (tmp_path / "chat.txt").write_text(CHAT)
    return tmp_path / "chat.txt"


def test_json(export):
    summary = json.loads(doorstep("scan", export, "--json", *WHEN))
    gate, bill = summary.pop("items")
    assert summary == {"messages": 3, "first": "2027-02-25T08:13:00", "last": "2027-02-27T21:40:00"}
    assert gate["overdue"]
    assert bill == {
        "kind": "promise",
        "who": "Asha",
        "at": "2027-02-26T09:01:00",
        "text": "I'll pay the water bill on Tuesday",
        "title": "pay the water bill",
        "due": "2027-03-02T18:00:00+05:30",
        "repeat": None,
        "state": "open",
        "overdue": False,
        "asked": None,
    }


def test_what_is_overdue_comes_first_and_names_cannot_drive_the_terminal(export):
    overdue, to_do = doorstep("scan", export, *WHEN).split("Still to do (1)")
    assert "Overdue (1)" in overdue and "fix the gate" in overdue and "\x1b" not in overdue
    assert "pay the water bill" in to_do


def test_dates_that_cannot_be_settled_ask_for_the_option(export):
    export.write_text("01/03/27, 09:00 - Asha: hello")
    assert "--dates" in doorstep("scan", export, succeeds=False)
    assert "3 Jan 2027" in doorstep("scan", export, "--dates", "mdy")


def test_a_missing_file(tmp_path):
    assert "does not exist" in doorstep("scan", tmp_path / "gone.txt", succeeds=False)


def test_a_long_file_shows_progress_only_on_a_terminal(export):
    export.write_text("25/02/2027, 08:13 - Ravi: hello\n" * 1000)
    command = [*COMMAND, "scan", export, "--json"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).stderr == b""

    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=terminal
    ) as scan:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)
        assert json.load(scan.stdout)["messages"] == 1000
    assert b"Reading the chat" in shown
