import pytest

from core.effects import Remove


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("Sorry, I'm delayed", "Wed 3 Mar"),
        ("can't come tomorrow", "Wed 3 Mar"),
        ("I'll come on Friday", "Fri 5 Mar"),
        ("/delay Thursday", "Thu 4 Mar"),
    ],
)
def test_a_delay_needs_fresh_consent_and_approval(tower, words, day):
    tower.booked()
    tower.suresh.says(words)
    tower.meena.receives("is off", "delayed")
    assert day in tower.everyone_consents().text


def test_a_vendor_who_will_not_be_late_keeps_the_visit(tower):
    tower.booked()
    tower.suresh.says("Don't worry, it won't be late").receives("when the work")
    tower.asha.says("/delay").receives("no visit of yours")


@pytest.mark.parametrize(
    "words", ["I'm delayed", "Sorry, I'm running 2 hours late", "aaj nahi aa paunga"]
)
def test_a_vendor_can_say_in_the_group_that_they_are_late(tower, words):
    tower.booked()
    tower.kiran.says_in_group("No water in Tower A")
    tower.suresh.says_in_group("The school bus is late")
    tower.asha.says_in_group(words)
    tower.is_quiet()
    tower.suresh.says_in_group(words)
    for told in (tower.meena, tower.asha, tower.kiran):  # Kiran's home is not entered
        told.receives("is off", "delayed")
    tower.skip_messages()


def test_same_here_after_good_news_reopens_nothing(tower):
    tower.said_done()
    tower.asha.says_in_group("water is back")
    tower.skip_messages()
    tower.ravi.says_in_group("same here").receives("Is it fixed").tap("yes")
    assert tower.repair["state"] == "done"
    tower.skip_messages()


def test_a_home_can_say_that_nobody_came_once_the_time_is_up(tower):
    tower.booked()
    tower.at("2027-03-02T10:30")
    tower.asha.says("The plumber hasn't come").receives("runs until 11:00")
    tower.at("11:05")
    tower.asha.says_in_group("plumber didn't come")
    tower.meena.receives("Suresh is late")
    tower.skip_messages()


def test_a_bare_fixed_confirms(tower):
    tower.said_done()
    tower.ravi.says("fixed")
    assert tower.repair["waiting_for"] == ["Asha"]
    tower.skip_messages()


def test_a_vendor_who_only_forgot_to_say_done_can_still_say_it(tower):
    tower.booked()
    tower.at("2027-03-02T17:00")
    tower.suresh.says("Fixed the pump")
    tower.latest("Asha", "Is it fixed")
    tower.skip_messages()


def test_a_home_that_reports_after_approval_voids_nothing_and_must_confirm(tower):
    tower.booked()
    tower.kiran.says_in_group("No water in Tower A")
    assert "3 homes" in tower.card
    tower.is_quiet()
    tower.suresh.says("/done")
    for name in ("Asha", "Ravi"):
        tower.latest(name, "Is it fixed").tap("yes")
    assert (tower.repair["state"], tower.repair["waiting_for"]) == ("open", ["Kiran"])
    tower.kiran.says("it's working now")
    assert tower.repair["state"] == "done"
    tower.skip_messages()


def test_entering_a_late_home_needs_every_yes_again(tower):
    tower.booked()
    tower.kiran.says_in_group("No water in Tower A")
    tower.suresh.says("/enter A-101")
    assert tower.repair["waiting_for"] == ["Asha", "Ravi", "Kiran"]
    tower.skip_messages()


def test_a_home_that_leaves_a_booked_visit_is_off_the_work_order(tower):
    tower.booked()
    tower.ravi.says("withdraw my report")
    tower.latest("Ravi", "no longer part of it")
    tower.suresh.receives("Work order", "Homes to be entered: A-304.")


@pytest.mark.parametrize("words", [None, "still broken", "Still no water", "abhi bhi kharab hai"])
def test_still_broken_reopens_it_and_earlier_confirmations_lapse(tower, words):
    tower.said_done()
    tower.latest("Asha", "Is it fixed").tap("yes")
    question = tower.latest("Ravi", "Is it fixed")
    tower.ravi.says(words) if words else question.tap("no")
    tower.meena.receives("A-502 says that it is still broken")
    assert [each for each in tower.unread if each.to == tower.asha.id and "A-502 says" in each.text]
    approval = tower.everyone_consents()
    assert "₹1,800 in all" in approval.text
    approval.tap("yes")
    tower.suresh.says("/done")
    assert tower.repair["waiting_for"] == ["Asha", "Ravi"]
    tower.skip_messages()


@pytest.mark.parametrize(("day", "states"), [("04", ["open"]), ("20", ["done", "open"])])
def test_the_same_fault_reopens_it_only_soon_after(tower, day, states):
    tower.closed()
    tower.at(f"2027-03-{day}T08:00")
    tower.kiran.says_in_group("No water in Tower A")
    assert [case["state"] for case in tower.cases("repair")] == states
    tower.skip_messages()


def test_it_reopens_even_if_the_vendor_has_gone(tower):
    tower.closed()
    tower.do(tower.stage.apply([Remove(tower.suresh.id)]))
    tower.asha.says("still broken")
    tower.latest("Meena", "no other vendor")
    tower.skip_messages()


def test_a_silent_home_is_reminded_and_then_the_committee_may_close_it(tower):
    tower.said_done()
    tower.latest("Asha", "Is it fixed").tap("yes")
    tower.skip_messages()
    tower.at("2027-03-04T12:00")
    tower.ravi.receives("A reminder", "Is it fixed")
    tower.ravi.receives("A reminder", "Is it fixed")
    assert tower.repair["state"] == "open"
    tower.meena.receives("A-502 did not answer").tap("yes").receives("not confirmed by A-502")
    assert [tower.repair[key] for key in ("state", "proof")] == ["done", "said"]
    assert "not confirmed by 1 home" in tower.card
    tower.skip_messages()


@pytest.mark.parametrize("words", ["Paid the water bill", "water is back in Tower B"])
def test_other_good_news_confirms_nothing(tower, words):
    tower.said_done()
    tower.asha.says_in_group(words)
    assert tower.repair["waiting_for"] == ["Asha", "Ravi"]
    tower.skip_messages()


def test_a_fault_that_mends_itself_closes_and_the_visit_is_cancelled(tower):
    tower.booked()
    for home in (tower.asha, tower.ravi):
        home.says_in_group("water is back").receives("fixed for you").tap("yes")
    tower.suresh.receives("is off", "Every home says")
    assert tower.repair["state"] == "done"
    tower.skip_messages()


@pytest.mark.parametrize("words", ["Any update?", "any update on the water?", "koi update?"])
def test_any_update_gets_the_answer_and_only_those_in_it_see_which_home(tower, words):
    tower.quoted()
    tower.asha.receives().tap("yes")
    tower.skip_messages()
    tower.asha.says_in_group(words).receives("waiting for A-502 to agree")
    tower.kiran.says(words).receives("waiting for 1 home to agree")
