"""Any text has a reading. See words.py for how to run this."""

import atheris

from tests.fuzz.words import fuzz

with atheris.instrument_imports(include=["intents"]):
    from intents.by_rule import MOST_READINGS
    from intents.reader import read


def check(text, circumstances):
    assert 0 < len(read(text, circumstances)) <= MOST_READINGS


if __name__ == "__main__":
    fuzz(check)
