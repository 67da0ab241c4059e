"""Short follow-ups, which mean something only after what was just said."""

import pytest


@pytest.fixture
def street(street_of):
    return street_of({"name": "Asha"}, {"name": "Ravi"})


def test_the_verb_alone_with_a_new_time_amends(street):
    street.asha.says("kal shaam 6 baje maintenance de dungi").receives("Noted")
    street.asha.says("nahi yaar parso dungi").receives("Changed: maintenance", "Wed 3 Mar")
    assert len(street.cases()) == 1


def test_a_new_day_said_in_the_group_is_asked_about(street):
    street.asha.says_in_group("I'll fix the gate on Saturday").receives("Noted")
    street.asha.says_in_group("sorry, can't do Saturday, will do it Sunday")
    street.asha.receives("Shall I move this one?").tap("yes").receives("Changed", "Sun 7 Mar")


def test_tomorrow_answers_is_it_done_hours_later(street):
    street.asha.says("I'll email the auditor by 4 pm")
    street.at("19:00")
    street.skip_messages()
    street.asha.says("kal karungi").receives("Changed: email the auditor", "Tue 2 Mar")


def test_a_loose_time_answers_what_time(street):
    noted = street.asha.says("I'll submit the form at 4").receives("Noted")
    for words, time in (("6", "6:00 pm"), ("no, 7:30", "7:30 pm")):
        noted.tap("change").receives("When would you like")
        noted = street.asha.says(words).receives("Changed", time)


def test_checking_with_someone_is_neither_a_yes_nor_a_promise(street):
    street.asha.says_in_group("Ravi, could you water my plants on Sunday?")
    street.ravi.receives("Asha asks")
    street.ravi.says("Sounds great, I'll check with Priya").receives("Take your time", "Asha asks")
    assert [case["state"] for case in street.cases()] == ["proposed"]


def test_which_one_is_answered_in_words_or_overtaken(street):
    for bill in ("gas", "electricity", "water"):
        street.asha.says(f"I'll pay the {bill} bill on Friday").receives("Noted")
    street.asha.says("done").receives("Which one")
    street.asha.says("the bill one").receives("Which one")
    street.asha.says("the gas one").receives("Done: pay the gas bill")

    street.asha.says("done").receives("Which one")
    street.asha.says("paid the water bill").receives("Done: pay the water bill")
    street.asha.says("lovely weather")
    assert street.case("electricity")["state"] == "open"


def test_another_time_for_a_request_is_told_how(street):
    street.asha.says_in_group("Ravi, can you bring the ladder tomorrow?")
    street.ravi.receives("Asha asks")
    for words in ("Thursday", "I'll bring the ladder on Wednesday"):
        street.ravi.says(words).receives("To offer another time", "Asha asks")


def test_a_habit_moved_to_another_day_keeps_its_hour(street):
    street.asha.says("I'll take the bins out every Monday at 8 pm").receives("Noted")
    street.asha.says("make it Tuesdays").receives("every Tuesday", "8:00 pm")


def test_a_witness_who_types_done_gets_the_button(street):
    street.asha.says_in_group("Ravi bhai kal subah motor chalu kar dena")
    street.ravi.receives("Asha asks: motor chalu kar dena").tap("yes").says("kar diya")
    street.skip_messages()
    street.asha.says("haan ho gaya").receives("with a button", "Ravi says this is done")


def test_cancel_does_not_deny_what_is_open(street):
    street.asha.says_in_group("Ravi, can you bring the ladder tomorrow?")
    street.ravi.receives("Asha asks")
    street.ravi.says("cancel").receives("couldn't match")


def test_a_request_that_quiet_hours_would_hold_too_long_is_handed_back(street):
    street.at("23:30")
    street.asha.says_in_group("Ravi, can you switch off the motor at 6 am?").receives("quiet time")
    street.at("12:00")
    assert street.case()["state"] == "cancelled"


def test_done_means_the_dose_just_asked_about_and_not_the_mornings(street):
    street.at("06:00")
    street.asha.says("remind me every day at 8 am and 8 pm to take my tablets")
    street.at("20:01")
    street.skip_messages()
    street.asha.says("done").receives("Done")
    assert [case["due"][11:16] for case in street.cases() if case["state"] == "done"] == ["20:00"]


def test_arriving_nowhere_in_particular_sets_off_only_what_waited_for_a_place(street):
    street.asha.says("I'll pay the bill on 20 March").receives("Noted")
    street.asha.says("remind me to water the plants when I get home").receives()
    street.asha.says("/arrived").receives("water the plants")
