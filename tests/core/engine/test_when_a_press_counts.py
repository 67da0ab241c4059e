"""A press counts for one person, in time and once. An old "I need help" is the exception."""

import pytest
from msgspec.structs import replace

from core.effects import Save
from core.people import Address
from core.turns import Tap
from tests.core.checkins.conftest import LAKSHMI, OTHERS
from tests.sensors import ledger


@pytest.fixture
def request_to_ravi(street):
    street.asha.says_in_group("Ravi, can you return the ladder on Friday?")
    return street.ravi.receives("Asha asks")


@pytest.fixture
def morning(street_of):
    """Lakshmi's first call of the day."""
    street = street_of(LAKSHMI, *OTHERS, now="2027-03-01T07:00")
    street.lakshmi.receives("Is that all right?").tap("yes")
    street.skip_messages()
    street.at("09:00")
    return street.lakshmi.receives("Are you well?")


@pytest.mark.parametrize(("moment", "state"), [("14:59", "open"), ("15:00", "cancelled")])
def test_a_yes_expires_on_time_even_if_no_timer_has_fired(street, request_to_ravi, moment, state):
    street.is_down_until(f"2027-03-02T{moment}")
    request_to_ravi.tap("yes")
    assert street.case()["state"] == state
    street.skip_messages()


def test_a_spoken_yes_agrees_to_nothing_but_a_spoken_done_will_do(street, request_to_ravi):
    street.ravi.says_aloud(request_to_ravi.button("yes")).receives("answer with a button")
    assert street.case()["state"] == "proposed"
    noted = request_to_ravi.tap("yes").receives("Noted")
    street.ravi.says_aloud(noted.button("done"))
    assert street.case()["state"] == "done"
    answers = [(each["choice"], each.get("how")) for each in ledger(street, "question.answered")]
    assert answers == [("yes", None), ("done", "spoken")]
    street.skip_messages()


@pytest.mark.parametrize("index", ["2", "x", "²"])
def test_a_button_that_was_never_offered_changes_nothing(street, request_to_ravi, index):
    assert len(request_to_ravi.choices) == 2
    street.ravi.presses(request_to_ravi.button("yes")[:-1] + index).receives("no longer works")
    assert street.case()["state"] == "proposed"


def test_a_stranger_cannot_use_a_forwarded_button(street, request_to_ravi):
    tap = street.stage.turn("Ravi", Tap(request_to_ravi.button("yes")))
    street.do(street.stage.take(replace(tap, sender=Address("web", "stranger"))))
    assert "for someone else" in street.unread.pop().text
    assert street.case()["state"] == "proposed"


def test_a_question_that_was_asked_twice_is_answered_once(morning):
    street = morning.resident.street
    street.at("09:10")
    street.lakshmi.receives("Are you well?").tap("skip")
    street.skip_messages()
    morning.tap("skip").receives("already chose")


def test_a_help_button_works_even_as_its_question_expires(morning):
    street = morning.resident.street
    street.is_down_until("2027-03-08T09:00")
    morning.tap("help")
    assert [m for m in street.unread if m.to == street.ravi.id and "called for help" in m.text]
    street.skip_messages()


def test_using_one_old_help_button_does_not_use_up_another(morning):
    street = morning.resident.street
    morning.tap("fine").receives("Thank you")
    street.joseph.says_in_group("Lakshmi aunty has fallen down")
    call_back = street.lakshmi.receives("Are you all right?")
    call_back.tap("fine")
    for old in (morning, call_back):
        street.skip_messages()
        old.tap("help").receives("I've alerted").tap("fine")
    street.skip_messages()


def test_at_a_shared_phone_an_old_help_button_does_not_ask_who_is_speaking(morning):
    street = morning.resident.street
    morning.tap("fine").receives("Thank you")
    joseph = replace(street.stage.person("Joseph"), linked=street.stage.person("Lakshmi").linked)
    street.do(street.stage.apply([Save(joseph)]))
    street.skip_messages()
    morning.tap("help")
    street.ravi.receives("Lakshmi (B-102) has called for help")
    street.skip_messages()


@pytest.mark.parametrize(
    ("channel", "asked"), [("web", ["Ravi", "Meena", "Arjun"]), ("telegram", [])]
)
def test_after_an_outage_at_night_only_an_alarm_is_put_again_at_once(morning, channel, asked):
    street = morning.resident.street
    morning.tap("fine")
    street.at("20:00")
    street.joseph.says_in_group("Sunita, can you return the ladder on Friday?")
    street.at("23:30")
    street.lakshmi.says("I fell")
    street.skip_messages()
    street.at("23:31")
    street.run(street.stage.scheduler.offer_again(channel, street.stage.now))
    street.at("23:32")
    for name in asked:
        street[name].receives("I was offline", "called for help")
