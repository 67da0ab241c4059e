import re
from collections import Counter

import pytest

from tests.core.checkins.conftest import OTHERS
from tests.stored import everything_in


@pytest.fixture
def street(enrolled):
    street = enrolled(checkin="visit")
    street.code = re.search(r"\d{6}", street.lakshmi.receives("code").text)[0]
    street.request = street.ravi.receives("Can you visit Lakshmi (B-102) today")
    return street


def outcome(street):
    case = street.cases("checkin")[0]
    return case["state"], case["proof"]


def test_only_the_code_makes_a_visit_witnessed_and_it_is_never_stored(street):
    street.request.tap("yes").receives("ask for today's code")
    street.lakshmi.says(street.code)
    street.joseph.says(street.code)
    street.ravi.says("done").receives("send me the code")
    street.sunita.receives("Do you vouch")
    street.lakshmi.receives("this code")  # on a landline, it is read out again
    assert outcome(street) == ("open", None)

    how = street.ravi.says(street.code).receives("visit is confirmed")
    assert outcome(street) == ("done", "witnessed")
    street.ravi.says(street.code).receives("No visit of yours")
    how.tap("needs").receives("I've told Sunita and Arjun")
    street.sunita.receives("needs something")
    street.arjun.receives("needs something")
    stored = everything_in(street.stage.install.store)
    assert not re.search(rf"\b{street.code}\b|{', '.join(street.code)}", stored)


def test_the_secretary_can_vouch_which_is_only_said(street):
    street.request.tap("yes").receives("code").tap("fine").receives("send me the code")
    street.sunita.receives("Do you vouch").tap("yes").receives("Thank you")
    street.lakshmi.receives("this code")
    street.ravi.receives("All clear")
    assert outcome(street) == ("done", "said")


def test_guessing_locks_the_code(street):
    for left in ("4 tries", "3 tries", "2 tries", "one try", "any more"):
        street.ravi.says("000000").receives(left)
    street.sunita.receives("Do you vouch")
    street.ravi.says(street.code).receives("any more")
    assert outcome(street) == ("open", None)


def test_the_code_is_good_for_that_day_only(street):
    street.at("2027-03-02T00:01")
    street.skip_messages()
    street.ravi.says(street.code).receives("any more")
    street.skip_messages()
    assert outcome(street) == ("open", None)


def test_the_ladder_of_an_unconfirmed_visit(street):
    street.at("16:00")
    hours = {}
    for shown in street.unread:
        assert "visit to Lakshmi" in shown.text
        name = street.stage.neighbourhood.name_of(shown.to)
        hours.setdefault(name, []).append(shown.at.astimezone(street.zone).hour)
    street.skip_messages()
    assert hours == {"Ravi": [10], "Sunita": [12, 13, 15], "Joseph": [14, 15], "Arjun": [16]}


def test_declining_asks_the_next_and_then_the_secretary_at_once(street):
    street.request.tap("no").receives("someone else")
    street.meena.receives("Can you visit").tap("no").receives("someone else")
    street.sunita.receives("No volunteer can visit Lakshmi")


def test_a_swap_takes_the_next_turn(street):
    street.request.tap("swap").receives("next turn will be yours")
    street.meena.receives("Can you visit")
    street.meena.says(street.code)
    street.at("2027-03-02T06:59")
    street.skip_messages()
    street.at("07:00")
    street.ravi.receives("Can you visit")
    street.skip_messages()


def test_saying_you_will_visit_offers_you_the_visit(street):
    offer = street.meena.says_in_group("I'll visit Lakshmi aunty today").receives("put you down")
    offer.tap("yes").receives("today's code")
    street.ravi.receives("Meena will visit Lakshmi today")
    street.request.tap("yes").receives("out of date")
    assert [case["kind"] for case in street.cases()] == ["checkin"]


def test_no_answer_at_the_door_raises_the_alarm(street):
    street.request.tap("yes").receives("code").tap("No answer at door").receives("I've alerted")
    for name in ("Meena", "Sunita", "Joseph", "Arjun"):
        street[name].receives("Ravi knocked")
    street.lakshmi.receives("Are you all right?")
    street.ravi.says(street.code).receives("How is Lakshmi?")
    assert outcome(street) == ("open", None)


def test_turns_are_fair_and_keep_to_free_days(enrolled):
    extra = [{"name": name, "roles": "volunteer"} for name in ("Kiran", "Zoya", "Dev")]
    weekends_only = {"name": "Tara", "roles": "volunteer", "free": "Sat-Sun 08:00-18:00"}
    street, visits = enrolled(checkin="visit", others=[*OTHERS, *extra, weekends_only]), []
    for _ in range(56):
        code = re.search(r"\d{6}", next(m.text for m in street.unread if "this code" in m.text))[0]
        asked = next(m for m in street.unread if "Can you visit" in m.text)
        name = street.stage.neighbourhood.name_of(asked.to)
        visits.append((name, asked.at.astimezone(street.zone).weekday() >= 5))
        street[name].says(code)
        street.at("07:01")
        street.skip_messages()
        street.at("07:00")
    street.skip_messages()

    assert {weekend for name, weekend in visits if name == "Tara"} == {True}
    equally_free = ("Ravi", "Meena", "Kiran", "Zoya", "Dev")
    for start in range(29):
        window = visits[start : start + 28]
        for turns in (
            Counter(name for name, _ in window),
            Counter(n for n, weekend in window if weekend),
        ):
            assert max(turns[n] for n in equally_free) - min(turns[n] for n in equally_free) <= 2


def test_we_have_met_in_hindi_asks_for_the_code(street):
    street.request.tap("yes").receives("code")
    street.ravi.says("हम मिल लिए").receives("send me the code")
    street.skip_messages()


def test_going_to_see_her_is_the_visit_and_an_errand_for_her_is_not(street):
    street.meena.says("I'll go see Lakshmi aunty at 11").receives("visit")
    assert not street.cases("promise")
    street.meena.says("I'll go to the bank for Lakshmi at 11").receives("bank")


def test_the_code_counts_among_words_that_tell_of_the_visit(street):
    street.request.tap("yes").receives("code")
    street.ravi.says(f"visited aunty, code {street.code}").receives("visit is confirmed")
    assert outcome(street) == ("done", "witnessed")
