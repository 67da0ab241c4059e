"""Neighbours who say no, and those who raised the alarm themselves."""

import pytest

LAKSHMI = {"name": "Lakshmi", "home": "B-102", "checkin": "message", "contact": "Arjun"}
RAVI = {"name": "Ravi", "home": "B-104", "roles": "volunteer"}
ARJUN = {"name": "Arjun", "roles": "contact"}


@pytest.fixture
def street(street_of):
    street = street_of(LAKSHMI, RAVI, ARJUN, now="2027-03-01T08:00")
    street.lakshmi.receives("Is that all right?").tap("yes")
    street.at("09:39")
    street.skip_messages()
    return street


def test_someone_who_said_no_can_go_after_all(street):
    street.at("09:40")
    thanks = street.ravi.receives("Can you knock?").tap("no").receives("asking someone else")
    street.arjun.receives("Can you find out")
    thanks.tap("going").receives("how you find Lakshmi")
    street.arjun.receives("Ravi is going")
    assert street.cases("checkin")[0]["waiting_for"] == ["Ravi"]


def test_when_nobody_is_left_that_is_said(street):
    street.at("09:40")
    street.ravi.receives("Can you knock?").tap("no").receives("asking someone else")
    street.arjun.receives("Can you find out").tap("no")
    street.arjun.receives("Everyone I can ask", "112", "again at 10:40")


def test_whoever_raised_it_is_asked_how_she_is_and_not_to_knock(street):
    street.ravi.says("Lakshmi aunty has fallen")
    street.skip_messages()
    street.at("09:49")
    street.ravi.receives("How is Lakshmi?")
    street.skip_messages()


def test_family_far_away_are_not_asked_about_the_door(street):
    street.at("10:00")
    found = street.arjun.receives("Can you find out").tap("going").receives("how you find")
    street.skip_messages()
    found.tap("I can't reach them")
    street.ravi.receives("Nobody has answered yet")
    street.skip_messages()


def test_someone_who_cannot_go_after_all_lets_the_ladder_climb(street):
    street.at("09:40")
    found = street.ravi.receives("Can you knock?").tap("going").receives("how you find")
    found.tap("no").receives("asking someone else")
    street.arjun.receives("Can you find out")


def test_words_bring_back_every_alarm_that_waits(street_of):
    elders = [{"name": name, "checkin": "message"} for name in ("Lakshmi", "Gopal")]
    street = street_of(*elders, RAVI, now="2027-03-01T08:00")
    for elder in elders:
        street[elder["name"]].receives("Is that all right?").tap("yes")
    street.at("09:40")
    street.skip_messages()
    street.ravi.says("going")
    asked = " ".join(street.ravi.receives("Can you knock?").text for _ in elders)
    assert "Lakshmi" in asked and "Gopal" in asked


def test_she_is_told_when_whoever_was_coming_is_not(street):
    street.lakshmi.says("help")
    found = street.ravi.receives("Can you knock?").tap("going").receives("how you find")
    street.skip_messages()
    found.tap("no")
    street.lakshmi.receives("Ravi can't come after all")
    street.skip_messages()
