"""Scores the alarm model on rows that it was not trained on. It writes nothing.

    python -m benchmarks.train_reader.alarms

Each quarter of the rows is read after training on the rest; a batch is never split. The cues were
written from `chat` and `trouble`, so the `english` and `hindi` batches are the fairer test.
"""

from collections import Counter, defaultdict
from unittest.mock import patch
from zlib import crc32

from benchmarks.train_reader.alarms.examples import Row, rows
from benchmarks.train_reader.alarms.meanings import meanings
from benchmarks.train_reader.alarms.training import trained
from intents.distress.model import Model
from tests.intents.reading import readings

FOLDS = 4


def fold_of(row: Row) -> int:
    _, _, batch = row.source.partition("-")
    return (int(batch) if batch else crc32(row.text.encode())) % FOLDS


known, everything, seen = meanings(), rows(), defaultdict(Counter)
for fold in range(FOLDS):
    model = Model(trained([row for row in everything if fold_of(row) != fold], known))
    with patch("intents.kinds.alarms.shipped", return_value=model):
        for row in (row for row in everything if fold_of(row) == fold and row.kind != "uneasy"):
            found = readings(row.text)[0]
            verdict = "alarm" if found.kind == "alarm" else "uneasy" if found.uneasy else "neither"
            seen[row.source.partition("-")[0], "calls" if row.is_call else "others"][verdict] += 1

print(f"{'':16}{'rows':>8}{'alarm':>8}{'uneasy':>8}{'neither':>8}")
for name, counts in sorted(seen.items()):
    shares = (f"{counts[each] / counts.total():8.1%}" for each in ("alarm", "uneasy", "neither"))
    print(f"{' '.join(name):16}{counts.total():8}", *shares, sep="")
