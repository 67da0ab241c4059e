from core import ids
from core.people import Address
from tests.bots.drivers.alexa import Alexa
from tests.bots.drivers.twilio import ASHA, Calls, WhatsApp
from tests.service import running
from tests.stand_ins.alexa import Echo
from tests.stand_ins.twilio import Twilio


async def test_said_to_alexa_nudged_on_whatsapp_and_closed_with_a_key(monkeypatch):
    with Alexa() as alexa, Twilio() as twilio:
        async with running(monkeypatch, alexa.environment | twilio.environment) as service:
            echo = Echo(service.http, service.now)
            whatsapp, phone = WhatsApp(twilio, service), Calls(twilio, service)
            kitchen = Address("alexa", ids.keyed_id(echo.user))
            service.add("Asha", phone=ASHA, linked=(kitchen,), channel_order=("whatsapp", "call"))
            await whatsapp.say("good morning")

            said = await echo.says("InOwnWords", words="I'll pay the water bill in 3 hours")
            assert "pay the water bill" in said

            service.move_on(hours=2, minutes=36)
            assert "minutes left: pay the water bill" in (await whatsapp.next_message()).text
            await whatsapp.report("undelivered", ErrorCode="63003")

            assert "Done: press 1" in await phone.pick_up()
            assert "Thank you" in await phone.key("1")
            await phone.end()
            assert [(case["state"], case["proof"]) for case in service.cases()] == [
                ("done", "said")
            ]
    assert (len(twilio.messages), len(twilio.calls), twilio.broken_rules) == (1, 1, [])
