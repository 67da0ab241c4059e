import pytest


@pytest.fixture
def plumber(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted")
    return street


@pytest.mark.parametrize(
    "words",
    [
        "I won't be able to call the plumber",
        "I haven't called the plumber yet",
        "sorry, can't make it",
        "plumber ko call nahi kar paungi",
    ],
)
def test_a_setback_brings_the_buttons_and_changes_nothing(plumber, words):
    shown = plumber.asha.says(words).receives("still open", "call the plumber")
    assert (shown.choices, plumber.case()["state"]) == (["done", "change", "no"], "open")


@pytest.mark.parametrize(
    "words", ["I can't believe this weather", "Ravi didn't call the plumber", "saw the plumber"]
)
def test_other_talk_gets_no_answer(plumber, words):
    plumber.asha.says(words)
    assert plumber.case()["state"] == "open"


def test_on_it_can_be_typed(plumber):
    plumber.asha.says("I'm on it").receives("Tell me when it's done")
    plumber.at("17:59")


def test_any_past_tense_closes_the_speakers_own_promise_to_do_it(street):
    street.asha.says("I'll see the doctor tomorrow").receives("Noted")
    street.asha.says("Ravi saw the doctor").says("saw the doctor last year")
    assert street.case()["state"] == "open"
    street.asha.says("saw the doctor").receives("Done: see the doctor")
