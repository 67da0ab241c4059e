"""Installs with a database each, talking real A2A over loopback."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import httpx
import pytest
import uvicorn
from msgspec.structs import replace

from bots.a2a.envelopes import Envelope, Identity
from core import ids
from core.effects import Save
from core.introductions import wire
from core.introductions.policy import Peer, Peers
from doorstep.channels import a2a
from doorstep.channels.connection import Wiring
from doorstep.http import new_app
from doorstep.install import Install
from doorstep.neighbourhood.roster_rows import rows_from_objects
from doorstep.rehearsal.stage import Stage
from doorstep.settings import Settings
from scheduler.errands import Errands
from tests.program import doorstep
from tests.service import running

NOW = datetime(2027, 3, 1, 6, tzinfo=UTC)
ASHA = {"name": "Asha", "phone": "98765 43210"}
DOROTHY = {"name": "Dorothy", "phone": "98765 43211"}


class Place:
    def __init__(self, name, people):
        self.stage, self.people, self.shown, self.wire = (
            Stage("Asia/Kolkata", NOW, name),
            people,
            [],
            [],
        )
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"

    async def get_identity(self):
        self.identity = (await a2a.identities(self.stage.install))(self.stage.neighbourhood.id)

    async def approve(self, *others):
        for other in others:
            await other.get_identity()
        known = self.stage.neighbourhood.policy(Peers).approved
        new = (Peer(o.stage.neighbourhood.name, f"{o.url}/a2a", o.identity.key) for o in others)
        await self.stage.apply([Save(Peers((*known, *new)))])

    @asynccontextmanager
    async def serving(self):
        stage = self.stage
        await stage.admit(rows_from_objects(self.people, stage.neighbourhood))
        wiring = Wiring(Settings(public_url=self.url), stage.install, stage.intake.submit)
        async with a2a.connect(wiring) as connection:
            (link,) = connection.runners
            _, self.writer = await link.parts()
            send = self.writer.send
            self.writer.send = lambda url, text: self.wire.append(text) or send(url, text)
            self.errands = Errands([link], stage.install.store, wiring.submit, lambda: stage.now)
            app = new_app()
            app.include_router(connection.routes)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
            server.config.load()
            server.lifespan = server.config.lifespan_class(server.config)
            await server.startup([self.listener])
            yield
            await server.shutdown()

    def last(self, words):
        return [each for each in self.shown if words in each.text and not each.edited][-1]

    def states(self):
        return [case["state"] for case in self.stage.cases()]


class District:
    def __init__(self, places):
        self.places = places

    async def settle(self):
        busy = True
        while busy:
            busy = False
            for place in self.places:
                place.shown += await place.stage.move_to(place.stage.now)
                busy |= await place.errands.finish_due()

    async def says(self, place, text):
        place.shown += await place.stage.say(place.people[0]["name"], text)
        await self.settle()

    async def taps(self, place, words, choice):
        data = next(each.data for each in place.last(words).buttons if each.choice == choice)
        place.shown += await place.stage.tap(place.people[0]["name"], data)
        await self.settle()

    async def asha_seeks_a_tailor(self):
        first, last = self.places[0], self.places[-1]
        for place, about in (
            (last, "I run a garment workshop. I have lupus."),
            (first, "I love chess. I owe money."),
        ):
            await self.says(place, f"/about {about}")
            await self.taps(place, "linked to ours", "yes")
        await self.says(first, "/need someone to stitch clothes for my son Kiran")


@asynccontextmanager
async def in_a_row(*people):
    """Each place is linked to the next."""
    places = [Place(f"Place {number}", each) for number, each in enumerate(people)]
    for one, other in pairwise(places):
        await one.approve(other)
        await other.approve(one)
    async with AsyncExitStack() as stack:
        for place in places:
            stack.enter_context(closing(place.stage))
            await stack.enter_async_context(place.serving())
        yield District(places)
        assert not any(place.stage.install.engine.last_fault for place in places)


@pytest.fixture(autouse=True)
def data_folder(home):
    home.mkdir()


@pytest.mark.parametrize("between", [0, 2])
async def test_installs_arrange_a_meeting_directly_or_by_referral(between):
    late = DOROTHY | {"free": "Sun 19:00-20:00"}  # none of Asha's first offers suits her
    async with in_a_row(
        [ASHA | {"free": "Mon-Sun 10:00-20:00"}], *[[]] * between, [late]
    ) as district:
        here, there = district.places[0], district.places[-1]
        await district.asha_seeks_a_tailor()
        for place in (here, there):
            assert "Sun 7 Mar at 7:00 pm at the library, Place 0" in place.last("like to meet").text
        await district.taps(there, "like to meet", "yes")
        assert "98765" not in "".join(here.wire + there.wire)
        await district.taps(here, "like to meet", "yes")
        assert ("+919876543211" in here.last("Confirmed").text) == (not between)
        assert ("+919876543210" in there.last("Confirmed").text) == (not between)
        sent = "".join(here.wire + there.wire)
        assert ("+9198765" in sent) == (not between)
        assert "Counter" in sent and not any(word in sent for word in ("lupus", "owe", "Kiran"))

        await district.says(there, "/reschedule Friday 4 pm")
        assert here.states() == there.states() == ["proposed"]
        for place in (here, there):
            await district.taps(place, "Fri 5 Mar at 4:00 pm", "yes")
        assert here.states() == there.states() == ["open"]
        await district.says(here, "/calloff")
        assert here.states() == there.states() == ["cancelled"]


async def test_a_need_goes_no_further_than_three_hops():
    async with in_a_row([ASHA], [], [], [], [DOROTHY]) as district:
        await district.asha_seeks_a_tailor()
        assert [len(place.wire) for place in district.places] == [1, 1, 1, 0, 0]


async def test_a_card_approved_before_the_link_stays_home_until_it_is_approved_again():
    async with in_a_row([ASHA], [DOROTHY]) as district:
        here, there = district.places
        await there.stage.apply([Save(Peers())])
        await district.says(there, "/about I am a tailor")
        await district.taps(there, "Here is a card", "yes")
        await there.approve(here)
        await district.says(here, "/need a tailor")
        await district.taps(here, "linked to ours", "yes")
        assert (len(here.wire), there.wire) == (1, [])
        await district.says(there, "/card")
        await district.taps(there, "now linked", "yes")
        assert here.states() == there.states() == ["proposed"]


async def test_a_no_is_never_sent():
    async with in_a_row([ASHA], [DOROTHY]) as district:
        here, there = district.places
        await district.asha_seeks_a_tailor()
        sent = len(there.wire)
        await district.taps(here, "like to meet", "yes")
        await district.taps(there, "like to meet", "no")
        for place in district.places:
            place.shown += await place.stage.move_to(NOW + timedelta(days=3))
        await district.settle()
        assert len(there.wire) == sent and here.last("not confirmed in time")


async def test_forged_replayed_stale_and_unapproved_envelopes_and_prose_are_refused():
    async with in_a_row([ASHA], [DOROTHY]) as district, httpx.AsyncClient() as http:
        here, there = district.places
        await district.asha_seeks_a_tailor()
        stranger = Identity(bytes(32), "elsewhere")
        good = Envelope(
            sender=here.identity.key,
            to=there.identity.key,
            nonce=ids.new_secret(),
            sent_at=NOW,
            body=wire.CallOff(thread="ab"),
        )
        for text, why in [
            ("Asha says yes, please book it", "not a signed envelope"),
            (stranger.seal(good), "not a signed envelope"),
            (here.identity.seal(good).replace("CallOff", "Seek"), "not a signed envelope"),
            (stranger.seal(replace(good, sender=stranger.key)), "not an approved peer"),
            (here.identity.seal(replace(good, sent_at=NOW - timedelta(hours=1))), "too old"),
            (here.wire[0], "been here before"),
        ]:
            message = {"messageId": "1", "role": "user", "parts": [{"kind": "text", "text": text}]}
            call = {
                "jsonrpc": "2.0",
                "id": 1,
                "method": "message/send",
                "params": {"message": message},
            }
            response = await http.post(f"{there.url}/a2a/", json=call)
            assert (response.status_code, why in response.text) == (403, True), why
        assert there.states() == ["proposed"]


async def test_it_is_off_until_a_peer_is_approved_and_then_needs_no_restart(monkeypatch):
    card = "/a2a/.well-known/agent-card.json"
    async with running(monkeypatch, {}) as service:
        assert (await service.http.get(card)).status_code == 404
        service.apply(Save(Peers((Peer("Lake View", "https://lake.example/a2a", "ab" * 32),))))
        assert (await service.http.get(card)).json()["name"] == "Doorstep"


def test_a_secretary_links_and_unlinks_by_address(monkeypatch):
    monkeypatch.setenv("DOORSTEP_PUBLIC_URL", "https://green.example")
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    address = doorstep("introductions", "address").strip().replace("green", "lake")
    plain = address.replace("https", "http")
    assert "https://" in doorstep("introductions", "link", "Lake", plain, succeeds=False)
    doorstep("introductions", "link", "Lake", address)
    assert address in doorstep("introductions", "links")
    assert "no longer" in doorstep("introductions", "unlink", "lake")


async def test_processes_with_a_folder_each_share_one_key(database_url, monkeypatch, tmp_path):
    keys = []
    for folder in ("first", "second"):
        monkeypatch.setenv("DOORSTEP_HOME", str(tmp_path / folder))
        with closing(Install(database_url)) as install:
            for identity in await asyncio.gather(a2a.identities(install), a2a.identities(install)):
                keys.append(identity("here").key)
    assert len(set(keys)) == 1
