import threading

import pytest

from core.effects import Remove
from tests.service import eventually
from tests.stand_ins.alexa import CREDENTIALS

BILL = "pay the water bill tomorrow at 11"
with_credentials = pytest.mark.parametrize("settings", [CREDENTIALS])


@pytest.fixture
async def offered(echo):
    offer = await echo.says("Promise", words=BILL)
    assert offer.endswith("Shall I also remind you on this Echo tomorrow at 10:35 am?")
    return echo


@pytest.fixture
async def reminded(offered, amazon):
    assert "remind you here" in await offered.says("AMAZON.YesIntent")
    assert len(amazon.reminders) == 1
    return offered


async def test_a_spoken_yes_sets_one_reminder_in_time_to_keep_the_promise(block, amazon, reminded):
    await reminded.send(reminded.last)
    assert list(amazon.reminders.values()) == [
        (block.tomorrow(10, 35), "pay the water bill, today at 11:00 am")
    ]


async def test_remind_me_rings_at_the_time_asked_for(block, amazon, echo):
    await echo.says("Remind", words="call Mom tomorrow at 7 pm")
    await echo.says("AMAZON.YesIntent")
    assert [at for at, _ in amazon.reminders.values()] == [block.tomorrow(19)]


async def test_no_and_silence_set_nothing(amazon, offered):
    await offered.hears_nothing()
    await offered.says("Promise", words=BILL)
    await offered.says("AMAZON.NoIntent")
    await offered.says("AMAZON.YesIntent")
    assert amazon.reminders == {}


async def test_permission_is_asked_for_by_voice(amazon, offered):
    amazon.permitted = False
    await offered.says("AMAZON.YesIntent")
    amazon.permitted = True
    assert "remind you here" in await offered.answers_permission("ACCEPTED")
    assert len(amazon.reminders) == 1


@pytest.mark.parametrize("status", ["DENIED", "NOT_ANSWERED", "ACCEPTED"])
async def test_without_permission_alexa_says_so_and_asks_no_more(amazon, offered, status):
    amazon.permitted = False
    await offered.says("AMAZON.YesIntent")
    assert "don't have permission" in await offered.answers_permission(status)
    assert offered.directives == []


@pytest.mark.parametrize("status", [403, 429, 500, 302])
async def test_a_failure_is_owned_up_to(amazon, offered, status):
    amazon.faults.append(status)
    assert "couldn't set a reminder" in await offered.says("AMAZON.YesIntent")


async def test_the_token_goes_to_amazons_hosts_only(amazon, offered):
    offered.region = "https://api.amazonalexa.com.other.example"
    assert "couldn't set a reminder" in await offered.says("AMAZON.YesIntent")
    assert {host for _, host, _ in amazon.calls} == {"s3.amazonaws.com"}


async def test_a_yes_to_a_promise_that_has_since_moved_sets_nothing(block, amazon, offered):
    block.writes("Meena", "move the water bill to tomorrow at 5 pm")
    assert "has changed" in await offered.says("AMAZON.YesIntent")
    assert amazon.reminders == {}


async def test_done_on_the_echo_deletes_it(amazon, reminded):
    await reminded.says("Done")
    await eventually(lambda: not amazon.reminders)


async def test_another_promise_ending_leaves_it(amazon, reminded):
    await reminded.says("Promise", words="return the ladder tomorrow at 5 pm")
    assert "Done: return" in await reminded.says("AboutMe", words="returned the ladder")
    await reminded.event("Messaging.MessageReceived", message={})
    assert len(amazon.reminders) == 1


@with_credentials
@pytest.mark.parametrize(
    "words",
    ["paid the water bill", "cancel the water bill", "move the water bill to tomorrow at 5 pm"],
)
async def test_a_change_on_the_phone_deletes_it_out_of_session(block, amazon, reminded, words):
    block.writes("Meena", words)
    assert await eventually(lambda: amazon.messages) == [reminded.user]
    await reminded.event("Messaging.MessageReceived", message={})
    assert amazon.reminders == {}


@with_credentials
async def test_a_failed_deletion_is_not_acknowledged(block, amazon, reminded):
    block.service.apply(Remove(block.people["Meena"].id))
    await eventually(lambda: amazon.messages)
    amazon.faults.append(500)
    message = reminded.envelope("Messaging.MessageReceived", message={})
    assert [(await reminded.post(message)).status_code for _ in range(2)] == [503, 200]
    assert amazon.reminders == {}


async def test_without_credentials_it_goes_at_the_next_request(block, amazon, reminded):
    block.writes("Meena", "paid the water bill")
    await block.phone_shows("Meena", "Done")
    assert len(amazon.reminders) == 1 and amazon.messages == []
    await reminded.event("LaunchRequest")
    await eventually(lambda: not amazon.reminders)


async def test_one_deleted_in_the_alexa_app_is_not_tried_for_ever(block, amazon, reminded):
    amazon.reminders.clear()
    block.writes("Meena", "paid the water bill")
    for _ in range(2):
        await reminded.event("Messaging.MessageReceived", message={})
    assert [method for method, _, _ in amazon.calls].count("DELETE") == 1


@with_credentials
async def test_one_set_late_for_a_finished_promise_is_deleted(block, amazon, offered, monkeypatch):
    monkeypatch.setattr("bots.alexa.skill.WORK_SECONDS", 0.3)
    amazon.faults.append(slow := threading.Event())
    assert "can't be sure" in await offered.says("AMAZON.YesIntent")
    monkeypatch.setattr("bots.alexa.skill.WORK_SECONDS", 6)
    block.writes("Meena", "paid the water bill")
    slow.set()
    await eventually(lambda: amazon.messages)
    await offered.event("Messaging.MessageReceived", message={})
    assert amazon.reminders == {}


@with_credentials
async def test_being_forgotten_takes_the_reminder_and_the_account_id(block, amazon, reminded):
    service = block.service
    block.writes("Meena", "forget me")
    block.taps("Meena", await block.phone_shows("Meena", "?"), "yes")
    await eventually(lambda: amazon.messages)
    await reminded.event("Messaging.MessageReceived", message={})
    assert amazon.reminders == {}
    assert reminded.user not in repr(service.install.store.all_cases(service.neighbourhood.id))
