import asyncio
from datetime import timedelta

import pytest

from bots.telegram.api import open_api
from bots.telegram.channel import TelegramChannel
from bots.telegram.receiver import Receiver
from core.effects import Invite, Tell
from core.messages import Urgency, phrase
from core.people import Address, Role
from core.ports.channels import Refused
from core.ports.store import StoreUnavailable
from core.turns import File
from doorstep.install import utc_now
from tests import service as services
from tests.service import eventually
from tests.stand_ins.telegram import BOT, GROUP, TOKEN, Telegram

ASHA, RAVI, STRANGER = 1001, 1002, 1003
PROMISE = "I'll pay the water bill tomorrow at 11"


@pytest.fixture
def telegram():
    with Telegram() as telegram:
        yield telegram
    assert not telegram.broken_rules


@pytest.fixture
async def service(telegram, monkeypatch):
    async with services.running(monkeypatch, telegram.environment) as service:
        add_people(service)
        yield service


def add_people(service):
    service.add("Asha", linked=(Address("telegram", str(ASHA)),), roles=(Role.SECRETARY,))
    service.add("Ravi", linked=(Address("telegram", str(RAVI)),))


async def gets(telegram, chat, words):
    found = await eventually(lambda: [m for m in telegram.sent_to(chat) if words in m["text"]])
    return found[-1]


async def all_taken(telegram):
    await eventually(lambda: not telegram.waiting)


async def test_an_invitation_joins_one_person_once(telegram, service):
    meena = service.add("Meena")
    service.apply(Invite(meena.id, "code1", service.now() + timedelta(days=1)))
    telegram.says(2001, "/start code1")
    telegram.says(2001, PROMISE)
    telegram.says(STRANGER, "/start code1")
    await gets(telegram, 2001, "Welcome to Green Park, Meena")
    await gets(telegram, 2001, "Noted")
    await gets(telegram, STRANGER, "has been used")
    assert service.cases()[0]["people"] == ["Meena"]


async def test_a_group_gets_a_reaction_and_the_buttons_are_updated_once_answered(telegram, service):
    said = telegram.says(ASHA, PROMISE, GROUP)
    noted = await gets(telegram, ASHA, "Noted")
    assert await eventually(lambda: telegram.reactions) == [(GROUP, said["message_id"], "✍")]

    telegram.taps(ASHA, noted["buttons"]["Done"])
    (edit,) = await eventually(lambda: telegram.edits)
    assert (edit["id"], edit["buttons"], edit["text"][-6:]) == (noted["id"], None, "✓ Done")
    assert await eventually(lambda: telegram.pop_ups) == [""]
    assert telegram.sent_to(GROUP) == []


async def test_presses_that_change_nothing_each_get_a_reason(telegram, service):
    telegram.says(ASHA, PROMISE)
    buttons = (await gets(telegram, ASHA, "Noted"))["buttons"]
    for presser, label in (
        (STRANGER, "Done"),
        (RAVI, "Done"),
        (ASHA, "Not a promise"),
        (ASHA, "Done"),
    ):
        answered = len(telegram.pop_ups)
        telegram.taps(presser, buttons[label])
        await eventually(lambda answered=answered: len(telegram.pop_ups) > answered)
    assert [why[:19] for why in telegram.pop_ups] == ["That button is for "] * 2 + [
        "",
        "You already chose “",
    ]
    assert service.cases()[0]["state"] == "cancelled"


async def test_done_in_reply_to_a_nudge_closes_that_promise(telegram, service):
    telegram.says(ASHA, PROMISE)
    telegram.says(ASHA, "I'll fix the gate tomorrow")
    noted = await gets(telegram, ASHA, "water bill")
    keyboard = {"inline_keyboard": [[{"text": "Done", "callback_data": noted["buttons"]["Done"]}]]}
    ours = telegram.message(ASHA, noted["text"], reply_markup=keyboard) | {"from": BOT}
    telegram.says(ASHA, "done", reply_to_message=ours)
    await gets(telegram, ASHA, "Done: pay the water bill")


async def test_times_are_read_against_when_they_were_sent(telegram, service):
    sent = service.now() - timedelta(hours=5)
    telegram.says(ASHA, "I'll move the car in 6 hours", date=int(sent.timestamp()))
    await gets(telegram, ASHA, "Noted")
    due = (sent + timedelta(hours=6)).astimezone(service.neighbourhood.zone)
    assert service.cases()[0]["due"][:16] == due.isoformat()[:16]


async def test_anonymous_admins_bots_and_odd_updates_are_nobody(telegram, service):
    telegram.says(ASHA, PROMISE, GROUP, sender_chat={"id": GROUP, "type": "supergroup"})
    telegram.says(STRANGER, PROMISE, GROUP)
    telegram.says(ASHA, "/list@another_bot", GROUP)
    telegram.deliver(telegram.update(message={"chat": 7}), telegram.update(poll={}))
    telegram.says(RAVI, "/list@doorstep_bot", GROUP)
    await gets(telegram, RAVI, "nothing open")
    assert (len(telegram.sent), service.cases()) == (1, [])


@pytest.mark.parametrize("told_by", ["message", "error"])
async def test_messages_follow_a_group_that_becomes_a_supergroup(telegram, service, told_by):
    telegram.says(ASHA, PROMISE, -5)
    await eventually(lambda: telegram.reactions)
    if told_by == "message":
        telegram.says(ASHA, None, -5, migrate_to_chat_id=GROUP)
        await all_taken(telegram)
    else:
        telegram.moved[-5] = GROUP
    (group,) = service.neighbourhood.groups
    service.apply(Tell(group, phrase("as_is", text="The water is back"), Urgency.REPLY))
    await gets(telegram, GROUP, "The water is back")


async def test_in_privacy_mode_the_group_is_told_what_to_change(telegram, monkeypatch):
    telegram.privacy_mode = True
    async with services.running(monkeypatch, telegram.environment) as service:
        add_people(service)
        added = telegram.message(ASHA, None, GROUP) | {
            "old_chat_member": {"status": "left", "user": BOT},
            "new_chat_member": {"status": "member", "user": BOT},
        }
        telegram.deliver(telegram.update(my_chat_member=added))
        await gets(telegram, GROUP, "making me an admin")


async def test_a_group_admin_lets_members_join_with_the_secretarys_button(telegram, service):
    telegram.says(RAVI, "/open", GROUP)
    await gets(telegram, RAVI, "Only an admin")
    telegram.admins.add(RAVI)
    telegram.says(RAVI, "/open", GROUP)
    question = await gets(telegram, ASHA, "Ravi would like everyone")
    telegram.says(STRANGER, PROMISE, GROUP)
    await all_taken(telegram)
    assert service.cases() == []

    telegram.taps(ASHA, question["buttons"]["Yes"])
    telegram.says(1004, "Good morning", GROUP)
    telegram.says(STRANGER, PROMISE, GROUP)
    await gets(telegram, STRANGER, "Noted")
    await gets(telegram, ASHA, "User 1003 has joined")
    assert len(service.neighbourhood.people) == 3


async def test_an_update_is_not_confirmed_until_it_is_committed(telegram, service, monkeypatch):
    def full_disk(turns):
        if turns:
            raise StoreUnavailable("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(service.install.engine, "take_free", full_disk)
        telegram.says(ASHA, PROMISE)
        for _ in range(600):
            await asyncio.sleep(0.05)
            if (health := await service.http.get("/healthz")).status_code != 200:
                break
        assert "disk is full" in health.text
        assert len(telegram.waiting) == 1
    await gets(telegram, ASHA, "Noted")


async def test_a_webhook_left_by_an_earlier_run_is_removed(telegram, monkeypatch):
    telegram.webhook = {"url": "https://example.org/telegram"}
    async with services.running(monkeypatch, telegram.environment) as service:
        add_people(service)
        telegram.says(ASHA, PROMISE)
        await gets(telegram, ASHA, "Noted")


async def test_a_server_that_holds_no_poll_open_keeps_getting_the_offset(telegram, monkeypatch):
    offsets = []

    async def at_once(offset=0, **_):
        offsets.append(int(offset))
        return [update for update in list(telegram.waiting) if update["update_id"] >= int(offset)]

    telegram.getUpdates, telegram.deleteWebhook = at_once, None
    async with services.running(monkeypatch, telegram.environment) as service:
        add_people(service)
        telegram.says(ASHA, PROMISE)
        await gets(telegram, ASHA, "Noted")
        await eventually(lambda: offsets.count(2) > 3)
    assert offsets == sorted(offsets)


async def test_open_questions_are_offered_again_after_an_outage(telegram, monkeypatch):
    async with services.running(monkeypatch, telegram.environment) as service:
        add_people(service)
        telegram.says(ASHA, "Ravi, can you return the ladder in 5 days?", GROUP)
        await gets(telegram, RAVI, "Asha asks")
    async with services.running(monkeypatch, telegram.environment, timedelta(hours=1)) as service:
        again = await gets(telegram, RAVI, "I was offline")
        telegram.taps(RAVI, again["buttons"]["Yes, I will"])
        await gets(telegram, ASHA, "Ravi said yes")
    assert len([sent for sent in telegram.sent if "Asha asks" in sent["text"]]) == 2


async def test_the_secretary_gets_a_link_to_pin_and_a_status_to_paste(telegram, service):
    telegram.says(ASHA, PROMISE)
    telegram.says(ASHA, "/pin")
    await gets(telegram, ASHA, "https://t.me/doorstep_bot")
    telegram.says(ASHA, "/status")
    await gets(telegram, ASHA, "nothing is open that concerns everyone")


async def test_a_rich_message_and_a_caption_on_a_groups_video_are_heard(telegram, service):
    words = ["I'll pay the ", {"type": "bold", "text": "water bill"}, " tomorrow"]
    item = {"label": "1.", "blocks": [{"type": "paragraph", "text": words}]}
    telegram.says(ASHA, rich_message={"blocks": [{"type": "list", "items": [item]}]})
    telegram.says(RAVI, None, GROUP, video={"file_id": "v"}, caption="I'll fix this gate tomorrow")
    await gets(telegram, ASHA, "pay the water bill")
    await gets(telegram, RAVI, "fix this gate")


async def test_an_edited_caption_amends_what_it_made(telegram, service):
    photo = telegram.says(ASHA, photo=[{"file_id": "p"}], caption="I'll pay this bill tomorrow")
    await gets(telegram, ASHA, "pay this bill")
    edited = photo | {"caption": "I'll pay the gas bill tomorrow"}
    telegram.deliver(telegram.update(edited_message=edited))
    await gets(telegram, ASHA, "pay the gas bill")
    assert [case["title"] for case in service.cases()] == ["pay the gas bill"]


async def test_an_address_in_someones_words_is_not_previewed_even_after_an_edit(telegram, service):
    telegram.says(ASHA, "I'll pay at example.org tomorrow at 11")
    telegram.taps(ASHA, (await gets(telegram, ASHA, "example.org"))["buttons"]["Done"])
    await eventually(lambda: telegram.edits)
    assert telegram.previewed == []


async def test_a_server_that_serves_no_files_is_not_asked_again_and_again(telegram):
    async with open_api(TOKEN, telegram.url) as api:
        with pytest.raises(Refused, match="does not serve"):
            await TelegramChannel(api, False).fetch(File("photo"))


async def test_a_process_that_stops_listening_stops_reporting_the_trouble(telegram):
    async with open_api("1:wrong", telegram.url) as api:
        receiver = Receiver(api, None, utc_now, None)
        polling = asyncio.create_task(receiver.poll())
        await eventually(lambda: receiver.problem)
        polling.cancel()
        await asyncio.wait([polling])
    assert receiver.problem is None


async def test_a_process_that_stops_listening_has_to_catch_up_again(telegram):
    async def nothing(*turns):
        return []

    async with open_api(TOKEN, telegram.url) as api:
        receiver = Receiver(api, nothing, utc_now, nothing)
        polling = asyncio.create_task(receiver.poll())
        await receiver.caught_up.wait()
        polling.cancel()
        await asyncio.wait([polling])
    assert not receiver.caught_up.is_set()
