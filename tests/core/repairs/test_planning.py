from decimal import Decimal

import pytest

from core.effects import Remove
from intents.faults.prices import fixed_amount
from tests.core.repairs.tower import ASHA, MEENA, PEOPLE, RAVI, SURESH

GOPAL = {"name": "Gopal", "roles": "vendor", "trades": "Plumber"}
FARAH = {"name": "Farah", "roles": "secretary"}


@pytest.mark.parametrize(
    "text",
    ["1800", "1,800", "₹1,800.00", "Rs. 1800/-", "Rs.1800", "INR 1,800", "1.8k", "१८०० रुपये"],
)
def test_an_amount_is_read_however_it_is_written(text):
    assert fixed_amount(text, "INR").amount == Decimal(1800)


@pytest.mark.parametrize(
    "text",
    [
        *("", "free", "-1800", "1500-2000", "about 1800", "1800 plus parts", "1800 + GST"),
        *("300/hour", "300 per hour", "$20", "18,00", "1.800", "1e9", "9" * 40, "nan", ".5"),
    ],
)
def test_what_is_not_one_fixed_amount_is_no_quote(text):
    assert fixed_amount(text, "INR") is None


@pytest.mark.parametrize("words", ["1800", "Rs 1,800 for the pump", "It will cost 1800"])
def test_a_vendor_quotes_in_plain_words(tower, words):
    tower.reported()
    tower.suresh.says(words).receives("is noted", "₹1,800")
    tower.skip_messages()


def test_the_currency_follows_the_country(tower_of):
    tower = tower_of(*PEOPLE, zone="Europe/London")
    tower.reported()
    tower.suresh.says("/quote ₹1800").receives("fixed amount in GBP")
    tower.suresh.says("/quote 99.5").receives("£99.50")
    tower.skip_messages()


def test_a_resident_cannot_quote_and_a_vendor_cannot_finish_unapproved_work(tower):
    tower.quoted()
    tower.skip_messages()
    tower.asha.says("/quote 5").receives("Only a vendor")
    tower.suresh.says("/done").receives("nothing that you can mark done", "water problem")


def test_only_the_vendor_is_told_to_wait_for_the_work_order(tower_of):
    tower = tower_of(*PEOPLE, {"name": "Sunita", "roles": "secretary"})
    tower.reported()
    tower.skip_messages()
    assert "work order" not in tower.sunita.says("/quote Suresh 1800").receives("is noted").text
    tower.suresh.says("/quote 1700").receives("is noted", "work order")
    tower.skip_messages()


def test_a_second_quote_is_set_beside_the_first(tower_of):
    tower = tower_of(*PEOPLE, GOPAL)
    tower.quoted()
    first = tower.everyone_consents()
    tower.gopal.says("/quote 1500").receives("is noted")
    tower.meena.receives("Suresh: ₹1,800", "Gopal: ₹1,500").tap("Gopal")
    first.tap("yes").receives("out of date")
    assert "Gopal" in tower.everyone_consents().text


def test_a_quote_that_is_turned_down_spends_nothing(tower):
    tower.quoted()
    tower.everyone_consents().tap("no")
    tower.suresh.receives("has not accepted")
    tower.latest("Meena", "no other vendor")
    tower.suresh.says("/quote 1500")
    assert "₹1,500" in tower.everyone_consents().text


def test_nothing_raises_the_amount_without_a_new_approval(tower):
    tower.booked()
    tower.suresh.says("/quote 2500")
    tower.meena.receives("is off", "₹2,500")
    assert tower.repair["waiting_for"] == ["Asha", "Ravi"]
    assert "₹2,500" in tower.everyone_consents().text


def test_above_the_cap_a_second_person_approves(tower_of):
    tower = tower_of(*PEOPLE, FARAH)
    tower.settings(spending_cap=Decimal(1000), second_approver="Farah")
    tower.quoted()
    tower.everyone_consents().tap("yes")
    tower.farah.receives("above the spending cap", "Meena").tap("yes")
    tower.suresh.receives("Work order")
    tower.skip_messages()


def test_above_the_cap_one_person_alone_cannot_approve(tower):
    tower.settings(spending_cap=Decimal(1000))
    tower.quoted()
    tower.everyone_consents().tap("yes").receives("nobody left who may approve")


def test_consent_can_be_withdrawn_until_approval_and_no_later(tower):
    tower.quoted()
    tower.asha.receives().tap("yes")
    take_back = tower.asha.receives("take this back")
    tower.ravi.receives().tap("yes")
    approval = tower.meena.receives("Approve")
    take_back.tap("no")
    approval.tap("yes").receives("out of date")
    tower.everyone_consents().tap("yes")
    tower.latest("Suresh", "Work order", "Wed 3 Mar")
    tower.skip_messages()
    tower.asha.says("I withdraw my consent").receives("already approved")
    tower.meena.receives("Shall I find another date?")


def test_a_typed_yes_lets_nobody_in(tower):
    tower.quoted()
    tower.skip_messages()
    tower.asha.says("yes").receives("with a button", "come into your home")
    assert tower.repair["waiting_for"] == ["Asha", "Ravi"]


def test_new_hours_that_still_fit_void_nothing(tower):
    tower.quoted()
    approval = tower.everyone_consents()
    tower.ravi.says("/free Mon-Fri 09:00-17:00").receives("You are free")
    approval.tap("yes").receives("Work order")
    tower.skip_messages()


@pytest.mark.parametrize(
    "words", ["I'm free Thursday 9-11 am", "Thu 9 to 11 am", "गुरुवार सुबह 9 से 11 बजे"]
)
def test_a_home_whose_hours_are_not_known_is_asked(tower_of, words):
    tower = tower_of(ASHA, {"name": "Ravi", "home": "A-502"}, MEENA, SURESH)
    tower.quoted()
    tower.ravi.receives("When are you in?")
    tower.is_quiet()
    tower.ravi.says(words)
    assert "Thu 4 Mar at 10:00" in tower.everyone_consents().text


def test_a_question_held_for_the_morning_does_not_come_as_a_reminder(tower_of):
    tower = tower_of(*PEOPLE, now="2027-03-01T23:00")
    tower.reported()
    tower.at("07:30")
    assert tower.suresh.receives("fixed price").text.startswith("Can you fix")


def test_a_vendor_who_has_finished_with_no_approval_is_told_why_it_does_not_count(tower):
    tower.quoted()
    tower.suresh.says("Fixed the pump").receives("No visit has been approved", "waiting for")
    assert tower.repair["proof"] is None
    tower.skip_messages()


def test_a_vendor_is_not_offered_to_two_repairs_at_one_time(tower):
    tower.booked()
    tower.kiran.says("My kitchen tap is leaking")
    tower.skip_messages()
    tower.suresh.says("/quote 500").receives("noted")
    tower.kiran.receives("Tue 2 Mar", "at 11:00 am")


def test_any_resident_answers_for_the_home(tower_of):
    tower = tower_of(*PEOPLE, {"name": "Dev", "home": "a 304"})
    tower.quoted()
    ashas = tower.asha.receives("come into your home")
    tower.dev.receives("come into your home").tap("yes")
    ashas.tap("yes")
    assert tower.repair["waiting_for"] == ["Ravi"]
    tower.skip_messages()


def test_when_every_home_refuses_the_committee_is_told_why(tower_of):
    tower = tower_of(ASHA, RAVI | {"free": "Mon-Fri 14:00-16:00"}, MEENA, SURESH)
    tower.quoted()
    tower.ravi.receives("exception").tap("no").receives("That's fine")
    tower.asha.receives("exception").tap("no").receives("That's fine")
    tower.meena.receives("No time in the next 14 days", "A-304 and A-502").tap("retry")
    tower.meena.receives("No time in the next 14 days")
    tower.ravi.says("/free Sat 10:00-12:00; Fri 11:00-13:00")
    assert "Fri 5 Mar at 11:00" in tower.everyone_consents().text


def test_a_silent_vendor_is_reminded_and_then_the_committee_hears(tower):
    tower.reported()
    tower.at("2027-03-02T10:00")
    tower.suresh.receives("A reminder")
    tower.suresh.receives("A reminder")
    tower.at("11:00")
    tower.meena.receives("no answer from Suresh").tap("cancel")
    assert tower.repair["state"] == "cancelled"
    tower.skip_messages()


def test_a_proposal_lapses_at_its_time_and_its_buttons_with_it(tower):
    tower.quoted()
    approval = tower.everyone_consents()
    tower.at("2027-03-02T10:00")
    tower.latest("Meena", "can't go ahead")
    approval.tap("yes").receives("out of date")
    assert "Wed 3 Mar" in tower.everyone_consents().text


def test_the_committee_can_go_on_without_entering_a_silent_home(tower_of):
    tower = tower_of(ASHA, {"name": "Ravi", "home": "A-502"}, MEENA, SURESH)
    tower.quoted()
    tower.at("2027-03-02T12:00")
    tower.meena.receives("no answer from A-502").tap("skip")
    tower.asha.receives("Homes to be entered: A-304.")
    tower.latest("Ravi", "without anyone entering your home")


def test_with_no_committee_the_secretary_approves(tower_of):
    tower = tower_of(ASHA, RAVI, SURESH, MEENA | {"roles": "secretary"})
    tower.booked()
    assert tower.repair["waiting_for"] == ["Suresh"]


def test_with_nobody_in_charge_nothing_is_ordered_and_nothing_breaks(tower_of):
    tower = tower_of(ASHA, RAVI, SURESH)
    tower.quoted()
    for name in ("Asha", "Ravi"):
        tower.latest(name).tap("yes")
    tower.at("2027-04-01T09:00")
    assert not [each for each in tower.unread if each.document]
    assert tower.repair["state"] == "open"
    tower.skip_messages()


def test_a_vendor_who_leaves_takes_the_visit_with_them(tower):
    tower.booked()
    tower.do(tower.stage.apply([Remove(tower.suresh.id)]))
    tower.asha.receives("is off", "no longer on the roster")
    tower.latest("Meena", "no other vendor")
    tower.skip_messages()
