import json
import subprocess
import sys

import pytest

from doorstep.reading.aids import check, findings
from tests.program import ROOT, doorstep, doorstep_process, serving, wait_for
from tests.stand_ins.models import RETIRED, ModelServer
from tests.stand_ins.telegram import Telegram
from tests.whisper_model import converted


@pytest.fixture
def settings(monkeypatch):
    def set_all(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"DOORSTEP_{name.removeprefix('DOORSTEP_')}", value)

    return set_all


def test_the_mode_in_use_is_spelt_out(settings):
    assert "rules alone" in findings()[0].what
    settings(MODEL="bedrock:small:0", MODEL_GUARDRAIL="gr4x7k2:1", SPEECH_MODEL="off")
    settings(FALLBACK_MODEL=" Local: tiny", FALLBACK_MODEL_URL="http://ollama:11434/v1")
    reading, voice = findings()
    assert reading.what.endswith(
        "bedrock:small:0 (hosted, with a guardrail) or, if that fails, local:tiny (local)."
    )
    assert voice.what == "Voice notes are not listened to."


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"MODEL": "small"}, "PROVIDER:NAME"),
        ({"MODEL": "anthropic:"}, "PROVIDER:NAME"),
        ({"MODEL": "anthropic:small"}, "DOORSTEP_MODEL_KEY"),
        ({"MODEL": "local:small"}, "DOORSTEP_MODEL_URL"),
        ({"MODEL": "local:small", "MODEL_URL": "127.0.0.1:8000"}, "DOORSTEP_MODEL_URL"),
        ({"MODEL": "local:small", "MODEL_URL": "https://models.example/v1"}, "use openai:small"),
        ({"FALLBACK_MODEL": "bedrock:small"}, "DOORSTEP_MODEL is not"),
        ({"MODEL": "bedrock:small", "MODEL_GUARDRAIL": "gr4x7k2"}, "ID:VERSION"),
        ({"MODEL": "openai:s", "MODEL_KEY": "k", "MODEL_GUARDRAIL": "g:1"}, "only with a bedrock"),
        (
            {
                "MODEL": "openai:s",
                "MODEL_KEY": "k",
                "FALLBACK_MODEL": "bedrock:small",
                "MODEL_GUARDRAIL": "g:1",
            },
            "cannot guard",
        ),
        ({"MODEL_PER_HOUR": "0"}, "DOORSTEP_MODEL_PER_HOUR"),
        ({"SPEECH_MODEL": "./nowhere"}, "no model.bin"),
    ],
)
def test_a_wrong_setting_is_named(values, cause, settings):
    settings(**values)
    (finding,) = findings()
    assert finding.level == "problem" and cause in finding.what


def test_serve_does_not_start_on_rules_alone_when_a_model_was_meant():
    complaint = doorstep_process(
        "serve", "--port", 0, succeeds=False, DOORSTEP_MODEL="anthropic:small"
    )
    assert "DOORSTEP_MODEL_KEY" in complaint


def test_serve_hears_a_voice_note_and_asks_a_model_over_telegram():
    doorstep("init", "--name", "Green Park", "--zone", "Asia/Kolkata")
    code = json.loads(doorstep("invite", "Asha", "--json"))["code"]
    clip = ROOT / "tests/core/second_reading/clips/call_my_mother.ogg"
    plants = {"kind": "promise", "task": "water the plants", "time_words": "tomorrow"}
    with Telegram() as telegram, ModelServer(plants | {"confidence": 0.9}) as model:
        environment = telegram.environment | model.settings("anthropic")
        telegram.files["clip"] = clip.read_bytes()
        with serving(**environment, DOORSTEP_SPEECH_MODEL=converted()):
            telegram.says(1001, f"/start {code}")
            telegram.says(1001, voice={"file_id": "clip", "mime_type": "audio/ogg"})
            telegram.says(1001, "My job tomorrow: water the plants")
            wait_for(lambda: len(telegram.sent) == 4)
    said = "\n".join(message["text"] for message in telegram.sent)
    assert said.index("I heard: “Remind me to call my mother") < said.index("remind you: call")
    assert "Noted: water the plants" in said
    assert "intact" in doorstep("verify")


async def test_a_check_finds_a_retired_model_behind_a_working_fallback(settings):
    nothing = {"kind": "none", "task": "", "time_words": "", "confidence": 1}
    with ModelServer(RETIRED) as retired, ModelServer(nothing) as working:
        settings(**retired.settings("openai"), **working.settings("local", "FALLBACK_MODEL"))
        *_, first, second = await check()
    assert first[:2] == ("problem", "openai:small-1:0 gives no answer: NotFoundError.")
    assert second[:2] == ("ok", "local:small-1:0 answers.")


def test_play_asks_no_model_whatever_is_set():
    setup = {"zone": "Asia/Kolkata", "now": "2027-03-01T07:00", "people": [{"name": "Asha"}]}
    steps = [{"setup": setup}, {"say": "I owe you the receipt by Friday", "as": "Asha"}]
    with ModelServer() as model:
        script = "\n".join(map(json.dumps, steps))
        output = doorstep("play", "-", input=script, **model.settings("openai"))
    assert "couldn't tell what to keep track of" in output and model.asked == []


def test_no_heavy_library_is_loaded_before_it_is_needed():
    program = (
        "import sys, doorstep.errands.reading, doorstep.reading.aids as it; it.findings();"
        "print({'strands', 'anthropic', 'openai', 'faster_whisper', 'av'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"set()"
