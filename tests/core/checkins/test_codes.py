"""A visit's code reaches only her, and proves only that day's visit."""

import re

import pytest

from tests.core.checkins.test_never_dropped import newest, states


def code_in(received):
    return re.search(r"\d{6}", received.text)[0]


@pytest.fixture
def street(enrolled):
    street = enrolled(checkin="visit")
    street.code = code_in(street.lakshmi.receives("code"))
    street.ravi.receives("Can you visit")
    return street


def test_a_visitor_can_have_three_more_codes_sent_to_her_and_the_first_still_works(street):
    for _ in range(3):
        assert not re.search(r"\d", street.ravi.says("/code").receives("giving Lakshmi").text)
        street.lakshmi.receives("this code")
    street.ravi.says("/code").receives("can't give Lakshmi another")
    street.ravi.says(street.code).receives("visit is confirmed")


def test_she_can_always_ask_for_a_code_herself(street):
    codes = [code_in(street.lakshmi.says("/code").receives("this code")) for _ in range(4)]
    street.ravi.says(street.code).receives("isn't today's code")
    street.ravi.says(codes[0]).receives("visit is confirmed")


def test_no_code_is_sent_once_guessing_has_locked_it(street):
    for _ in range(5):
        street.ravi.says("000000")
    street.skip_messages()
    street.ravi.says("/code").receives("can't give Lakshmi another")


@pytest.mark.parametrize(
    ("moment", "outcome"), [("01T23:59", ("done", "witnessed")), ("02T00:00", ("open", None))]
)
def test_a_code_lasts_until_midnight(street, moment, outcome):
    street.is_down_until(f"2027-03-{moment}")
    street.ravi.says(street.code)
    assert states(street) == [outcome]
    street.skip_messages()


def test_a_secretary_who_is_the_days_visitor_needs_the_code_too(street):
    street.sunita.says_in_group("I'll visit Lakshmi aunty today").receives().tap("yes")
    street.sunita.says("Lakshmi is fine")
    street.joseph.receives("Do you vouch")
    assert not [m for m in street.unread if m.to == street.sunita.id and "Do you vouch" in m.text]
    newest(street, "Sunita", "send me the code")
    assert states(street) == [("open", None)]


def test_once_the_visit_is_overdue_whoever_was_alerted_needs_only_a_button(street):
    street.at("16:00")
    street.skip_messages()
    street.arjun.says("Lakshmi is fine").receives("confirm with a button").tap("fine")
    assert states(street) == [("done", "said")]
    street.skip_messages()


def test_her_neighbour_needs_the_code_and_the_secretary_only_a_button(street):
    street.sunita.says("Lakshmi is fine").receives("confirm with a button")
    street.meena.says("Lakshmi is fine").receives("send me the code", "Lakshmi")
    assert states(street) == [("open", None)]
    street.skip_messages()


def test_a_code_in_writing_ignores_quiet_hours_and_is_not_sent_again_unasked(enrolled):
    street = enrolled(checkin="visit", channel="telegram", phone="")
    street.lakshmi.says("/quiet 06:00-12:00")
    street.skip_messages()
    street.ravi.says("/code").receives("giving Lakshmi")
    street.lakshmi.receives("this code")
    street.ravi.says("Lakshmi is fine").receives("send me the code")
    street.sunita.receives("Do you vouch")
