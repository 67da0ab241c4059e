import pytest

from tests.core.introductions.neighbours import (
    STITCHING,
    WORKSHOP,
    booked,
    has_card,
    proposed,
    state,
)


def test_a_first_need_asks_for_a_name_only_card_and_then_looks(street):
    has_card(street.dorothy, WORKSHOP)
    street.asha.says(STITCHING).receives("only your name, Asha").tap("yes")
    street.asha.receives("I'm looking now")
    street.asha.receives("Would you like to meet", "You are looking for", "Dorothy's card")
    street.dorothy.receives("Asha is looking for", "From your card")


def test_a_search_with_no_card_says_what_it_waits_for(street):
    street.asha.says(STITCHING).receives("only your name").tap("no")
    street.asha.receives("only once you have a card")
    for words in ("list", "any update?"):
        street.asha.says(words).receives("I'm looking for: someone to stitch")


def test_a_bare_time_suggests_itself_for_the_meeting(street):
    proposed(street)
    street.dorothy.says("Saturday at 11").receives("Shall I suggest", "Sat 6 Mar")


def test_a_yes_can_be_taken_back_before_numbers_are_shared(street):
    has_card(street.dorothy, WORKSHOP)
    street.asha.says(STITCHING).receives("only your name").tap("yes").receives("looking now")
    waiting = street.asha.receives("Would you like to meet").tap("yes").receives("whether it is on")
    waiting.tap("no").receives("Nobody is told")
    street.dorothy.receives("Would you like to meet").tap("yes").receives("whether it is on")
    assert [case["state"] for case in street.cases("introduction")] == ["proposed"]


def test_a_trade_with_its_qualification_is_drafted(street):
    street.ravi.says("/about Chartered accountant. I play badminton on weekends.")
    street.ravi.receives("Chartered accountant", "I play badminton")


def test_saying_what_one_does_offers_a_card_but_only_in_private(street):
    street.ravi.says_in_group("I'm a physiotherapist").says("I'm a bit late").says(
        "I love this song"
    )
    street.is_quiet()
    street.ravi.says("I'm a physiotherapist").receives("Here is a card", "physiotherapist")


@pytest.mark.parametrize(
    "words",
    [
        "I can't make it tomorrow, can we move it to Friday 5pm?",
        "kal nahi aa paunga, shukravar shaam 5 baje rakh lein?",
    ],
)
def test_loose_words_move_a_meeting_only_by_a_button(street, words):
    booked(street)
    offer = street.asha.says(words).receives("Shall I suggest", "Fri 5 Mar at 5:00 pm")
    assert state(street) == "open"
    offer.tap("move")
    for resident in (street.asha, street.dorothy):
        resident.receives("is off")
        resident.receives("a new time", "Fri 5 Mar at 5:00 pm")


def test_a_meeting_is_kept_or_called_off_in_plain_words(street):
    booked(street)
    street.asha.says("I can't come tomorrow").receives("another time, or to call it off").tap(
        "keep"
    )
    assert state(street) == "open"
    street.asha.says("please cancel the meeting with Dorothy").receives("call it off").tap("no")
    street.asha.receives("is off")
    street.dorothy.receives("is off")


def test_thinking_it_over_is_neither_a_yes_nor_a_promise(street):
    proposed(street)
    street.dorothy.says("Sounds great, I'll check with Priya").receives("when you know")
    assert [(case["kind"], case["state"]) for case in street.cases()] == [
        ("introduction", "proposed")
    ]


def test_saying_that_they_met_brings_the_buttons_back(street):
    booked(street)
    street.at("2027-03-02T20:00")
    street.skip_messages()
    street.asha.says("we met, it went really well").receives("with a button", "How did it go")
