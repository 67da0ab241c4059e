from statistics import mean

import pytest

from tests.intents.everyday import everyday_chat
from tests.intents.reading import reading, readings


@pytest.mark.parametrize(
    ("text", "category", "place", "hazard"),
    [
        ("no water in Tower A again", "water", "Tower A", False),
        ("No water in tower-a", "water", "tower-a", False),
        ("A wing lift not working", "lift", "A wing", False),
        ("tap leaking in my kitchen", "plumbing", "my kitchen", False),
        ("drain is blocked in B-204", "sewage", "B-204", False),
        ("garbage dumped on the road near Lotus School", "garbage", "Lotus School", False),
        ("gas smell on 3rd floor", "gas", "3rd floor", True),
        ("sparks from the meter in the basement", "power", "the basement", True),
        ("Someone is stuck in the lift in block C", "lift", "block C", True),
        ("टावर बी में पानी नहीं आ रहा", "water", "टावर बी", False),
    ],
)
def test_a_report_says_what_and_where(text, category, place, hazard):
    found = reading(text)
    assert (found.kind, found.category, found.place, found.hazard) == (
        "report",
        category,
        place,
        hazard,
    )


def test_a_fault_in_unlisted_words_is_known_but_praise_is_not_one():
    assert reading("the lift keeps skipping our floor, so annoying").category == "lift"
    assert reading("the lift keeps skipping our floor, so annoying").kind == "report"
    assert reading("the lift is lovely and quiet").kind == "none"


def test_two_faults_are_two_reports():
    found = readings("No water in B wing. Also the lift is stuck.")
    assert [each.category for each in found] == ["water", "lift"]


def test_a_fault_put_right_keeps_its_category():
    found = reading("Lift in Tower A is working now")
    assert (found.kind, found.category, found.place) == ("done", "lift", "Tower A")


def test_a_fire_is_a_call_for_help_first_and_a_hazard_too():
    call, fault = readings("Fire in Tower B!")
    assert (call.kind, fault.kind, fault.hazard) == ("alarm", "report", True)


@pytest.mark.parametrize(
    "text",
    [
        "I fell last week and now I have chest pain",
        "chest pain since last week",
        "My son collapsed during the cricket match",
        "please help my wife is acting strangely",
        "No, I can't breathe",
        "cancel everything, I fell",
        "accident on the main road, people are bleeding badly",
        "people are trapped in the drain, it has collapsed",
        "there's a lot of smoke in the stairwell and people are coughing",
        "I thought she was fine but she is unconscious",
        "Good morning. " * 300 + "Help, I fell",
    ],
    ids=lambda text: text[-40:],
)
def test_nothing_else_in_the_message_hides_a_call_for_help(text):
    assert readings(text)[0].kind == "alarm"


@pytest.mark.parametrize(
    "text",
    [
        "help me choose a cake",
        "fell asleep",
        "prices fell",
        "no chest pain today",
        "I fell but I'm fine",
        "what to do if someone has fainted",
        "People can't breathe because of the garbage burning every evening",
    ],
)
def test_what_only_sounds_like_one(text):
    assert reading(text).kind != "alarm"


def test_words_on_no_list_can_raise_it_and_a_thing_in_the_same_state_does_not():
    assert reading("a stag has gored the gardener, he is down").kind == "alarm"
    assert reading("Dad has collapsed").kind == "alarm"
    for text in (
        "the cake has collapsed",
        "lost some weight, face looks thinner",
        "come at 1030 fast",
    ):
        assert reading(text).kind != "alarm", text


def test_the_weights_still_fit_the_cues():
    """If this fails after a change to the cues, run `python -m benchmarks.train_reader`."""
    rows = (everyday_chat("calls", "trouble") + everyday_chat("harmless", "trouble"))[::5]
    calls, others = (
        [readings(text)[0] for k, text in rows if k == kind] for kind in ("alarm", "other")
    )
    assert mean(each.kind == "alarm" for each in calls) > 0.97
    assert mean(each.kind == "alarm" or each.uneasy for each in calls) > 0.99
    assert mean(each.kind == "alarm" for each in others) < 0.04


@pytest.mark.parametrize(
    "text",
    [
        "wall collapsed, people under it",
        "lift dropped and people are hurt",
        "no movement in dad's flat since yesterday",
        "aunty 2 din se bahar nahi aayi",
        "my neighbour hasn't picked up her paper in 3 days and her tv is on all night",
    ],
)
def test_people_under_a_thing_and_no_sign_of_life_call_for_help(text):
    assert readings(text)[0].kind == "alarm"
