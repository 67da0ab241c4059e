import base64
import json
from datetime import timedelta

from doorstep.sensor_settings import SensorSettings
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
        (signal(flat, minutes=-61), "last hour"),
        (signal(flat, minutes=3), "last hour"),
        (signal(flat, at="0001-01-01T00:00:00+05:30"), "last hour"),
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
        ("off", "21.5"),
    ]:
        assert await changes(before, to) == (200, OPEN)
    assert await changes("off", "on") == (200, SENSED)


def ring(flat, type, id, device="dev-1", minutes=0, **more):
    now = flat.service.now() + timedelta(minutes=minutes)
    about = {
        "source": device,
        "source_type": "devices",
        "timestamp": int(now.timestamp() * 1000) + 1,
    }
    meta = {"version": "1.1", "time": now.isoformat(), "request_id": id, "account_id": "acc"}
    return {"meta": meta, "data": {"id": id, "type": type, "attributes": about, **more}}


async def test_ring(flat_with):
    flat = await flat_with(DOORSTEP_RING_HMAC_KEY="ring-key")
    await flat.pairs("ring", "proof", "dev-1")
    await flat.names_proof()
    for key, body, status in [
        ("wrong", ring(flat, "button_press", "1"), 401),
        ("ring-key", ring(flat, "button_press", "2", minutes=-90), 400),
        ("ring-key", ring(flat, "button_press", "3", device="a neighbour's"), 200),
        ("ring-key", ring(flat, "device_added", "4"), 200),
        ("ring-key", ring(flat, "device_online", "5"), 200),
        ("ring-key", ring(flat, "button_press", "5"), 200),
    ]:
        assert ((await flat.posts("ring", key, body)).status_code, flat.states()) == (status, OPEN)
    await flat.posts("ring", "ring-key", ring(flat, "motion_detected", "6", subType="human"))
    assert flat.states() == SENSED


async def test_ring_with_no_key_takes_nothing(flat_with):
    flat = await flat_with()
    assert (await flat.posts("ring", "", ring(flat, "button_press", "1"))).status_code == 401


def test_the_commands(tmp_path):
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    (roster := tmp_path / "roster.csv").write_text("name,phone\nAsha,98765 43210\n")
    doorstep("roster", "import", roster)
    add = ("sensors", "add", "pill box", "--owner", "Asha")
    added = json.loads(doorstep(*add, "--json", DOORSTEP_PUBLIC_URL="https://d.example"))
    assert added["url"].startswith("https://d.example/sensors/webhook/")
    assert added["secret"] == SensorSettings.load().secret_of(
        "webhook", added["url"].split("/")[-1]
    )
    assert "already has" in doorstep(*add, succeeds=False)
    assert "DOORSTEP_RING_HMAC_KEY" in doorstep(*add, "--from", "ring", "--id", "1", succeeds=False)
    for label in ("Unknown", "Speaker 1"):
        assert "wearer alone" in doorstep(*add, "--from", "bee", "--id", label, succeeds=False)
    assert json.loads(doorstep("sensors", "list", "--json"))[0]["state"] == "waiting"
    doorstep("sensors", "remove", "Pill Box", "--owner", "Asha")
    assert json.loads(doorstep("sensors", "list", "--json")) == []
