"""Identical processes on one PostgreSQL database."""

import json
from collections import Counter

from tests.program import doorstep, serving, wait_for
from tests.stand_ins.telegram import Telegram


def test_one_process_sends_and_another_takes_over(postgres_server, tmp_path, monkeypatch):
    monkeypatch.setenv("DOORSTEP_DATABASE_URL", postgres_server.new_database())
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    code = json.loads(doorstep("invite", "Asha", "--json"))["code"]

    def promise(numbers):
        for number in numbers:
            telegram.says(1001, f"I'll deliver parcel {number} in 3 days")
        wait_for(lambda: f"parcel {numbers[-1]}," in "".join(m["text"] for m in telegram.sent))
        wait_for(lambda: not telegram.waiting)

    def noted(numbers):
        said = Counter(sent["text"].split(",")[0] for sent in telegram.sent)
        return [said[f"Noted: deliver parcel {number}"] for number in numbers]

    with Telegram() as telegram, serving(**telegram.environment) as first:
        telegram.says(1001, f"/start {code}")
        wait_for(lambda: telegram.sent)
        with serving(**telegram.environment, DOORSTEP_HOME=str(tmp_path / "other")) as second:
            promise(range(20))
            assert noted(range(20)) == [1] * 20

            first.kill()
            promise(range(20, 40))
            postgres_server.stop()
            postgres_server.start()
            promise(range(40, 60))
            assert second.poll() is None
            assert all(noted(range(60)))
    assert len(json.loads(doorstep("cases", "--json"))) == 60
    assert "intact" in doorstep("verify")
