import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.introductions.cards import Author
from intents.cards.editor import RuleEditor

ASHA = Author("Asha Rao", lambda name: name in ("asha", "ravi"))
editor = RuleEditor()


@pytest.mark.parametrize(
    ("notes", "card"),
    [
        ("I teach maths and physics on Tuesdays to pay off my debt", ["I teach maths and physics"]),
        ("I have diabetes and teach yoga", ["Teach yoga"]),
        ("My husband is a doctor and teaches yoga. He plays chess. I knit.", ["I knit"]),
        (
            "Asha is an accountant. She enjoys birding. Her son is in rehab. He plays guitar.",
            ["Asha is an accountant", "She enjoys birding"],
        ),
        ("Don't tell anyone, but I write novels. I repair clocks.", ["I repair clocks"]),
        ("I play poker. Keep that private. I knit.", ["I knit"]),
        ("I am a recovering alcoholic. I am a glassblower. I am 67.", ["I am a glassblower"]),
        ("I saw a lawyer. I go to a counsellor. I do physiotherapy. I have a nurse.", []),
        ("I teach Priya maths. I teach Carnatic music.", ["I teach Carnatic music"]),
        ("Kiran teaches yoga. I pawned jewellery. Massage therapist.", ["Massage therapist"]),
        ("I am a 45-year-old tailor with a bad back", ["I am a tailor"]),
        ("I am a piano teacher who takes lithium", ["I am a piano teacher"]),
        (
            "I teach yoga to manage my PCOS. I'm a tailor, insomniac",
            ["I teach yoga", "I'm a tailor"],
        ),
        ("I am a teacher of maths who sees a counsellor", ["I am a teacher of maths"]),
        ("I have years of experience in tax law", ["I have years of experience in tax law"]),
        ("i play tennis with ravi", ["I play tennis"]),
        (
            "I want to learn guitar. I can't swim. I want a chess partner",
            ["I want a chess partner"],
        ),
        ("Hobbies: chess, carrom\nHealth:\n- I do yoga for it", ["Chess, carrom"]),
        ("I run a tailoring unit that is losing money", ["I run a tailoring unit"]),
        ("I help with income tax. My income is small.", ["I help with income tax"]),
        ("I teach piano, call 98765 43210 or a@b.org", ["I teach piano"]),
        ("main roz shaam ko yoga sikhati hoon, pati bimar hain", ["Yoga sikhati hoon"]),
        ("मैं डॉक्टर हूँ। मैं वकील के पास जाती हूँ।", ["मैं डॉक्टर हूँ"]),
    ],
)
def test_a_draft_holds_only_the_writers_own_trades_and_pastimes(notes, card):
    assert editor.draft(notes, ASHA) == card


def test_a_model_may_reword_but_not_add_what_a_draft_would_withhold():
    notes = "I teach maths. I once forged a cheque. Secretly I play poker."
    said = "I tutor algebra. I teach how I forged a cheque in maths. I play poker. I love Zurich."
    assert editor.vetted(said, notes, ASHA) == ["I tutor algebra"]


@pytest.mark.parametrize(
    ("need", "people"), [("three players for bridge", 3), ("a tutor for two children", 1)]
)
def test_a_need_may_be_for_a_small_group(need, people):
    assert editor.people_wanted(need) == people


PIECES = [
    "I teach maths",
    "my son",
    "and",
    "cancer",
    "for",
    ",",
    ".",
    "को",
    "I",
    "because",
    ":",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map(" ".join))
def test_however_it_is_put_a_listed_word_gets_through_neither_draft_nor_guard(text):
    told = " ".join([*editor.draft(text, ASHA), *editor.guarded(text, ASHA)]).lower()
    assert "cancer" not in told and "my son" not in told
