"""Ways in which an alarm could slip away without anyone knowing how she is."""

import re

import pytest

from tests.core.checkins.conftest import OTHERS


def states(street):
    return [(case["state"], case["proof"]) for case in street.cases("checkin")]


def newest(street, name, words):
    """Skips all else."""
    me = street[name]
    street.unread[:] = [m for m in street.unread if m.to == me.id and words in m.text][-1:]
    return me.receives(words)


def test_the_mornings_start_does_not_drop_a_second_call_for_help(enrolled):
    street = enrolled(checkin_at="11:00")
    street.lakshmi.says("help")
    newest(street, "Lakshmi", "alerted").tap("fine")
    street.at("10:55")
    street.lakshmi.says("I fell")
    street.skip_messages()
    street.at("11:05")
    newest(street, "Sunita", "called for help")


def test_speech_on_todays_call_does_not_end_yesterdays_alarm(unanswered):
    unanswered.at("2027-03-02T09:00")
    call = newest(unanswered, "Lakshmi", "daily check-in")
    unanswered.lakshmi.says_aloud(call.button("fine")).receives("please press")
    assert states(unanswered) == [("open", None)] * 2


def test_a_no_to_a_missed_call_does_not_spare_anyone_a_call_for_help(unanswered):
    unanswered.knock.tap("no")
    unanswered.lakshmi.says("I fell")
    newest(unanswered, "Ravi", "called for help")


def test_the_familys_finding_out_does_not_hold_back_the_neighbours(street):
    street.lakshmi.says("I fell")
    newest(street, "Arjun", "called for help").tap("going")
    street.at("07:10")
    newest(street, "Sunita", "called for help")


def test_everyone_hears_when_the_one_who_went_finds_her_hurt(street):
    street.lakshmi.says("help")
    newest(street, "Ravi", "called for help").tap("going")
    newest(street, "Ravi", "how you find").tap("help")
    assert {m.to for m in street.unread if "Ravi is calling for help" in m.text} == {
        street[name].id for name in ("Meena", "Arjun", "Sunita", "Joseph")
    }
    street.skip_messages()


def test_a_responder_who_was_out_of_reach_is_tried_again(street):
    street.stage.phones.switched_off.add(street.ravi.id)
    street.at("10:30")
    street.stage.phones.switched_off.clear()
    street.at("11:00")
    newest(street, "Ravi", "Nobody has answered yet")


def test_an_outage_does_not_rouse_every_flat(enrolled):
    street = enrolled(others=[*OTHERS, *({"name": f"Neighbour{n}"} for n in range(60))])
    street.stage.phones.switched_off |= set(street.stage.neighbourhood.people)
    street.at("12:00")
    assert 5 < len(street.cases()[0]["people"]) < 30


def test_a_pause_for_hospital_asks_before_it_stands_yesterdays_alarm_down(unanswered):
    street = unanswered
    street.at("2027-03-02T08:00")
    street.arjun.says("/pause Lakshmi")
    newest(street, "Arjun", "Shall I pause").tap("yes")
    assert states(street) == [("open", None)]
    newest(street, "Arjun", "still open").tap("cared_for")
    newest(street, "Ravi", "Nothing more is needed")


@pytest.mark.parametrize("words", ["my father collapsed", "I fell in the bathroom"])
def test_two_emergencies_are_not_taken_for_one(street, words):
    street.lakshmi.says("I fell in the bathroom")
    street.ravi.says_in_group(words)
    newest(street, "Meena", words)
    assert len(street.cases()) == 2


class TestVisits:
    @pytest.fixture
    def street(self, enrolled):
        return enrolled(checkin="visit")

    def test_a_vouch_for_the_morning_does_not_end_a_later_call_for_help(self, street):
        street.ravi.says("done")
        vouch = newest(street, "Sunita", "Do you vouch")
        street.lakshmi.says("I fell")
        vouch.tap("yes")
        street.skip_messages()
        assert states(street) == [("open", None)]

    def test_a_volunteer_who_said_no_cannot_close_it_with_a_word(self, street):
        newest(street, "Ravi", "Can you visit").tap("no")
        street.ravi.says("Lakshmi is fine")
        newest(street, "Ravi", "send me the code")
        assert states(street) == [("open", None)]

    def test_someone_is_still_sent_while_yesterdays_alarm_is_open(self, street):
        street.at("2027-03-02T07:00")
        code = re.findall(r"code: (\d{6})", " ".join(m.text for m in street.unread))[-1]
        newest(street, "Meena", "Can you visit")
        street.meena.says(code)
        newest(street, "Arjun", "All clear")
        assert states(street) == [("done", "said"), ("done", "witnessed")]

    def test_a_vouch_for_yesterday_does_not_stand_for_today(self, street):
        street.ravi.says("done")
        vouch = newest(street, "Sunita", "Do you vouch")
        street.at("2027-03-02T08:00")
        vouch.tap("yes")
        street.skip_messages()
        street.at("12:00")
        newest(street, "Sunita", "is not confirmed")
        assert states(street) == [("done", "said"), ("open", None)]
