import re
import shutil
from pathlib import Path

import pytest

import intents
from core.errors import InputError
from intents.words.languages import folders
from intents.words.lexicon import LEXICON, Lexicon
from intents.words.templates import expand
from tests.intents.everyday import deadlines, everyday_chat
from tests.intents.reading import readings


def test_everyday_chat_is_read_as_labelled():
    rows = everyday_chat()
    assert len(rows) > 1500
    read_as = {text: readings(text)[0] for _, text in rows}
    wrong = [(kind, text) for kind, text in rows if read_as[text].kind != kind]
    assert not [(kind, text) for kind, text in wrong if "alarm" in (kind, read_as[text].kind)]
    assert len(wrong) <= len(rows) * 0.01, wrong


def test_everyday_chat_gets_its_deadline():
    def deadline(text):
        when = readings(text)[0].when
        return f"{when.due.day} {when.due:%b %H:%M}" if when else "no time"

    expected = deadlines()
    assert len(expected) > 100
    wrong = [(text, deadline(text)) for text, due in expected.items() if deadline(text) != due]
    assert len(wrong) <= len(expected) * 0.02, wrong


@pytest.mark.parametrize(
    "spellings",
    [
        "dunga doonga दूँगा दूंगा",
        "nahi nahin nhi नहीं",
        "kharab kharaab ख़राब",
        "remind remnd reimnd REMINDDD",
    ],
)
def test_one_word_however_it_is_typed(spellings):
    assert len({LEXICON.look_up(each).form for each in spellings.split()}) == 1


def test_a_template_stands_for_all_its_sentences():
    phrases = expand("[<ok>] (go|come) home\nstay", {"ok": "ok | right then"}, str)
    assert {" ".join(phrase) for phrase in phrases} == {
        *("ok go home", "ok come home", "right then go home", "right then come home"),
        *("go home", "come home", "stay"),
    }


@pytest.fixture
def english(tmp_path):
    return Path(shutil.copytree(folders()[0], tmp_path / "en"))


def test_a_job_adds_commands_by_adding_a_file(english):
    (english / "commands" / "pets.toml").write_text('feed = ["Feed [the] {rest}"]', "utf-8-sig")
    after_its_words = Lexicon([english]).command_starts.next["feed"].next["the"]
    assert after_its_words.meanings == (("feed", "{rest}", ()),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('feed = ["feed (the cat"]', ") is missing"),
        ('feed = "feed"', "Expected `array`"),
        ('feed = ["feed {pet}"]', "{rest}"),
        ("feed = [", "Invalid"),
    ],
)
def test_a_mistake_names_its_file_and_cause(english, content, cause):
    (english / "commands" / "pets.toml").write_text(content)
    with pytest.raises(InputError, match=rf"pets\.toml.*{re.escape(cause)}"):
        Lexicon([english])


def test_the_rules_and_the_data_name_the_same_cues():
    root = Path(intents.__file__).parent
    code = "".join(p.read_text("utf-8") for p in [root / "reader.py", *root.glob("[kw]*/*.py")])
    by_table = ("fault", "thing", "hint", "aside", "sign", "beside")
    listed = {cue for cue in LEXICON.cue_names if not cue.startswith(by_table)}
    tables = "|".join({cue.partition(".")[0] for cue in listed})
    assert set(re.findall(rf'"((?:{tables})\.[a-z_]+)"', code)) == listed
