"""What comes back to the engine once a model has read some words, or a voice note is heard."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.effects import Effect, Notice, Record, Tell
from core.messages import Phrase, Urgency, phrase
from core.readings import Kind, Reading
from core.second_reading.errands import ReadWithModel, Transcribe, TurnErrand
from core.turns import Turn, Words

Results = Sequence[Turn | Notice]


def read_by_model(errand: ReadWithModel, reading: Reading, model: str) -> Results:
    turn = errand.turn
    assert isinstance(turn.body, Words)
    words = replace(turn.body, readings=(reading,))
    record = Record("words.read_by_model", {"person": errand.person, "model": model})
    return [
        _notice(errand, record),
        replace(turn, key=_key(errand), body=words, speaker=errand.person),
    ]


def transcribed(errand: Transcribe, text: str, readings: Sequence[Reading]) -> Results:
    """The words are taken like typed ones, so they approve nothing."""
    spoken = replace(errand.turn, key=_key(errand), body=Words(text))
    means_something = any(r.command or r.kind not in (Kind.NONE, Kind.REPLY) for r in readings)
    if errand.turn.group and not means_something:
        return [spoken]
    return [_notice(errand, _reply(errand, phrase("voice_note.heard", text=text))), spoken]


def came_to_nothing(errand: TurnErrand, why: Phrase) -> Results:
    return [] if errand.turn.group else [_notice(errand, _reply(errand, why))]


def _reply(errand: TurnErrand, text: Phrase) -> Tell:
    return Tell(errand.person, text, Urgency.REPLY, via=errand.turn.sender)


def _notice(errand: TurnErrand, effect: Effect) -> Notice:
    return Notice(f"{_key(errand)}:notice", errand.neighbourhood, [effect])


def _key(errand: TurnErrand) -> str:
    return f"{errand.turn.key}:{errand.name}"
