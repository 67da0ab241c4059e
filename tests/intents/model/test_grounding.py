from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.readings import SURE, Circumstances, Kind
from intents.model.grounding import grounded
from intents.model.proposal import Proposal

MONDAY = Circumstances(now=datetime(2027, 3, 1, 15, tzinfo=ZoneInfo("Asia/Kolkata")))
TEXT = "My job: Fix The Gate Lock, it is on me, tomorrow at 11am"


def believe(text=TEXT, task="fix the gate lock", time_words="tomorrow at 11am", kind="promise"):
    proposal = Proposal(kind=kind, task=task, time_words=time_words, confidence=0.95)
    return grounded(proposal, text, MONDAY)


def test_the_title_is_the_speakers_own_and_the_time_is_the_grammars():
    reading = believe(task="“fix the  gate lock.”")
    assert (reading.kind, reading.title) == (Kind.PROMISE, "Fix The Gate Lock")
    assert (reading.when.due.isoformat(), reading.confidence) == ("2027-03-02T11:00:00+05:30", 0.95)


@pytest.mark.parametrize(
    "invention",
    [
        {"task": "pay Ravi 5000"},
        {"task": "ate lock"},
        {"task": "lock gate"},
        {"task": ""},
        {"task": ".*"},
        {"task": "on me"},
        {"task": "tomorrow at 11am"},
        {"time_words": "2027-03-02T11:00"},
        {"time_words": "Friday"},
        {"kind": "none"},
    ],
    ids=str,
)
def test_what_the_message_does_not_hold_is_not_believed(invention):
    assert believe(**invention) is None


@pytest.mark.parametrize("time_words", ["", "tomorrow", "on me"])
def test_when_the_model_misses_the_time_the_grammar_has_it_and_the_person_is_asked(time_words):
    reading = believe(time_words=time_words)
    assert f"{reading.when.due:%d %H:%M}" == "02 11:00"
    assert reading.confidence < SURE


def test_with_no_time_the_person_is_asked():
    reading = believe("Count on me to fix the gate lock", time_words="")
    assert reading.when is None and reading.confidence < SURE


def test_with_no_verb_the_person_is_asked():
    reading = believe("You'll have a great time in Goa on Sunday", "Goa", "on Sunday")
    assert reading.when is not None and reading.confidence < SURE


@pytest.mark.parametrize("task", ["gate tomorrow repaint", "gate repaint"])
def test_time_words_stay_out_of_the_title(task):
    assert believe("my job: gate tomorrow repaint", task, "tomorrow").title == "gate repaint"


WORDS = st.lists(
    st.sampled_from([*TEXT.split(), "कल", "बिल", "(", "\\", "don’t", "İ", "Friday", "\n", "🙂"])
    | st.text(max_size=4),
    max_size=12,
)


@given(WORDS, st.slices(12), st.slices(12))
def test_no_answer_crashes_it_or_puts_words_in_anyones_mouth(words, task, time_words):
    text = " ".join(words)
    if reading := believe(text, " ".join(words[task]), " ".join(words[time_words])):
        assert all(word in text for word in reading.title.split())
