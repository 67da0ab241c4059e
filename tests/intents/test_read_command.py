import json
import subprocess

import pytest

from tests.program import COMMAND, ROOT, doorstep

THEN = {"now": "2027-03-01T15:00", "zone": "Asia/Kolkata"}
OPTIONS = ["--now", THEN["now"], "--zone", THEN["zone"]]


def test_one_sentence_is_explained():
    assert doorstep("read", "I'll call Mom at 7", *OPTIONS).splitlines() == [
        "A promise: call Mom",
        "  Due: Monday 1 March 2027, 19:00 (am or pm was not said)",
    ]


def test_further_readings_are_listed_under_also():
    answer = json.loads(doorstep("read", "Paid the rent. I'll call Mom", "--json"))
    assert [answer["kind"], answer["also"][0]["kind"]] == ["done", "promise"]


def test_each_line_is_answered_before_the_next_is_sent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "read", "--jsonl"], cwd=ROOT, **pipes) as process:

        def ask(**line):
            print(json.dumps(THEN | line), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert (
            ask(text="I'll call Mom at 7", lang="en").items()
            >= {
                "kind": "promise",
                "title": "call Mom",
                "when": "2027-03-01T19:00:00+05:30",
                "due": "2027-03-01T19:00:00+05:30",
                "repeat": None,
                "reply": None,
                "confidence": 0.95,
            }.items()
        )
        assert ask(text="हाँ", context="Is it fixed?", id=7)["reply"] == "yes"
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("I'll call", "JSON"),
        ('{"txt": "hi"}', "`text`"),
        ('{"text": "hi", "zone": "Mars/Olympus"}', "Mars/Olympus"),
        ('{"text": "hi", "dates": "ymd"}', "dates"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    complaint = doorstep("read", "--jsonl", input=f'{{"text": "hi"}}\n\n{line}\n', succeeds=False)
    assert "Line 3" in complaint and cause in complaint
