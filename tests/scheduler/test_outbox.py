import asyncio
from datetime import timedelta

import pytest
from msgspec.structs import replace

from core.effects import Save, Tell
from core.messages import Form, Message, Urgency, phrase
from core.people import Address
from core.ports.channels import Busy, Limits, Refused, Trouble
from core.ports.store import Changes
from tests.service import eventually


def tell(street, person, *texts, urgency=Urgency.ROUTINE):
    return [Tell(street[person].id, phrase("as_is", text=text), urgency) for text in texts]


def channel(street, name):
    return next(each for each in street.stage.phones.channels if each.name == name)


def fails(street, name, *errors):
    """The channel's next sends raise these."""
    errors, send = list(errors), channel(street, name).send

    async def failing(delivery):
        if errors:
            raise errors.pop(0)
        return await send(delivery)

    channel(street, name).send = failing


@pytest.fixture
def street(street):
    """Asha is on the web first, and on SMS second."""
    asha = street.stage.person("Asha")
    street.do(street.stage.apply([Save(replace(asha, linked=(*asha.linked, Address("sms", "1"))))]))
    return street


def test_quiet_hours_hold_routine_messages_only(street):
    street.at("23:00")
    street.do(
        street.stage.apply([e for u in Urgency for e in tell(street, "Asha", u.name, urgency=u)])
    )
    street.at("08:00")
    assert [(got.text, got.at.hour) for got in (street.asha.receives() for _ in Urgency)] == [
        ("ALARM", 23),
        ("REPLY", 23),
        ("CHOSEN", 23),
        ("ROUTINE", 7),
    ]


def test_a_held_message_that_is_no_longer_true_is_never_sent(street):
    street.at("23:00")
    street.ravi.says_in_group("Asha, can you return the ladder on Friday?", ref="m")
    street.ravi.says_in_group("Asha, can you return the drill on Friday?", ref="m")
    street.at("08:00")
    street.asha.receives("return the drill")


def test_a_refused_message_moves_to_the_next_channel_at_once(street):
    fails(street, "web", Refused())
    street.do(street.stage.apply(tell(street, "Asha", "hello")))
    assert street.asha.receives("hello").shown.channel == "sms"


def test_a_passing_fault_is_retried_on_the_same_channel_but_an_alarm_does_not_wait(street):
    fails(street, "web", Trouble(), Trouble(), Trouble())
    street.do(street.stage.apply(tell(street, "Asha", "help", urgency=Urgency.ALARM)))
    assert street.asha.receives("help").shown.channel == "sms"

    street.do(street.stage.apply(tell(street, "Asha", "hello")))
    street.is_quiet()
    street.at("15:01")
    assert street.asha.receives("hello").shown.channel == "web"


def test_the_only_channel_is_retried_through_a_long_outage_and_reported(street):
    fails(street, "web", *[Trouble()] * 200)
    street.do(street.stage.apply(tell(street, "Ravi", "hello")))
    street.at("15:10")
    assert [str(each) for each in street.stage.scheduler.examine()] == [
        "web has been failing to send"
    ]
    street.at("20:00")
    street.ravi.receives("hello")
    assert street.stage.scheduler.examine() == []


def test_a_failure_that_is_reported_later_moves_on_once(street):
    street.do(street.stage.apply(tell(street, "Asha", "hello")))
    first = street.asha.receives("hello").shown
    for _ in range(2):
        street.run(street.stage.scheduler.outbox.late_news.failed("web", first.ref))
        street.at("15:00")
    assert street.asha.receives("hello").shown.channel == "sms"


def test_being_told_to_wait_keeps_a_chats_order(street):
    fails(street, "web", Busy(0.01))
    street.do(street.stage.apply(tell(street, "Ravi", *"abc")))
    assert [street.ravi.receives().text for _ in range(3)] == list("abc")


def test_an_alarm_overtakes_a_backlog_even_when_every_send_hangs(street):
    web, order, let_go = channel(street, "web"), [], asyncio.Event()
    web.limits = Limits(in_flight=2)

    async def slow(delivery):
        order.append(delivery.message.text.values["text"])
        if order[-1] == "help":
            let_go.set()
        await let_go.wait()

    async def story():
        outbox = asyncio.create_task(street.stage.scheduler.outbox.run())
        here, apply = street.stage.neighbourhood, street.stage.install.apply
        apply(here, [each for who in ("Asha", "Ravi") for each in tell(street, who, *"n" * 300)])
        await eventually(lambda: len(order) == 2)
        apply(here, tell(street, "Ravi", "help", urgency=Urgency.ALARM))
        await eventually(lambda: len(order) == 601)
        outbox.cancel()

    web.send = slow
    street.run(story())
    assert order.index("help") == 2


def test_sends_are_never_faster_than_the_limits(street):
    web, times = channel(street, "web"), {}
    web.limits = Limits(per_second=200, person_gap=0.03)

    async def timed(delivery):
        times.setdefault(delivery.address, []).append(asyncio.get_running_loop().time())

    web.send = timed
    street.do(
        street.stage.apply([e for who in ("Ravi", "Meena") for e in tell(street, who, *"abcdef")])
    )
    assert [len(each) for each in times.values()] == [6, 6]
    assert all(each[-1] - each[0] >= 0.03 * 3 - 0.002 for each in times.values())
    everything = sorted(at for each in times.values() for at in each)
    assert everything[-1] - everything[0] >= 11 / 200


def test_a_card_is_edited_in_place_and_posted_anew_if_it_was_deleted(street):
    here = street.stage.neighbourhood.id

    def show(text):
        card = Message(
            to=street.group.id,
            text=phrase("as_is", text=text),
            form=Form.CARD,
            case_id="c",
            slot="card",
        )
        with street.stage.install.store.transaction() as tx:
            (locked,) = tx.lock([here])
            tx.save(
                street.stage.now,
                [],
                [Changes(locked.neighbourhood, locked.head, messages=[card])],
                [],
            )
        street.at("15:00")

    show("reported")
    show("quoted")
    assert [edit.ref for edit in street.edits] == [street.group.receives("reported").shown.ref]
    fails(street, "web", Refused("message to edit not found"))
    show("fixed")
    street.group.receives("fixed")


def test_while_a_platform_is_still_catching_up_only_alarms_and_replies_go(street):
    async def story():
        caught_up, shown = asyncio.Event(), street.stage.phones.shown
        running = asyncio.create_task(street.stage.scheduler.run(caught_up.wait))
        told = [each for u in Urgency for each in tell(street, "Ravi", u.name, urgency=u)]
        street.stage.install.apply(street.stage.neighbourhood, told)
        await eventually(lambda: len(shown) >= 2)
        await asyncio.sleep(0.05)
        before = [each.text for each in shown]
        caught_up.set()
        await eventually(lambda: len(shown) == 4)
        running.cancel()
        await asyncio.wait([running])
        return before

    assert street.run(story()) == ["ALARM", "REPLY"]


def test_a_channel_that_only_faltered_is_tried_again_when_the_next_does_no_better(street):
    for next_channel in ([Refused()], [Trouble()] * 1000):
        fails(street, "web", Trouble())
        fails(street, "sms", *next_channel)
        street.do(street.stage.apply(tell(street, "Asha", "help", urgency=Urgency.ALARM)))
        street.do(street.stage.move_to(street.stage.now + timedelta(seconds=5)))
        assert street.asha.receives("help").shown.channel == "web"
