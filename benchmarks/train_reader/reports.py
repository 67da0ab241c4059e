"""Learns faults in unlisted words from the project's own examples."""

from benchmarks.train_reader.fitting import Example, example, fit
from intents.kinds.grumbles import evidence, may_be_a_grumble
from intents.words.clause import Clause
from intents.words.weights import Evidence
from tests.intents.everyday import everyday_chat


def faults() -> list[Example]:
    rows = everyday_chat("things", "trouble") + everyday_chat()
    for category, text in everyday_chat(folder="faults"):
        rows.append(("none" if category == "none" else "report", text))
    found = (example(text, kind == "report") for kind, text in rows if kind in ("report", "none"))
    return [each for each in found if may_be_a_grumble(each[0])]


def fault_evidence(message: Clause) -> Evidence:
    return evidence(message, may_be_a_grumble(message))


def train() -> None:
    fit("faults", fault_evidence, faults())
