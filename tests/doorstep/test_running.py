"""From an empty folder to a working bot, by the command line alone."""

import json
import sqlite3
import stat
import urllib.request
from contextlib import closing

import pytest

from tests.program import doorstep, doorstep_process, free_port, serving, wait_for
from tests.stand_ins.telegram import GROUP, Telegram


@pytest.fixture
def green_park():
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")


def test_a_first_promise_from_init_to_verify(home):
    doorstep_process("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    with Telegram() as telegram, serving(**telegram.environment) as process:
        invitation = json.loads(doorstep("invite", "Asha", "--json", **telegram.environment))
        assert f"https://t.me/doorstep_bot?start={invitation['code']}" in str(invitation)
        telegram.says(1001, f"/start {invitation['code']}")
        telegram.says(1001, "I'll pay the water bill tomorrow at 11", GROUP)
        wait_for(lambda: len(telegram.sent) == 2)
        with urllib.request.urlopen(f"{process.url}/healthz") as health:
            assert health.status == 200
        assert "already running" in doorstep_process("serve", "--port", "0", succeeds=False)
        assert "✓ Telegram accepts" in doorstep_process("doctor", **telegram.environment)
        telegram.privacy_mode = True
        assert "Privacy mode hides Tower A" in doorstep(
            "doctor", succeeds=False, **telegram.environment
        )
    assert process.returncode == 0

    (case,) = json.loads(doorstep("cases", "--json"))
    assert (case["state"], case["waiting_for"], case["due"][10:]) == (
        "open",
        ["Asha"],
        "T11:00:00+05:30",
    )
    assert "pay the water bill" in doorstep("cases")
    assert not any(
        stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (home, home / "doorstep.db")
    )

    assert "intact" in doorstep("verify")
    with closing(sqlite3.connect(home / "doorstep.db")) as db, db:
        db.execute("DELETE FROM ledger WHERE seq = (SELECT max(seq) FROM ledger)")
    assert "should end at entry" in doorstep("verify", succeeds=False)


def test_several_neighbourhoods_must_be_told_apart(green_park):
    assert "already" in doorstep("init", "--name", "green park", "--zone", "UTC", succeeds=False)
    doorstep("init", "--name", "Oak Street", "--zone", "america/new_york")
    assert "Green Park, Oak Street" in doorstep("cases", succeeds=False)
    assert doorstep("cases", "--json", "--neighbourhood", "oak street") == "[]\n"
    assert doorstep("--neighbourhood", "Oak Street", "cases", "--json") == "[]\n"


def test_a_misspelt_zone_is_named():
    assert "Asia/Kolkata" in doorstep(
        "init", "--name", "A", "--zone", "Asia/Kolkatta", succeeds=False
    )


def test_a_damaged_database_is_reported_without_a_traceback(green_park, home):
    (home / "doorstep.db").write_bytes(b"not a database" * 1000)
    assert "cannot be used" in doorstep_process("verify", succeeds=False)
    assert "cannot open its data" in doorstep("doctor", succeeds=False)


def test_the_doctor_names_each_fault_and_its_cure():
    assert "doorstep init" in (report := doorstep("doctor", succeeds=False))
    assert "No channel is set up" in report
    with Telegram() as telegram:
        wrong_token = telegram.environment | {"DOORSTEP_TELEGRAM_TOKEN": "1:secret-part"}
        report = doorstep("doctor", succeeds=False, **wrong_token)
        assert "does not accept the bot's token" in report
        assert "secret-part" not in report
    nowhere = wrong_token | {"DOORSTEP_TELEGRAM_API_URL": f"http://127.0.0.1:{free_port()}"}
    assert "cannot be reached" in doorstep("doctor", succeeds=False, **nowhere)
