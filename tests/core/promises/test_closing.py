import pytest


@pytest.fixture
def two_bills(street):
    street.asha.says("I'll pay the electricity bill by Friday").receives("Noted")
    street.asha.says("I'll pay the water bill by Friday").receives("Noted")
    return street


def states(street):
    return [case["state"] for case in street.cases()]


def test_done_words_close_that_promise_and_no_other(two_bills):
    two_bills.asha.says_in_group("Paid the electricity bill").receives("Done: pay the electricity")
    assert states(two_bills) == ["done", "open"]


@pytest.mark.parametrize("words", ["Paid the gas bill", "I haven't paid the water bill"])
def test_other_words_close_nothing(two_bills, words):
    two_bills.asha.says_in_group(words)
    two_bills.ravi.says_in_group("Paid the water bill")
    assert states(two_bills) == ["open", "open"]


@pytest.mark.parametrize("words", ["done", "/done", "Paid the bill"])
def test_an_unclear_done_asks_which(two_bills, words):
    which = two_bills.asha.says(words).receives("Which one")
    assert states(two_bills) == ["open", "open"]
    which.tap("pay the water bill").receives("Done: pay the water bill")
    assert states(two_bills) == ["open", "done"]


def test_a_bare_done_closes_the_only_promise_in_private_but_asks_in_the_group(street):
    street.asha.says("I'll fix the gate tomorrow").receives("Noted")
    street.asha.says_in_group("done").receives("Is this done?")
    assert states(street) == ["open"]
    street.asha.says("done").receives("Done: fix the gate")


def test_a_request_waits_for_the_other_persons_button(street):
    street.asha.says_in_group("Ravi, can you return the ladder tomorrow?")
    request = street.ravi.receives("Asha asks: return the ladder")
    assert (street.case()["state"], street.case()["waiting_for"]) == ("proposed", ["Ravi"])

    for typed in ("yes", "ok I'll do it", "I'll return the ladder tomorrow"):
        street.ravi.says(typed).receives("answer with a button")
    assert street.case()["state"] == "proposed"
    request.tap("yes").receives("Noted")
    street.asha.receives("Ravi said yes").tap("done")
    street.ravi.receives("Asha confirmed it")
    assert (street.case()["state"], street.case()["proof"]) == ("done", "witnessed")


def test_the_asker_hears_of_a_no_and_of_silence(street):
    street.asha.says_in_group("Ravi, can you return the ladder on Friday?")
    street.ravi.receives("Asha asks").tap("no")
    street.asha.receives("Ravi can't", "return the ladder")

    street.asha.says_in_group("Meena, can you water the plants on Friday?")
    request = street.meena.receives("Asha asks")
    street.at("2027-03-02T15:00")
    street.asha.receives("Meena hasn't answered")
    request.tap("yes").receives("out of date")
    assert states(street) == ["cancelled", "cancelled"]


def test_the_asker_hears_at_once_if_the_request_cannot_be_delivered(street):
    street.stage.phones.switched_off.add(street.ravi.id)
    street.asha.says_in_group("Ravi, can you return the ladder tomorrow?").receives(
        "couldn't reach"
    )
    street.at("2027-03-02T16:00")
    assert states(street) == ["cancelled"]


def test_ill_do_it_takes_on_a_request_to_the_group(street):
    street.asha.says_in_group("Can someone collect the parcel tomorrow?", ref="ask")
    street.meena.says_in_group("Can someone call the plumber?")
    assert street.cases() == []
    street.ravi.says_in_group("ok I'll do it", reply_to="ask").receives(
        "Noted: “collect the parcel”"
    )
    assert street.case()["people"] == ["Ravi", "Asha"]


def test_the_person_it_was_made_to_can_witness_or_dispute_it(street):
    street.asha.says_in_group("Ravi, I'll return your ladder tomorrow").receives("Noted").tap(
        "done"
    )
    street.asha.receives("Done")
    assert street.case()["proof"] == "said"
    street.ravi.receives("Asha says this is done").tap("no")
    reopened = street.asha.receives("opened it again")
    assert (street.case()["state"], street.case()["proof"]) == ("open", None)

    reopened.tap("done").receives("Done")
    street.ravi.receives("Asha says").tap("yes")
    street.asha.receives("Ravi confirmed")
    assert street.case()["proof"] == "witnessed"


def test_a_private_promise_is_shown_to_nobody_without_a_button(street):
    street.asha.says("I'll buy Ravi's birthday present tomorrow").receives("Noted").tap("done")
    offer = street.asha.receives("Shall I ask Ravi")
    street.ravi.says("/list").receives("nothing open")
    offer.tap("ask_witness")
    street.ravi.receives("Asha says")


def test_a_miss_is_not_shown_to_the_other_person(street):
    street.asha.says_in_group("Ravi, I'll return your ladder at 6pm")
    street.at("2027-03-03T12:00")
    assert {shown.to for shown in street.unread} == {street.asha.id}
    street.skip_messages()
    assert "Missed" not in street.ravi.says("/list").receives("Asha", "ladder").text
