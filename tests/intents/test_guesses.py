import pytest

from core.readings import SURE
from intents import reader
from tests.intents.everyday import everyday_chat
from tests.intents.reading import readings


@pytest.fixture
def guessed(monkeypatch):
    """Reads labelled rows, and gives those that the model, and no rule, made something of."""
    made, guess = {}, reader.guess

    def watched(message, *others):
        made[message.text] = guess(message, *others)
        return made[message.text]

    def among(rows):
        found = [(kind, text, readings(text)[0]) for kind, text in rows]
        return [(kind, reading) for kind, text, reading in found if made.get(text)]

    monkeypatch.setattr(reader, "guess", watched)
    return among


def test_what_no_rule_knows_is_guessed_and_asked_about(guessed):
    found = guessed(everyday_chat("*ish"))
    right = [kind for kind, reading in found if reading.kind == kind]
    assert set(right) >= {"need", "request", "report"}
    assert len(right) >= 0.9 * len(found)
    assert all(reading.confidence < SURE and reading.kind != "done" for _, reading in found)


def test_no_guess_hides_a_sign_of_trouble(guessed, monkeypatch):
    monkeypatch.setattr(reader, "alarm", lambda _: None)
    calls = everyday_chat("calls", "trouble")
    found = guessed(calls)
    assert not [reading for _, reading in found if reading.uneasy]
    assert len(found) <= 0.01 * len(calls)
