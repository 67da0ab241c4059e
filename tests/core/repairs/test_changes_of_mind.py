"""A home's plans change, the fault mends itself, or the vendor haggles."""

from tests.core.repairs.tower import PEOPLE


def test_a_home_that_has_agreed_speaks_of_the_day(tower):
    tower.quoted()
    tower.latest("Asha", "come into your home").tap("yes")
    tower.skip_messages()
    tower.asha.says("we have guests on Friday")
    asked = tower.asha.says("sorry I won't be home tomorrow").receives("still suit you?")
    asked.tap("no")
    tower.latest("Asha", "come into your home", "Wed 3 Mar")
    tower.ravi.receives("come into your home", "Wed 3 Mar")


def _shut_after_approval(tower):
    tower.booked()
    tower.asha.says("I won't be at home tomorrow, can we do Thursday?")
    tower.asha.receives("still suit you?").tap("no").receives("I've asked the committee")
    assert tower.repair["due"].startswith("2027-03-02")
    return tower.meena.receives("A-304 can't let Suresh in")


def test_after_approval_the_committee_can_move_it(tower):
    _shut_after_approval(tower).tap("move")
    tower.suresh.receives("is off", "A-304 can't let them in")
    assert tower.repair["due"].startswith("2027-03-03")
    assert tower.repair["waiting_for"] == ["Asha", "Ravi"]
    tower.skip_messages()


def test_or_keep_it(tower):
    _shut_after_approval(tower).tap("keep")
    tower.asha.receives("keeping the visit")
    tower.suresh.receives("A-304 may be shut")
    assert tower.repair["waiting_for"] == ["Suresh"]


def test_when_it_mends_itself_the_other_homes_are_asked(tower):
    tower.reported()
    tower.asha.says_in_group("water is back now").receives("fixed for you?").tap("yes")
    tower.ravi.receives("fixed for you?").tap("yes")
    assert tower.repair["state"] == "done"
    tower.skip_messages()


def test_a_figure_among_other_words_is_a_quote(tower):
    tower.reported()
    tower.suresh.says("first I need to see 304").receives("Can you fix")
    tower.suresh.says("300-500").receives("one fixed amount")
    tower.suresh.says("ok 1500 final").receives("₹1,500")
    tower.suresh.says("ok for you 1400").receives("quote stands")
    tower.skip_messages()


def test_done_with_two_fresh_questions_is_asked_about(tower):
    tower.booked()
    tower.asha.says("I'll pay the rent tomorrow at 10:30 am")
    tower.at("2027-03-02T10:30")
    tower.suresh.says("done")
    tower.skip_messages()
    tower.asha.says("done").receives("Which one is done?")


def test_a_vendor_who_forgot_to_say_is_told_how(tower):
    tower.booked()
    tower.at("2027-03-02T12:30")
    tower.skip_messages()
    tower.suresh.says("forgot to tell you sir").receives("as missed", "say “done”")


def test_a_vendor_who_is_passed_over_is_told(tower_of):
    tower = tower_of(*PEOPLE, {"name": "Imran", "roles": "vendor"})
    tower.reported()
    tower.suresh.says("1800")
    tower.imran.says("2500")
    tower.everyone_consents().tap("yes")
    tower.imran.receives("gone to someone else")
    tower.skip_messages()


def test_hours_given_for_one_day_say_nothing_of_later_weeks(tower):
    tower.asha.says("I'm free tomorrow 10 to 12").receives("Noted")
    tower.at("2027-03-09T09:00")
    tower.quoted()
    tower.asha.receives("When are you in?")
    tower.skip_messages()
