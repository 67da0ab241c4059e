import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.effects import Remove
from tests.core.introductions.neighbours import (
    ASHA,
    DOROTHY,
    RAVI,
    STITCHING,
    WORKSHOP,
    booked,
    has_card,
    proposed,
    state,
)
from tests.street import Street


def test_only_two_yeses_book_it_and_share_numbers(street):
    ashas, dorothys = proposed(street)
    assert ashas.text.split(" with ")[0] == dorothys.text.split(" with ")[0]
    assert "at the library" in ashas.text and WORKSHOP in ashas.text and "98765" not in ashas.text
    ashas.tap("yes").receives("I'll tell you")
    street.dorothy.says("yes").receives("answer with a button")
    assert state(street) == "proposed"
    dorothys.tap("yes")
    street.asha.receives("Confirmed", "+919876543211")
    street.dorothy.receives("Confirmed", "+919876543210")
    assert state(street) == "open"


@pytest.mark.parametrize(
    "words", ["Sounds great, I'll check with Priya", "Tuesday, if the weather holds"]
)
def test_words_are_no_yes(street, words):
    proposed(street)[0].tap("yes")
    street.dorothy.says(words)
    assert state(street) == "proposed"
    assert not any("98765" in message.text for message in street.unread)
    street.skip_messages()


def test_a_no_cannot_be_told_from_silence(street_of):
    def what_asha_sees(dorothy_declines):
        street = street_of(ASHA, DOROTHY, RAVI)
        ashas, dorothys = proposed(street)
        has_card(street.ravi, "I am a tailor")
        if dorothy_declines:
            dorothys.tap("no").receives("Nobody is told")
        ashas.tap("yes").says("/list").says("/needs")
        street.at("2027-03-03T09:00")
        seen = [(m.at, m.text) for m in (*street.unread, *street.edits) if m.to == street.asha.id]
        street.skip_messages()
        return seen

    seen = what_asha_sees(dorothy_declines=True)
    assert seen == what_asha_sees(dorothy_declines=False)
    assert any("not confirmed in time" in text for _, text in seen)
    assert any("with Ravi?" in text for _, text in seen)


def test_a_yes_that_is_taken_back_books_nothing(street):
    ashas, dorothys = proposed(street)
    dorothys.tap("yes").receives("I'll tell you")
    street.dorothy.says("/calloff").receives("Nobody is told")
    ashas.tap("yes").receives("I'll tell you")
    assert state(street) == "proposed"
    street.asha.says("/calloff").receives()
    assert state(street) == "cancelled"


def test_whoever_asked_or_said_yes_hears_that_it_lapsed(street):
    proposed(street)[1].tap("yes").receives("I'll tell you")
    street.at("2027-03-02T09:00")
    assert "look" in street.asha.receives("not confirmed in time").text
    assert "look" not in street.dorothy.receives("not confirmed in time").text


def test_a_booking_ends_the_need_and_is_remembered_two_hours_before(street):
    booked(street)
    assert "stitch" not in street.asha.says("/needs").receives().text
    street.at("2027-03-02T07:59")
    street.is_quiet()
    street.at("08:00")
    street.asha.receives("Dorothy")
    street.dorothy.receives("Asha")


def test_quiet_hours_send_nobody_to_a_meeting_that_is_off(street):
    booked(street)
    street.at("2027-03-02T06:30")
    street.dorothy.says("/calloff").receives("is off")
    assert b"STATUS:CANCELLED" in street.asha.receives("is off").shown.document.content


def test_a_declined_pair_is_not_offered_again_in_either_direction(street):
    proposed(street)[0].tap("no").receives("won't suggest it again")
    street.at("2027-03-05T12:00")
    street.asha.says("/need a tailor").receives("no good match")
    street.dorothy.says("/need a chess partner").receives("no good match")


def test_the_time_suits_both_and_nobody_is_asked_to_two_at_once(street_of):
    street = street_of(
        ASHA | {"free": "Thu 09:00-15:00"}, DOROTHY | {"free": "Thu 14:00-16:00"}, RAVI
    )
    assert "Thu 4 Mar at 2:00 pm" in proposed(street)[0].text
    has_card(street.ravi, "I love cricket")
    street.ravi.says("/need a tailor").receives("Thu 4 Mar at 3:00 pm")
    street.dorothy.receives("3:00 pm", "Ravi")


def test_with_no_hour_in_common_new_hours_are_asked_for_and_used(street_of):
    street = street_of(ASHA | {"free": "Mon 10:00-12:00"}, DOROTHY | {"free": "Sat 10:00-12:00"})
    has_card(street.dorothy, WORKSHOP)
    has_card(street.asha, "I love chess")
    street.asha.says(STITCHING).receives("no time")
    street.asha.says("/free Sat 11:00-13:00").receives("Sat")
    street.asha.receives("Sat 6 Mar at 11:00 am")
    street.dorothy.receives("Sat 6 Mar at 11:00 am")


def test_another_time_voids_the_yes_already_given(street):
    ashas, dorothys = proposed(street)
    ashas.tap("yes").receives("I'll tell you")
    dorothys.tap("move").receives("a new time", "Wed 3 Mar").tap("yes").receives("I'll tell you")
    assert state(street) == "proposed"
    street.asha.receives("a new time", "Wed 3 Mar").tap("yes").receives("Confirmed")
    street.dorothy.receives("Confirmed")


def test_rescheduling_a_booked_meeting_asks_both_again(street):
    booked(street)
    street.asha.says("/reschedule Friday 4 pm")
    for resident in (street.asha, street.dorothy):
        resident.receives("is off")
        resident.receives("Fri 5 Mar at 4:00 pm", "like to meet")
    assert state(street) == "proposed"


def test_a_time_that_cannot_be_had_changes_nothing(street):
    booked(street)
    street.asha.says("/reschedule in 5 minutes").receives("nothing has changed")
    assert state(street) == "open"


def test_calling_off_tells_both(street):
    booked(street)
    street.dorothy.says("/calloff").receives("is off")
    street.asha.receives("is off")
    assert state(street) == "cancelled"


def test_someone_who_moves_away_is_not_waited_for_at_the_library(street):
    booked(street)
    street.do(street.stage.apply([Remove(street.dorothy.id)]))
    street.asha.receives("is off")


def test_a_small_group_needs_every_yes(street):
    has_card(street.dorothy, "I play bridge")
    has_card(street.ravi, "I enjoy rummy and bridge")
    has_card(street.asha, "I love chess")
    street.asha.says("/need three players for bridge")
    questions = [
        each.receives("like to meet") for each in (street.asha, street.dorothy, street.ravi)
    ]
    for question in questions:
        assert state(street) == "proposed"
        question.tap("yes")
    street.ravi.receives("Confirmed", "+919876543210", "+919876543211")
    street.skip_messages()


def test_afterwards_each_is_asked_and_the_next_day_their_notes_know(street):
    has_card(street.dorothy, f"I love gardening. {WORKSHOP}")
    has_card(street.asha, "I love chess")
    street.asha.says(STITCHING)
    for resident in (street.asha, street.dorothy):
        resident.receives("like to meet").tap("yes")
    street.at("2027-03-02T11:00")
    street.skip_messages()
    street.at("12:00")
    street.asha.receives("How did it go with Dorothy").tap("not_again").receives("won't introduce")
    street.dorothy.receives("How did it go with Asha").tap("yes")
    assert (state(street), street.cases()[-1]["proof"]) == ("done", "witnessed")
    street.at("2027-03-03T10:00")
    street.dorothy.receives("small change", f"Dorothy\n• {WORKSHOP}")
    street.asha.says("/notes").receives("chess")
    street.asha.receives("Dorothy", "not again")
    street.asha.receives("I don't introduce you to Dorothy")
    street.skip_messages()


STEPS = st.tuples(
    st.sampled_from(["Asha", "Dorothy"]),
    st.sampled_from(["yes", "yes", "no", "move", "/calloff", "/reschedule", "/hide", "wait"]),
    st.integers(0, 2),
)


@settings(max_examples=25)
@given(st.lists(STEPS, max_size=8))
def test_whatever_is_pressed_a_number_goes_out_only_after_both_said_yes(steps):
    with Street([ASHA, DOROTHY]) as street:
        seen = [question.shown for question in proposed(street)]
        said_yes = set()
        for name, action, back in steps:
            resident = street[name]
            buttons = [
                b for m in seen if m.to == resident.id for b in m.buttons if b.choice == action
            ]
            if action == "wait":
                street.at(f"{9 + back:02}:30")
            elif action.startswith("/"):
                resident.says(action)
            elif buttons:
                resident.presses(buttons[max(len(buttons) - 1 - back, 0)].data)
                said_yes |= {name} if action == "yes" else set()
            seen += street.unread
            street.skip_messages()
            assert len(said_yes) == 2 or not any("98765" in message.text for message in seen)
        street.at("2027-04-15T12:00")
        street.skip_messages()
        assert state(street) in ("done", "missed", "cancelled")
