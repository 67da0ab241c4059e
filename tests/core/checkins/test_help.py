import pytest

from tests.core.checkins.conftest import OTHERS


@pytest.mark.parametrize("words", ["I fell", "bachao", "मैं गिर गई"])
def test_help_wakes_the_responders_and_the_family_at_once(street, words):
    street.at("09:00")
    street.lakshmi.receives().tap("fine").receives("Thank you")
    street.at("2027-03-01T23:30")
    street.skip_messages()
    street.lakshmi.says(words).receives("I've alerted Ravi, Meena and Arjun", "ring 112")
    for name in ("Ravi", "Meena"):
        key = "You have a key" if name == "Meena" else "Key with Meena"
        street[name].receives("Lakshmi (B-102) has called for help", words, key)
    street.arjun.receives("+919876543210", "not an emergency service")
    assert [(case["state"], case["proof"]) for case in street.cases()] == [("open", None)]


def test_key_two_raises_it_and_she_can_say_it_was_a_mistake(street):
    street.at("09:00")
    mistake = street.lakshmi.receives().tap("help").receives("I've alerted")
    street.skip_messages()
    mistake.tap("fine").receives("told everyone")
    for name in ("Ravi", "Meena", "Arjun"):
        street[name].receives("All clear")


def test_help_by_message_rings_her_back(enrolled):
    street = enrolled(channel="whatsapp", checkin="message", phone="+919800000001")
    street.lakshmi.says("I fell")
    assert [street.lakshmi.receives("alerted").shown.channel for _ in range(2)].count("call") == 1
    street.skip_messages()


def test_the_contact_can_stand_it_down(street):
    street.lakshmi.says("help")
    alert = street.arjun.receives("called for help")
    street.skip_messages()
    alert.tap("I spoke to them").receives("Thank you")
    street.ravi.receives("Arjun says that Lakshmi is all right")
    street.lakshmi.receives("they needn't come", "If you still need help")
    street.meena.receives("All clear")


def test_several_reports_are_one_alarm(street):
    street.joseph.says_in_group("Lakshmi aunty has fallen down").receives("I've alerted")
    street.lakshmi.receives("Are you all right?")
    for name in ("Ravi", "Meena", "Arjun"):
        street[name].receives("Joseph is calling for help", "Lakshmi (B-102)")
    street.sunita.says_in_group("she fell, someone help").receives("I've alerted")
    street.lakshmi.says("help").receives("I've alerted")
    assert len(street.cases()) == 1


def test_anyone_can_call_for_help_and_the_secretary_follows(street):
    street.joseph.says("I have chest pain").receives("I've alerted Ravi and Meena")
    street.skip_messages()
    street.at("07:10")
    street.sunita.receives("Joseph has called for help")


def test_with_nobody_to_alert_it_says_so(street_of):
    street = street_of({"name": "Asha"}, zone="America/New_York")
    street.asha.says("help").receives("nobody whom I can alert", "911")


def test_a_responder_who_finds_her_hurt_alerts_the_family_at_once(unanswered):
    street = unanswered
    found = (
        street.knock.tap("going")
        .receives("how you find")
        .tap("They need help")
        .receives("ring 112")
    )
    street.arjun.receives("Ravi is calling for help")
    street.skip_messages()
    found.tap("cared_for")
    street.arjun.receives("being looked after")
    street.skip_messages()


@pytest.mark.parametrize("pressed_at", ["2027-03-01T14:00", "2027-03-02T08:00"])
def test_an_old_help_button_still_calls_for_help_once(street, pressed_at):
    street.at("09:00")
    morning = street.lakshmi.receives()
    morning.tap("fine")
    street.at(pressed_at)
    street.skip_messages()
    mistake = morning.tap("help").receives("I've alerted")
    street.ravi.receives("has called for help")
    mistake.tap("fine")
    street.skip_messages()
    morning.tap("help").receives("already chose")


def test_a_flat_that_is_named_is_whose_door_to_knock_on(street):
    street.joseph.says("someone is shouting for help in b102").receives("I've alerted")
    street.arjun.receives("Joseph is calling for help", "Lakshmi (B-102)")
    street.meena.says_in_group("Lakshmi aunty has fallen")
    assert len(street.cases()) == 1
    street.skip_messages()


def test_whoever_raised_it_gets_the_buttons_on_saying_it_was_a_false_alarm(street):
    street.joseph.says_in_group("Lakshmi aunty has fallen down")
    street.skip_messages()
    street.joseph.says_in_group("she is ok now, false alarm").receives().tap("fine")
    street.arjun.receives("all right")
    street.skip_messages()


def test_someone_of_her_own_home_may_say_that_she_is_fine(enrolled):
    street = enrolled(others=[*OTHERS, {"name": "Gopal", "home": "B-102"}])
    street.lakshmi.says("help")
    street.skip_messages()
    street.gopal.says("Lakshmi is fine").receives().tap("fine")
    street.arjun.receives("all right")
    street.skip_messages()
