import asyncio
import io
import re
from datetime import timedelta
from zipfile import ZipFile

import pytest
from yarl import URL

from adapters.sensors.ring.api import is_rings
from core.evidence.signals import AtRing
from core.people import Address
from core.ports.channels import Refused, Trouble
from core.turns import Tap, Turn, Words
from doorstep.sensors.footage import ring_of
from doorstep.sensors.paired import every_sensor
from tests.program import doorstep
from tests.service import eventually
from tests.stand_ins.ring import ACCOUNT, KEY, Ring, error

LINK = "/v1/accounts/me/app-integrations"


@pytest.fixture
def ring():
    with Ring() as ring:
        yield ring


@pytest.fixture
async def flat(ring, flat_with):
    flat = await flat_with(**ring.environment)
    ring.now = lambda: flat.service.now().timestamp()
    return flat


async def command_shown(flat, ring, form="data"):
    code, query = ring.authorise()
    http = flat.service.http
    assert (await http.post("/sensors/ring/token", **{form: {"code": code}})).status_code == 200
    return re.search(r"/ring \w+", (await http.get("/sensors/ring/link", params=query)).text)[0]


async def link(flat, ring):
    await flat.says(await command_shown(flat, ring), "is linked")
    await flat.agrees(await flat.receives("Shall I connect “Front Door”"), "connected")


def kept_tokens(flat):
    with flat.service.install.store.begin() as db:
        return db.exec_driver_sql("SELECT * FROM notes WHERE key LIKE 'ring:tokens:%'").all()


def sensors(flat):
    return [sensor.name for _, _, sensor in every_sensor(flat.service.install.store)]


def clip(flat):
    end = flat.service.now()
    return AtRing(ACCOUNT, "dev-1", end - timedelta(seconds=30), end)


async def test_from_linking_to_a_packet_with_clips(flat, ring, home, caplog):
    await link(flat, ring)
    assert ring.status == "completed"
    arrival = ring.event("motion_detected", sub_type="package_delivery")
    for event in (arrival, arrival):
        await flat.posts("ring", KEY, event)
    question = await flat.receives("saw a parcel")
    assert ring.clips == []  # it is still being recorded
    flat.service.move_on(hours=5)  # and the access token runs out
    await eventually(lambda: list(home.glob("evidence/*/" + "?" * 64)))
    passing = [
        ring.event("motion_detected", seconds_ago=ago, sub_type=what)
        for ago, what in ((4500, "human"), (600, "vehicle"), (300, "human"), (1, "human"))
    ]
    for event in passing:
        await flat.posts("ring", KEY, event)
    assert len(ring.clips) == 1
    flat.does(Tap(question.buttons[1].data))
    (document,) = await eventually(lambda: [m.document for m in flat.unread() if m.document])
    packet = ZipFile(io.BytesIO(document.content))
    clips = {"arrived.mp4": arrival, "movement-1.mp4": passing[0], "movement-2.mp4": passing[2]}
    assert set(packet.namelist()) == {*clips, "timeline.txt", "SHA256SUMS"}
    for name, event in clips.items():
        assert packet.read(name) == ring.recording(event["data"]["attributes"]["timestamp"])
    assert packet.read("timeline.txt").count(b"look for it in the Ring app") == 1
    written = b"".join(file.read_bytes() for file in home.iterdir() if file.is_file())
    assert len(ring.issued) == 4
    assert not any(token.encode() in written + caplog.text.encode() for token in ring.issued)


async def test_only_a_fresh_true_nonce_gives_a_code_and_only_the_chat_confirms_it(flat, ring):
    http = flat.service.http
    for body in (b"", b"\xff", b'{"code": "guess"}'):
        assert (await http.post("/sensors/ring/token", content=body)).status_code == 400
    command = await command_shown(flat, ring, "json")
    _, query = ring.authorise()
    for wrong in ({"nonce": "é"}, {"time": "9" * 400}, {"time": int(query["time"]) - 1}):
        assert (await http.get("/sensors/ring/link", params=query | wrong)).status_code == 410
    await flat.says("/ring ABCD2345", "wrong")
    flat.service.move_on(minutes=11)
    assert (await http.get("/sensors/ring/link", params=query)).status_code == 410
    await flat.says(command, "run out")
    assert (ring.status, kept_tokens(flat)) == (None, [])
    assert (
        "मेरे सेंसर"
        in (await http.get("/sensors/ring/home", headers={"Accept-Language": "hi-IN"})).text
    )


async def test_linking_outlasts_trouble_and_offers_each_camera_once(flat, ring):
    ring.devices |= {"dev-2": "front  door", "dev-3": None}
    ring.failing[f"PATCH {LINK}"] = [error(503)]
    flat.does(Words((await command_shown(flat, ring)).lower()))
    await eventually(lambda: f"PATCH {LINK}" in ring.asked)
    await eventually(lambda: flat.service.move_on(seconds=0.1) or flat.unread())
    await flat.receives("is linked")
    assert sorted(sensors(flat)) == ["Front Door", "Ring", "front door 2"]
    flat.does(Words("remove sensor Ring"))
    ring.devices["dev-4"] = "Garage"
    await flat.posts("ring", KEY, ring.event("device_added", "dev-4"))
    await eventually(lambda: "Garage" in sensors(flat))
    assert "Ring" not in sensors(flat)


async def test_nobody_else_can_use_the_code_or_take_over_the_account(flat, ring):
    flat.service.add("Ravi", linked=(ravi := Address("web", "ravi"),))
    await flat.says(used := await command_shown(flat, ring), "is linked")
    await flat.receives("Shall I connect")
    for command, answer in ((used, "wrong"), (await command_shown(flat, ring), "Someone else")):
        turn = Turn(key=command, sender=ravi, at=flat.service.now(), body=Words(command))
        flat.service.install.engine.take([turn])
        await flat.receives(answer)
    assert [flat.asha.id in row.body for row in kept_tokens(flat)] == [True]


async def test_tokens_are_renewed_unasked_and_the_owner_hears_when_they_end(flat, ring):
    await link(flat, ring)
    for issued in (4, 6):
        flat.service.move_on(days=20)
        await eventually(lambda issued=issued: len(ring.issued) == issued)
        await eventually(lambda: not flat.service.install.store.errands_due(flat.service.now()))
    ring.refresh.clear()
    flat.service.move_on(days=1)
    await flat.receives("no longer linked")
    await eventually(lambda: not kept_tokens(flat))
    assert sensors(flat) == []


async def test_processes_that_find_the_token_stale_together_refresh_it_once(flat, ring):
    await link(flat, ring)
    ring.access.clear()
    processes = [ring_of(flat.service.install) for _ in range(3)]
    assert all(await asyncio.gather(*(each.devices(ACCOUNT) for each in processes)))
    assert len(ring.issued) == 4


@pytest.mark.parametrize("how", ["in chat", "at Ring", "forget me"])
async def test_unlinking_leaves_no_token_or_camera(flat, ring, how):
    await link(flat, ring)
    assert kept_tokens(flat)
    if how == "in chat":
        await flat.says("unlink Ring", "unlinked")
        await eventually(lambda: ring.status == "awaiting")
    elif how == "at Ring":
        ring.access.clear(), ring.refresh.clear()
        await flat.posts("ring", KEY, ring.event("app_integration_removed", ACCOUNT))
        await flat.receives("no longer linked")
    else:
        flat.does(Tap((await flat.says("forget me", "cannot be undone")).buttons[1].data))
    await eventually(lambda: not kept_tokens(flat))
    assert sensors(flat) == []


async def test_a_clip_comes_from_rings_hosts_alone_and_waits_when_told(flat, ring):
    await link(flat, ring)
    ours = ring_of(flat.service.install)
    ring.access.clear()  # sooner than it said
    assert (await ours.clip(clip(flat))).startswith(b"clip from")
    ring.failing["GET /v1/download"] = [error(416), error(429, **{"Retry-After": "30"})]
    for cause in ("416", "429", "wait"):
        with pytest.raises(Trouble, match=cause):
            await ours.clip(clip(flat))
    flat.service.move_on(seconds=31)
    with Ring() as elsewhere, pytest.raises(Refused, match="not one of Ring's hosts"):
        ring.media_url = elsewhere.url
        await ours.clip(clip(flat))
    assert elsewhere.asked == []


async def test_a_wrong_client_id_ends_nobodys_link(flat, ring, monkeypatch):
    await link(flat, ring)
    monkeypatch.setenv("DOORSTEP_RING_CLIENT_ID", "mistyped")
    ring.access.clear()
    with pytest.raises(Trouble, match="client id"):
        await ring_of(flat.service.install).devices(ACCOUNT)


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://media.api.amazonvision.com/x", True),
        ("https://download-us-east-1.prod.phoenix.devices.amazon.dev/v1/download", True),
        ("http://media.api.amazonvision.com/x", False),
        ("https://media.api.amazonvision.com:8443/x", False),
        ("https://media.api.amazonvision.com.example/x", False),
        ("https://media.api.amazonvision.com@other.example/x", False),
    ],
)
def test_rings_hosts(url, trusted):
    assert is_rings(URL(url)) is trusted


async def test_a_bell_as_proof(flat, ring):
    add = ("sensors", "add", "device", "--owner", "Asha", "--from", "ring", "--use", "proof")
    await link(flat, ring)
    await flat.says("remove sensor Front Door", "not connected")
    doorstep(*add, "--id", "front door")
    await flat.agrees(await flat.receives("Shall I connect"), "connected")
    await flat.names_proof()
    repeat = ring.event("button_press")
    for key, body, status in [
        ("wrong", ring.event("button_press"), 401),
        (KEY, ring.event("button_press", seconds_ago=3 * 3600), 200),
        (KEY, ring.event("button_press", "a neighbour's"), 200),
        (KEY, ring.event("subscription_activated"), 200),
        (KEY, {"of a later": "version"}, 200),
        (KEY, ring.event("device_online") | {"meta": repeat["meta"]}, 200),
        (KEY, repeat, 200),
    ]:
        assert (await flat.posts("ring", key, body)).status_code == status
        assert flat.states() == [("promise", "open", None)]
    await flat.posts("ring", KEY, ring.event("button_press"))
    assert flat.states() == [("promise", "done", "sensed")]


async def test_without_its_settings_ring_is_not_there(flat_with):
    flat = await flat_with()
    assert (await flat.posts("ring", "", {})).status_code == 404
    await flat.says("/ring ABCD2345", "not set up")
