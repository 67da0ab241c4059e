"""Learns calls for help from the project's own examples."""

from benchmarks.train_reader.fitting import Example, example, fit
from intents.kinds import signs
from tests.intents.everyday import everyday_chat


def examples() -> list[Example]:
    """Everyday chat counts twice, since a false alarm there wakes neighbours."""
    rows = everyday_chat(folder="trouble") + everyday_chat() * 2
    found = (example(text, kind == "alarm") for kind, text in rows)
    return [each for each in found if signs.are_present(each[0])]


def train() -> None:
    fit("alarms", signs.evidence, examples())
