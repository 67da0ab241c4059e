import pytest

from adapters.store.notes import SqlNotes
from core.effects import Tell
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
