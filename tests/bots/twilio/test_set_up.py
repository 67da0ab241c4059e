import asyncio
from contextlib import closing
from datetime import timedelta

import httpx
from moto.server import ThreadedMotoServer
from moto.sns.models import sns_backends

from adapters.store.notes import SqlNotes
from core.effects import Tell
from core.messages import Urgency, phrase
from doorstep.install import Install, utc_now
from tests.bots.drivers.twilio import ASHA, Texts
from tests.program import doorstep, free_port, serving
from tests.service import eventually, running


def test_from_an_empty_account_to_a_test_call(twilio):
    port = free_port()
    settings = twilio.environment | {"DOORSTEP_PUBLIC_URL": f"http://127.0.0.1:{port}"}
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    twilio.balance = "3.5"
    advice = doorstep("doctor", succeeds=False, **settings)
    for words in ("does not answer at", "3.50 USD", "twilio connect", "twilio templates"):
        assert words in advice

    doorstep("twilio", "connect", **settings)
    assert "Done / Later" in doorstep("twilio", "templates", **settings)
    twilio.approve_templates()
    with serving("serve", "--port", str(port), **settings) as server:
        assert httpx.post(f"{server.url}/twilio/messages", data={"a": "b"}).status_code == 403
        assert doorstep("twilio", "test", "+91 98765 43210", **settings).count("✓") == 3
        assert "approved every template" in doorstep("doctor", **settings)
    assert (len(twilio.messages), len(twilio.calls)) == (2, 1)


def test_the_cap_can_be_changed_but_not_to_nonsense():
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    assert "cap of $5.00" in doorstep("spending", "--cap", "5", "--price", "call=0.05")
    assert "daily_cap" in doorstep("spending", "--cap", "NaN", succeeds=False)


async def test_texts_to_a_listed_country_go_through_sns(twilio, monkeypatch):
    amazon = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    amazon.start()
    sns = {"DOORSTEP_SNS_COUNTRIES": "+91", "DOORSTEP_SNS_API_URL": f"http://127.0.0.1:{port}"}
    try:
        async with running(monkeypatch, twilio.environment | sns) as service:
            for name, number in (("Asha", ASHA), ("Arun", "+14155550123")):
                person = service.add(name, phone=number, channel="sms")
                service.apply(Tell(person.id, phrase("as_is", text=f"“{name}”"), Urgency.CHOSEN))
            abroad = await Texts(twilio, service, "+14155550123").next_message()
            sent = await eventually(lambda: sns_backends["123456789012"]["ap-south-1"].sms_messages)
            assert (abroad.text, list(sent.values())) == ('"Arun"', [(ASHA, '"Asha"')])
    finally:
        amazon.stop()


async def test_notes_count_replace_and_run_out(database_url):
    now = utc_now()
    with closing(Install(database_url)) as install:
        notes, later = SqlNotes(install.store, lambda: now), now + timedelta(hours=1)
        for amount in (2, 3):
            await notes.add("count", amount, later)
            await notes.put("word", str(amount), later)
        assert (await notes.get("count", int), await notes.get("word", str)) == (5, "3")
        now = later
        assert await notes.get("word", str) is None
        for old, new in ((None, "first"), ("first", "second")):
            until = now + timedelta(hours=1)
            rivals = [notes.swap("word", old, each, until) for each in (new, "too late")]
            assert (await asyncio.gather(*rivals), await notes.get("word", str)) == (
                [True, False],
                new,
            )
