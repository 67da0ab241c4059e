import pytest

from tests.stored import everything_in


@pytest.fixture
def request_to_ravi(street):
    street.asha.says_in_group("Ravi, can you return the ladder on Friday?")
    return street.ravi.receives("Asha asks")


def test_someone_elses_tap_changes_nothing_and_reveals_nothing(street, request_to_ravi):
    answer = street.meena.presses(request_to_ravi.button("yes")).receives("for someone else")
    assert "ladder" not in answer.text
    assert street.case()["state"] == "proposed"


def test_a_second_tap_changes_nothing(street, request_to_ravi):
    request_to_ravi.tap("yes")
    street.skip_messages()
    for choice in ("yes", "no"):
        request_to_ravi.tap(choice).receives("You already chose “Yes, I will”", "To do")
    assert street.case()["state"] == "open"


def test_changed_terms_void_the_old_button(street, request_to_ravi):
    street.asha.says_in_group("Ravi, can you return the ladder tomorrow at 9am?")
    street.ravi.receives("Tue 2 Mar")
    latest = request_to_ravi.tap("yes").receives("out of date", "Tue 2 Mar")
    assert street.case()["state"] == "proposed"
    latest.tap("yes")
    street.skip_messages()
    assert street.case()["state"] == "open"


def test_one_answer_updates_every_copy_of_the_question(street, request_to_ravi):
    copy = street.ravi.says("yes").receives("answer with a button")
    copy.tap("no")
    street.skip_messages()
    assert {edit.ref for edit in street.edits} == {request_to_ravi.shown.ref, copy.shown.ref}
    assert all(not edit.buttons and edit.text.endswith("✓ I can't") for edit in street.edits)


@pytest.mark.parametrize(
    "mangle", [str.upper, lambda d: d[:-1] + "7", lambda d: d[:-3], lambda d: "\0.²"]
)
def test_made_up_button_data_changes_nothing(street, request_to_ravi, mangle):
    street.ravi.presses(mangle(request_to_ravi.button("yes"))).receives("no longer works")
    assert street.case()["state"] == "proposed"


def test_small_talk_gets_no_reply_and_is_not_kept(street):
    def stored():
        return everything_in(street.stage.install.store)

    before = stored()
    for words in ("Good morning everyone", "lovely weather", "thanks"):
        street.asha.says_in_group(words).says(words)
    assert stored() == before


def test_a_typed_yes_brings_back_the_last_question_though_the_clock_has_not_moved(street):
    street.asha.says_in_group("Ravi, can you return the ladder on Friday?")
    street.meena.says_in_group("Ravi, can you water the plants on Friday?")
    street.asha.says_in_group("Ravi, can you return the ladder tomorrow at 9am?")
    street.skip_messages()
    street.ravi.says("yes").receives("answer with a button", "ladder")


def test_no_and_a_time_corrects_a_promise(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted")
    street.asha.says("no, 6:30").receives("6:30")
    assert street.case()["due"].endswith("T18:30:00+05:30")
