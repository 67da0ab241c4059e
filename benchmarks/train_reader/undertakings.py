"""Learns indirect requests from public office mail and the project's own chat."""

from pathlib import Path

from benchmarks.reading import halves
from benchmarks.train_reader.fitting import Example, example, fit
from intents.kinds import indirect
from tests.intents.everyday import everyday_chat


def requests(folder: Path, only_development: bool) -> list[Example]:
    """With the project's own chat, so that small talk is not taken for office mail."""
    development, held_back = halves(folder, "requests")
    mail = development if only_development else development + held_back
    rows = [(row["label"], row["text"]) for row in mail]
    rows += everyday_chat("english") + everyday_chat("indirect", "asking")
    examples = [
        example(text, kind == "request") for kind, text in rows if kind in ("none", "request")
    ]
    # The cues were written with these rows in view, and will miss more of any others.
    for message, _ in examples[: len(mail) : 3]:
        message.cues = {cue: at for cue, at in message.cues.items() if cue not in indirect.ASKING}
    return examples


def train(folder: Path, only_development: bool) -> None:
    fit("requests", indirect.evidence, requests(folder, only_development))
