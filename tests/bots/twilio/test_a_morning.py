"""Check-ins by telephone, through the real twilio client."""

import asyncio
import logging
import re
from datetime import timedelta

import pytest
import sqlalchemy as sa

from adapters.store.tables import outbox
from core.membership.forgetting import forget
from core.people import Role
from tests.bots.drivers.twilio import Calls, Texts
from tests.service import eventually
from tests.stand_ins.twilio import ROOT
from tests.stored import everything_in

LAKSHMI, RAVI, ARJUN = "+918023456789", "+919800000002", "+14155550123"
SOUND = b"ID3 Amma, it is Arjun"


class Morning:
    """Lakshmi has a landline, and her check-in is three hours away."""

    def __init__(self, twilio, service):
        self.twilio, self.service = twilio, service
        self.lakshmi = Calls(twilio, service, LAKSHMI)
        self.ravi, self.arjun = Texts(twilio, service, RAVI), Texts(twilio, service, ARJUN)

    async def enrol(self, way="call"):
        service = self.service
        now = service.now().astimezone(service.neighbourhood.zone)
        service.ahead += (now.replace(hour=6, minute=0, second=0) - now) % timedelta(days=1)
        service.add("Ravi", phone=RAVI, channel="sms", roles=(Role.VOLUNTEER,))
        self.son = service.add("Arjun", phone=ARJUN, channel="sms")
        self.elder = service.add(
            "Lakshmi",
            phone=LAKSHMI,
            channel="call",
            checkin=way,
            checkin_at="09:00",
            contact="Arjun",
        )
        assert "Is that all right?" in await self.lakshmi.pick_up()
        assert "We start today" in await self.lakshmi.key("1")
        await self.lakshmi.end()
        await self.ravi.next_message()
        self.offer = (await self.arjun.next_message()).text

    def outcome(self):
        (case,) = self.service.cases()
        return case["state"], case["proof"]

    def stored(self):
        return everything_in(self.service.install.store)


@pytest.fixture
def morning(twilio, service):
    return Morning(twilio, service)


async def test_an_answered_call_leaves_no_failure_behind(morning, service):
    await morning.enrol()
    service.move_on(hours=3)
    await morning.lakshmi.pick_up()
    await morning.lakshmi.key("1")
    await morning.lakshmi.end()
    store = service.install.store

    def fates():
        with store.begin() as db:
            return set(db.scalars(sa.select(outbox.c.fate)))

    await eventually(lambda: not fates() & {"waiting", "taken"})
    assert morning.outcome() == ("done", "said") and "failed" not in fates()


async def test_voicemail_is_no_answer_and_a_neighbour_finds_out(morning, service):
    await morning.enrol()
    lakshmi, ravi = morning.lakshmi, morning.ravi
    service.move_on(hours=3)
    heard = await lakshmi.pick_up("machine_start")
    heard += await lakshmi.speak("I'm fine, but not at home, please leave a message")
    heard += await lakshmi.keep_silent()
    assert lakshmi.is_over and "Lakshmi" not in heard and "check-in" not in heard
    await lakshmi.end()
    for ending in ("no-answer", "busy", "completed"):
        service.move_on(minutes=10)
        await (lakshmi.pick_up() if ending == "completed" else lakshmi.ring())
        await lakshmi.end(ending)
    assert morning.outcome() == ("open", None)

    service.move_on(minutes=10)
    knock = await ravi.next_message()
    assert "has not answered 4 calls" in knock.text
    await lakshmi.dial()
    assert "press a key" in await lakshmi.speak("I am doing well today")
    await lakshmi.speak("I'm fine")
    assert "press a key" in await lakshmi.speak("yes")
    assert morning.outcome() == ("open", None)
    await lakshmi.end()

    await ravi.press(knock, "They are fine")
    assert morning.outcome() == ("done", "witnessed")


@pytest.mark.parametrize("words", ["I'm fine.", "Yes", "Good morning, I am doing well today"])
async def test_a_spoken_fine_is_read_back_once(morning, service, words):
    await morning.enrol()
    service.move_on(hours=3)
    asked = await morning.lakshmi.pick_up()
    assert "I am well: press 1.\nI need help: press 2.\nWell, skip tomorrow: press 3." in asked
    assert "Is that right?" in await morning.lakshmi.speak(words)
    assert morning.outcome() == ("open", None)
    await morning.lakshmi.speak("Yes.")
    assert morning.outcome() == ("done", "said")


async def test_she_can_ring_in_early(morning):
    await morning.enrol()
    await morning.lakshmi.dial()
    assert "Is that right?" in await morning.lakshmi.speak("I'm fine")
    await morning.lakshmi.speak("yes")
    assert morning.outcome() == ("done", "said")


async def test_key_two_alerts_everyone_and_does_not_invite_a_stray_key(morning, service):
    await morning.enrol()
    service.move_on(hours=3)
    await morning.lakshmi.pick_up()
    answer = await morning.lakshmi.key("2")
    assert "alerted Ravi and Arjun" in answer and "You need not press anything" in answer
    assert "called for help" in (await morning.ravi.next_message()).text
    assert RAVI in (await morning.arjun.next_message()).text


async def test_key_two_counts_though_the_news_of_the_hang_up_overtook_it(morning, service):
    await morning.enrol()
    service.move_on(hours=3)
    await morning.lakshmi.pick_up()
    await morning.lakshmi.end()
    await asyncio.sleep(0.2)  # for the case to hear that she was not reached
    await morning.lakshmi.key("2")
    assert "called for help" in (await morning.ravi.next_message()).text


async def test_the_code_is_spoken_to_her_and_left_nowhere(morning, service, caplog):
    caplog.set_level(logging.DEBUG)
    await morning.enrol("visit")
    lakshmi, ravi = morning.lakshmi, morning.ravi
    service.move_on(hours=1)
    heard = await lakshmi.pick_up("machine_start") + await lakshmi.keep_silent()
    assert not re.search(r"\d", heard)
    await lakshmi.end()

    assert "Can you visit" in (await ravi.next_message()).text
    await ravi.say("/code")
    spoken = re.search(r"(\d, ){5}\d", await lakshmi.pick_up())[0]
    await lakshmi.key("1")
    await lakshmi.end()
    code = spoken.replace(", ", "")
    await ravi.say(code)
    assert morning.outcome() == ("done", "witnessed")
    await eventually(lambda: not re.search(rf"\b{code}\b|(\d, ){{5}}\d", morning.stored()))
    assert not re.search(rf"\b{code}\b|{spoken}", caplog.text)


async def record(morning):
    phone = Calls(morning.twilio, morning.service, ARJUN)
    await morning.arjun.say("record a greeting")
    assert "After the beep" in await phone.pick_up()
    await phone.key("1")
    sid = morning.twilio.new_sid("RE")
    morning.twilio.media[f"{ROOT}Recordings/{sid}.mp3"] = SOUND
    await phone._step(phone.twiml.find("Record").get("action"), RecordingSid=sid)
    await phone.end()
    assert "begin with your greeting" in (await morning.arjun.next_message()).text


async def test_the_call_begins_in_her_sons_voice(morning, service, twilio):
    await morning.enrol()
    assert "record a greeting" in morning.offer
    await record(morning)
    assert twilio.media == {}

    service.move_on(hours=3)
    await morning.lakshmi.pick_up()
    first = morning.lakshmi.twiml.find("Gather")[0]
    played = await service.http.get(first.text)
    assert (first.tag, played.content) == ("Play", SOUND)
    assert played.headers["Content-Type"] == "audio/mpeg"
    await morning.lakshmi.key("1")
    await morning.lakshmi.end()
    assert (await service.http.get(first.text)).status_code == 404


@pytest.mark.parametrize("who", ["son", "elder", "the greeting"])
async def test_the_greeting_can_be_removed_and_is_erased_with_either_of_them(morning, service, who):
    await morning.enrol()
    await record(morning)
    sound = re.search(r'"sound":"[^"]+"', morning.stored())[0]
    if who == "the greeting":
        await morning.arjun.say("remove the greeting")
    else:
        service.apply(*forget(service.neighbourhood, getattr(morning, who)))
    await eventually(lambda: sound not in morning.stored())
