from statistics import mean

import pytest

from tests.intents.everyday import everyday_chat
from tests.intents.reading import readings


def reported(text):
    return next((each.category for each in readings(text) if each.kind == "report"), None)


@pytest.mark.parametrize(("name", "least"), [("buildings", 0.9), ("streets", 0.73)])
def test_the_examples_are_reports_of_their_category(name, least):
    """If this fails after a change to the cues, run `python -m benchmarks.train_reader`."""
    assert mean(reported(text) == label for label, text in everyday_chat(name, "faults")) >= least


def test_few_lookalikes_are_reports():
    assert mean(bool(reported(text)) for _, text in everyday_chat("lookalikes", "faults")) <= 0.03


def test_the_category_is_that_of_the_thing_at_fault():
    expected = {
        "Bins near the back gate are spilling over": "garbage",
        "street lights on Residency road are not working": "streetlight",
        "the gate motor has failed": "security",
        "lift door is jammed": "lift",
        "parking ki lights nahi jal rahi": "streetlight",
        "this pit causes traffic and accidents": "road",
        "sewage water is stagnant here": "sewage",
        "the pipe has burst": "plumbing",
        "the pipe has burst on the main road": "water",
        "the toilet is blocked in the shop on our street": "plumbing",
    }
    assert {text: reported(text) for text in expected} == expected


def test_asking_nobody_by_name_to_mend_a_thing_reports_it():
    assert reported("someone please repair the lift") == "lift"
    assert reported("लिफ्ट ठीक करवाइए") == "lift"
    assert reported("Ravi, please repair the lift") is None
    assert reported("please fix a time for the water meeting") is None


def test_a_crack_that_has_come_is_no_supply_come_back():
    assert reported("छत में दरार आ गई है") == "building"
    assert readings("light aa gayi")[0].kind == "done"


def test_a_fault_that_is_over_or_somewhere_else_is_no_report():
    for text in (
        "The tap isn't leaking any more",
        "We had no water for a week in my old society",
        "My phone has no power left",
        "hotel me paani nahi tha",
        "Tank cleaning on Friday, no water from 10 to 2",
    ):
        assert reported(text) is None, text


def test_a_persons_trouble_is_never_guessed_to_be_a_fault():
    assert reported("mother has arthritis and can't climb stairs") is None


def test_a_promise_does_not_hide_the_danger_beside_it():
    fault, promise = readings("I'll call the electrician, live wire near the gate")
    assert (fault.hazard, promise.title) == (True, "call the electrician")
    assert len(readings("ok, I'll get the open manhole covered tomorrow")) == 1
