import pytest

from core.readings import SURE
from tests.intents.reading import reading

QUESTION = "Can you meet Priya on Tuesday?"


@pytest.mark.parametrize(
    ("reply", "texts"),
    [
        ("yes", ["yes", "Sure, why not", "no problem", "haan ji", "हाँ", "👍", "works for me"]),
        ("no", ["no", "sorry, I can't", "I'd rather not", "nahi ho payega", "जी नहीं", "not ok"]),
        (
            "conditional",
            [
                "Tuesday, if the weather holds",
                "yes but only after 5",
                "agar time mila to haan",
                "Yes, as long as it's quick",
            ],
        ),
        (
            "unsure",
            [
                "Sounds great, I'll check with Priya",
                "maybe",
                "My wife said yes",
                "Priya is ok with it",
                "yes?",
                "pata nahi",
                "पूछ कर बताती हूँ",
            ],
        ),
    ],
)
def test_answers_to_a_question(reply, texts):
    assert {text: reading(text, question=QUESTION).reply for text in texts} == dict.fromkeys(
        texts, reply
    )


def test_what_is_said_in_reply_keeps_its_kind():
    taken_on = reading("Yes, I'll bring the keys at 5", question="Can you bring the keys?")
    assert (taken_on.kind, taken_on.reply) == ("promise", "yes")
    assert reading("no, I fell", question="Are you well?").kind == "alarm"
    assert reading("Friday at 5", question="When would suit you?").kind == "none"


def test_without_a_question_only_a_direct_answer_is_sure():
    for text in ("yes", "No", "haan", "नहीं"):
        assert reading(text).kind == "reply" and reading(text).confidence >= SURE
    for text in ("ok", "theek hai", "👍🏽"):
        assert reading(text).kind == "reply" and reading(text).confidence < SURE
    for text in ("thanks", "ok thanks", "good morning", "yes the mangoes were lovely"):
        assert reading(text).kind == "none"


def test_a_time_that_starts_like_a_yes_is_still_a_time():
    assert reading("right now").when is not None
    assert reading("right").reply == "yes"
    assert reading("ok now").reply == "yes"
