"""Trains the reader's models, and writes their weights to intents/weights/.

    python -m benchmarks.train_reader [DATA]

All learn from the project's own examples; the one for calls for help also downloads word vectors.
Indirect requests need DATA's `requests` set; without DATA, that model is left as it is. The shipped
one has seen every row. Train with --development before scoring it with benchmarks.reading.
"""

import argparse
from pathlib import Path

from benchmarks.train_reader import alarms, guesses, reports, undertakings

arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
arguments.add_argument("data", type=Path, nargs="?")
arguments.add_argument("--development", action="store_true", help="leave out held-back rows")
given = arguments.parse_args()
alarms.train()
reports.train()
guesses.train()
if given.data:
    undertakings.train(given.data, given.development)
