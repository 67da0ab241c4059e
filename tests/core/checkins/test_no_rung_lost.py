"""The ladder's times and the all-clear, to the minute and to the person."""

import re

import pytest
from msgspec.structs import replace

from core.checkins.policy import CheckInTimes
from core.effects import Remove, Save
from tests.core.checkins.conftest import OTHERS
from tests.core.checkins.test_never_dropped import newest, states
from tests.sensors import ledger


def heard(street, words=""):
    """Who got these words and when, as "Ravi 09:40". Skips all else."""
    name_of, shown = street.stage.neighbourhood.name_of, street.unread[:]
    street.skip_messages()
    return sorted(
        f"{name_of(each.to)} {each.at.astimezone(street.zone):%H:%M}"
        for each in shown
        if words in each.text
    )


def test_an_emergency_is_repeated_every_ten_minutes_by_phone(street):
    street.lakshmi.says("I fell")
    street.at("07:19")
    street.skip_messages()
    street.at("07:30")
    assert {m.channel for m in street.unread if m.to == street.ravi.id} == {"call"}
    repeats = heard(street, "Nobody has answered yet")
    assert [each for each in repeats if "Ravi" in each] == ["Ravi 07:20", "Ravi 07:30"]


@pytest.fixture
def at_night(street):
    """23:30, in quiet hours, and Lakshmi has just called for help. Gives each person's alert."""
    street.at("09:00")
    street.lakshmi.receives().tap("fine")
    street.at("23:30")
    street.skip_messages()
    street.lakshmi.says("I fell")
    alerts = {name: street[name].receives("called for help") for name in ("Ravi", "Meena", "Arjun")}
    street.skip_messages()
    return alerts


def test_news_of_an_alarm_is_not_kept_until_morning(street, at_night):
    at_night["Ravi"].tap("going")
    found = street.ravi.receives("how you find")
    assert street.lakshmi.receives("Ravi is on the way to you").shown.channel == "call"
    assert all(shown.silent for shown in street.unread)
    assert heard(street, "Ravi is going") == ["Arjun 23:30", "Meena 23:30"]
    found.tap("fine")
    assert heard(street, "is all right") == ["Arjun 23:30", "Meena 23:30"]


def test_she_is_told_at_once_that_nobody_is_coming(street, at_night):
    at_night["Arjun"].tap("fine")
    assert heard(street, "needn't come") == ["Lakshmi 23:30"]


def test_she_is_not_told_that_she_is_all_right_when_she_is_being_looked_after(street, at_night):
    at_night["Ravi"].tap("going").receives("how you find").tap("cared_for")
    assert heard(street, "all right") == []
    closed = ledger(street, "checkin.closed")[-1]
    assert (closed["well"], closed["worried"], closed["by_code"]) == (False, True, False)


def test_a_neighbour_on_the_way_holds_the_ladder_whatever_the_others_say(street, at_night):
    at_night["Ravi"].tap("going")
    at_night["Meena"].tap("no")
    at_night["Arjun"].tap("going")
    street.skip_messages()
    street.at("23:54")
    assert heard(street) == ["Ravi 23:45"]
    street.at("23:55")
    assert heard(street, "called for help") == ["Joseph 23:55", "Sunita 23:55"]


def test_the_last_to_set_out_is_the_one_who_is_waited_for(street, at_night):
    at_night["Ravi"].tap("going")
    street.at("23:40")
    at_night["Meena"].tap("going")
    street.at("23:55")
    assert heard(street, "How is Lakshmi?") == ["Meena 23:55"]


def test_the_family_is_asked_what_they_found_while_the_ladder_goes_on(street, at_night):
    street.at("23:35")
    at_night["Arjun"].tap("going")
    assert heard(street) == ["Arjun 23:35"]
    street.at("23:50")
    street.arjun.receives("How is Lakshmi?")
    assert "Ravi 23:50" in heard(street, "Nobody has answered yet")


def test_when_the_one_who_went_falls_silent_everyone_is_asked_again_at_once(unanswered):
    street = unanswered
    street.at("10:00")
    street.knock.tap("going")
    street.skip_messages()
    street.at("10:25")
    assert "Meena 10:25" in heard(street, "Nobody has answered yet")


def test_nobody_waits_for_someone_who_was_on_the_way_and_has_left(unanswered):
    street = unanswered
    street.knock.tap("going")
    street.do(street.stage.apply([Remove(street.ravi.id)]))
    assert heard(street, "Can you knock?") == ["Meena 09:40"]


def test_a_repeat_spares_the_neighbour_who_said_no_but_not_the_family_or_her(unanswered):
    street = unanswered
    street.knock.tap("no")
    street.at("10:00")
    newest(street, "Arjun", "has not answered").tap("no")
    street.skip_messages()
    street.at("11:00")
    street.lakshmi.receives("worried about you")
    assert heard(street) == ["Arjun 11:00", "Joseph 11:00", "Meena 11:00", "Sunita 11:00"]


def test_a_contact_who_is_added_during_an_alarm_hears_of_it(enrolled):
    street = enrolled(contact="")
    street.at("10:30")
    street.do(street.stage.apply([Save(replace(street.stage.person("Lakshmi"), contact="Arjun"))]))
    street.at("11:00")
    newest(street, "Arjun", "has not answered")


def test_other_flats_are_roused_only_once_nobody_but_the_caller_and_the_family_is_left(enrolled):
    street = enrolled(others=[*OTHERS, {"name": "Kiran", "home": "B-103"}])
    street.joseph.says_in_group("Lakshmi aunty has fallen down")
    alerts = [street[name].receives("calling for help") for name in ("Ravi", "Meena")]
    street.at("07:10")
    for alert in alerts:
        alert.tap("no")
    street.at("07:20")
    last = street.sunita.receives("calling for help")
    assert "Kiran" not in str(heard(street))
    last.tap("no")
    assert heard(street, "Can you knock?") == ["Kiran 07:20"]


@pytest.mark.parametrize(
    ("minutes", "worried"), [("09:00", False), ("09:10", False), ("09:20", True)]
)
def test_a_third_try_makes_the_morning_a_late_one(street, minutes, worried):
    street.at(minutes)
    street.lakshmi.receives().tap("fine")
    (closed,) = ledger(street, "checkin.closed")
    assert (closed["worried"], closed["well"], closed["proof"]) == (worried, True, "said")
    street.skip_messages()


def test_an_alarm_for_someone_who_has_moved_out_ends_at_once_but_is_no_all_clear(street, at_night):
    street.do(street.stage.apply([Remove(street.lakshmi.id)]))
    assert heard(street, "Please make sure") == ["Arjun 23:30", "Meena 23:30", "Ravi 23:30"]
    assert states(street) == [("cancelled", None)]


def test_a_pause_calls_off_the_visit_and_tells_the_volunteer(enrolled):
    street = enrolled(checkin="visit")
    street.arjun.says("/pause Lakshmi")
    newest(street, "Arjun", "Shall I pause").tap("yes")
    assert heard(street, "no need to look in") == ["Ravi 07:00"]
    assert states(street) == [("cancelled", None)]


def test_a_volunteer_is_spared_the_walk_when_someone_else_has_been(enrolled):
    street = enrolled(checkin="visit")
    street.sunita.says("Lakshmi is fine")
    newest(street, "Sunita", "confirm with a button").tap("fine")
    assert heard(street, "All clear") == ["Ravi 07:00"]
    assert states(street) == [("done", "said")]


def test_a_day_that_passes_beside_an_open_alarm_is_missed_and_the_alarm_goes_on(unanswered):
    unanswered.is_down_until("2027-03-02T09:00")
    unanswered.at("09:00")
    unanswered.is_down_until("2027-03-03T09:00")
    unanswered.at("09:00")
    assert states(unanswered) == [("open", None), ("missed", None), ("open", None)]
    unanswered.skip_messages()


def test_rungs_that_are_set_to_the_same_minute_are_all_asked(street):
    street.do(street.stage.apply([Save(CheckInTimes(unanswered_contact=40))]))
    street.at("09:40")
    everyone = ("Arjun", "Joseph", "Meena", "Ravi", "Sunita")
    assert heard(street, "has not answered") == [f"{name} 09:40" for name in everyone]


def test_her_own_word_is_passed_on_as_hers(unanswered):
    unanswered.calls[0].tap("fine").receives("Thank you")
    unanswered.ravi.receives("Lakshmi has told me")
    assert states(unanswered) == [("done", "said")]


def test_todays_code_does_not_end_yesterdays_call_for_help(enrolled):
    street = enrolled(checkin="visit")
    street.lakshmi.says("I fell")
    street.is_down_until("2027-03-02T07:00")
    street.at("07:00")
    code = re.findall(r"code: (\d{6})", " ".join(m.text for m in street.unread))[-1]
    street.meena.says(code)
    newest(street, "Meena", "How is Lakshmi?")
    assert states(street) == [("open", None), ("done", "witnessed")]


def test_the_record_says_who_was_asked_and_that_someone_went(unanswered):
    street = unanswered
    assert not street.knock.text.startswith("Nobody has answered yet")
    street.knock.tap("going").receives("how you find")
    assert ledger(street, "checkin.alerted") == [{"people": [street.ravi.id]}]
    assert len(ledger(street, "checkin.going")) == 1


def test_someone_who_said_no_earlier_is_waited_for_again_once_she_calls_for_help(unanswered):
    unanswered.knock.tap("no")
    unanswered.lakshmi.says("I fell")
    assert "Ravi" in unanswered.cases("checkin")[0]["waiting_for"]
    unanswered.skip_messages()


def test_an_alarm_that_ended_just_before_her_time_stands_for_the_check_in(street):
    street.at("08:30")
    street.lakshmi.says("help").receives("I've alerted").tap("fine")
    street.skip_messages()
    street.at("10:00")
    assert states(street) == [("done", "said")]


def test_someone_out_of_reach_is_not_waited_for_until_a_message_gets_through(street):
    street.stage.phones.switched_off.add(street.ravi.id)
    street.at("09:40")
    assert street.cases("checkin")[0]["waiting_for"] == ["Meena"]
    street.stage.phones.switched_off.clear()
    street.at("11:00")
    assert "Ravi" in street.cases("checkin")[0]["waiting_for"]
    street.skip_messages()
