import base64
import json
from datetime import timedelta

import pytest

from core.errors import InputError
from doorstep.channels import sensors
from doorstep.settings.sensors import SensorSettings
from tests.program import doorstep
from tests.sensors import exercising, squatting
from tests.service import eventually

OPEN, SENSED = [("promise", "open", None)], [("promise", "done", "sensed")]


def signal(flat, event="on", id="1", minutes=0, **more):
    at = flat.service.now() + timedelta(minutes=minutes)
    return {"id": id, "at": at.isoformat(), "event": event, **more}


async def test_a_signed_signal_closes_the_promise_and_its_secret_is_stored_nowhere(
    flat_with, home, caplog
):
    flat = await flat_with()
    secret = await flat.pairs("webhook", "proof")
    others = await flat.pairs("webhook", "proof", "a2", "other")
    await flat.names_proof()
    assert (await flat.posts("webhook/a1", others, signal(flat))).status_code == 401
    assert (
        await flat.service.http.post("/sensors/webhook/a1", json=signal(flat))
    ).status_code == 401
    assert flat.states() == OPEN
    assert (await flat.posts("webhook/a1", secret, signal(flat))).status_code == 200
    assert flat.states() == SENSED
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    assert secret.encode() not in stored + caplog.text.encode()


async def test_bad_signals_are_refused_with_the_cause(flat_with):
    flat = await flat_with()
    secret = await flat.pairs("webhook", "proof")
    await flat.names_proof()
    for body, cause in [
        (signal(flat, minutes=-61), "last 60 minutes"),
        (signal(flat, minutes=3), "last 60 minutes"),
        (signal(flat, at="0001-01-01T00:00:00+05:30"), "last 60 minutes"),
        (signal(flat, at="2027-03-01T09:00:00"), "timezone"),
        (signal(flat, "opened"), "$.event"),
        (signal(flat, "poses"), "go together"),
        (signal(flat, "poses", poses=[[[0, 0, 1]]]), "17"),
        (signal(flat, file={"is": "frigate", "media_type": "video/mp4", "path": "/x"}), "$.file"),
        (b'{"id": "\xff"}', "not a signal"),
        (b"[" * 100_000, "not a signal"),
    ]:
        answer = await flat.posts("webhook/a1", secret, body)
        assert (answer.status_code, cause in answer.text) == (400, True), answer.text
    assert (await flat.posts("webhook/a1", secret, b" " * 2**21)).status_code == 413
    await flat.says("remove sensor device", "not connected")
    assert (await flat.posts("webhook/a1", secret, signal(flat))).status_code == 403
    assert flat.states() == OPEN


async def test_a_repeated_signal_counts_once(flat_with):
    flat = await flat_with()
    secret = await flat.pairs("webhook", "proof")
    await flat.says("I'll do 5 squats tomorrow", "Noted")
    for id in "112":
        await flat.posts(
            "webhook/a1", secret, signal(flat, "poses", id, poses=exercising(squatting, 2))
        )
    await flat.receives("2 of 5")
    await flat.receives("4 of 5")
    assert flat.states() == OPEN


async def test_a_picture_can_come_with_the_signal(flat_with, home):
    flat = await flat_with()
    secret = await flat.pairs("webhook", "porch")
    file = {"media_type": "image/jpeg", "content": base64.b64encode(b"a box").decode()}
    await flat.posts("webhook/a1", secret, signal(flat, "parcel", file=file))
    await flat.receives("saw a parcel")
    await eventually(lambda: list(home.glob("evidence/*/" + "?" * 64)))
    assert [each.read_bytes() for each in home.glob("evidence/*/*")] == [b"a box"]


async def test_home_assistant_needs_its_token_and_a_real_change(flat_with):
    flat = await flat_with()
    secret = await flat.pairs("home-assistant", "proof")
    await flat.names_proof()

    async def changes(before, to, token=secret):
        body = {"at": flat.service.now().isoformat(), "from": before, "to": to}
        headers = {"Authorization": f"Bearer {token}"}
        answer = await flat.service.http.post(
            "/sensors/home-assistant/a1", json=body, headers=headers
        )
        return answer.status_code, flat.states()

    assert await changes("off", "on", "guess") == (401, OPEN)
    for before, to in [
        ("off", "unavailable"),
        ("unavailable", "on"),
        ("on", "on"),
        ("off", 21.5),
    ]:
        assert await changes(before, to) == (200, OPEN)
    assert await changes("off", "on") == (200, SENSED)


async def test_a_bell_in_home_assistant_counts_when_pressed_and_not_when_restored(flat_with):
    flat = await flat_with()
    secret = await flat.pairs("home-assistant", "proof")
    await flat.names_proof()
    now = flat.service.now()
    for pressed, states in ((now - timedelta(hours=5), OPEN), (now, SENSED)):
        body = {"at": now.isoformat(), "from": "unknown", "to": pressed.isoformat()}
        await flat.service.http.post(
            "/sensors/home-assistant/a1", json=body, headers={"Authorization": f"Bearer {secret}"}
        )
        assert flat.states() == states


async def test_a_machine_with_another_key_says_so(flat_with, home):
    flat = await flat_with()
    secret = await flat.pairs("webhook", "proof")
    (key := home / "sensors.key").rename(home / "elsewhere")
    answer = await flat.posts("webhook/a1", secret, signal(flat))
    assert (answer.status_code, "DOORSTEP_SENSOR_KEY" in answer.text) == (503, True)
    assert [each.level for each in await sensors.check(flat.service.install)] == ["problem"]
    assert "lacks the key" in doorstep("sensors", "add", "gate", "--owner", "Asha", succeeds=False)
    assert not key.exists()
    (home / "elsewhere").rename(key)
    assert (await flat.posts("webhook/a1", secret, signal(flat))).status_code == 200


def test_machines_that_share_a_database_make_no_key_of_their_own(monkeypatch):
    monkeypatch.setenv("DOORSTEP_DATABASE_URL", "postgresql://127.0.0.1/never-opened")
    with pytest.raises(InputError, match="DOORSTEP_SENSOR_KEY"):
        SensorSettings.load().new_secret("webhook", "a1")
    monkeypatch.setenv("DOORSTEP_SENSOR_KEY", "the same on each")
    assert SensorSettings.load().new_secret("webhook", "a1")


def test_the_commands(tmp_path, monkeypatch):
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    (roster := tmp_path / "roster.csv").write_text("name,phone\nAsha,98765 43210\n")
    doorstep("roster", "import", roster)
    add = ("sensors", "add", "pill box", "--owner", "Asha")
    assert "set up Twilio" in doorstep(*add, succeeds=False)
    monkeypatch.setenv("DOORSTEP_SNS_COUNTRIES", "+91")
    added = json.loads(doorstep(*add, "--json", DOORSTEP_PUBLIC_URL="https://d.example"))
    assert added["url"].startswith("https://d.example/sensors/webhook/")
    assert added["secret"] == SensorSettings.load().new_secret(
        "webhook", added["url"].split("/")[-1]
    )
    assert "already has" in doorstep(*add, succeeds=False)
    assert "DOORSTEP_RING_HMAC_KEY" in doorstep(*add, "--from", "ring", "--id", "1", succeeds=False)
    for label in ("Unknown", "Speaker 1"):
        assert "wearer alone" in doorstep(*add, "--from", "bee", "--id", label, succeeds=False)
    assert json.loads(doorstep("sensors", "list", "--json"))[0]["state"] == "waiting"
    doorstep("sensors", "remove", "Pill Box", "--owner", "Asha")
    assert json.loads(doorstep("sensors", "list", "--json")) == []
