import pytest

from adapters.store.erasure import awaiting_erasure
from adapters.store.notes import SqlNotes
from core.circles.circle import Circle
from core.effects import Start, Tell
from core.membership.forgetting import forget
from core.messages import Attachment, Delivery, Document, Message, audience_of, phrase
from core.people import Address
from doorstep import documents
from doorstep.channels.attachments import Attachments
from doorstep.settings import Settings
from tests import service as services
from tests.service import eventually
from tests.stand_ins.telegram import Telegram

TEXT, NOTE = phrase("as_is", text="Here it is"), Attachment("note", {"words": "नमस्ते"})


@pytest.fixture(autouse=True)
def notes_can_be_made(monkeypatch):
    def make(data, reader):
        return Document("a note.txt", "text/plain", data["words"].encode())

    monkeypatch.setitem(documents.MAKERS, "note", make)


async def test_telegram_gets_the_file_itself(monkeypatch):
    with Telegram() as telegram:
        async with services.running(monkeypatch, telegram.environment) as service:
            asha = service.add("Asha", linked=(Address("telegram", "1001"),))
            service.apply(Tell(asha.id, TEXT, attachment=NOTE))
            await eventually(lambda: len(telegram.sent) == 2)
    assert (telegram.sent[0]["text"], telegram.sent[1]["content"].decode()) == (
        "Here it is",
        "नमस्ते",
    )


async def test_other_channels_get_a_link_that_runs_out(monkeypatch):
    async with services.running(monkeypatch, {}) as service:
        attachments = Attachments(
            SqlNotes(service.install.store, service.now), Settings.load(), service.install.vault
        )
        reader = audience_of(service.neighbourhood, None)
        sms = Delivery(
            Message(text=TEXT, attachment=NOTE), Address("sms", "1"), reader, service.now()
        )
        link = (await attachments.attach(sms, as_file=False)).message.text.values["link"]
        assert (await service.http.get(link)).text == "नमस्ते"
        assert (await service.http.get(link + "0")).status_code == 404
        service.move_on(days=31)
        assert (await service.http.get(link)).status_code == 404


async def test_a_link_ends_with_the_erasure_of_its_reader_or_of_someone_named(monkeypatch):
    async with services.running(monkeypatch, {}) as service:
        install, zubeida, ravi = service.install, service.add("Zubeida"), service.add("Ravi")
        service.apply(Start(Circle(name="Stairs", members=(zubeida.id, ravi.id)), "shared"))
        attachments = Attachments(
            SqlNotes(install.store, service.now), Settings.load(), install.vault
        )
        reader, links = audience_of(service.neighbourhood, None), []
        for to, words in ((zubeida, "Tea"), (ravi, "Tea with Zubeida"), (ravi, "Tea")):
            note = Attachment("note", {"words": words})
            message = Message(text=TEXT, to=to.id, case_id="shared", attachment=note)
            sms = Delivery(message, Address("sms", "1"), reader, service.now())
            links.append((await attachments.attach(sms, as_file=False)).message.text.values["link"])

        service.apply(*forget(service.neighbourhood, zubeida))
        await eventually(lambda: not awaiting_erasure(install.store))
        assert [(await service.http.get(link)).status_code for link in links] == [404, 404, 200]
