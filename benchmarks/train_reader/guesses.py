"""Learns the kind of a message from the project's own chat."""

import json

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.train_reader.fitting import FEWEST_USES, example
from core.readings import Kind
from intents.kinds.guesses import KINDS, STEPS, evidence
from intents.words.weights import FOLDER
from tests.intents.everyday import everyday_chat

SMALLEST_SPREAD = 0.5
"""A feature that favours no kind by this much is not worth its memory."""


def examples() -> list[tuple[str, str]]:
    rows = (
        everyday_chat() + everyday_chat("things", "trouble") + everyday_chat("lookalikes", "faults")
    )
    rows += [row for row in everyday_chat("indirect", "asking") if row[0] == "none"]
    rows += everyday_chat("calls", "trouble")[::4]
    return [(kind, text) for kind, text in rows if kind in KINDS]


def train() -> None:
    rows = examples()
    found = (evidence(example(text, True)[0]) for _, text in rows)
    columns = DictVectorizer()
    matrix = columns.fit_transform({f: share for share, fs in each for f in fs} for each in found)
    is_common = matrix.getnnz(axis=0) >= FEWEST_USES
    names, matrix = columns.get_feature_names_out()[is_common], matrix[:, is_common]
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=500)
    model.fit(matrix, [KINDS.index(Kind(kind)) for kind, _ in rows])
    # Only differences between the kinds count, so each row starts from nought.
    lines = [
        f"{json.dumps(name, ensure_ascii=False)}: {[round(STEPS * w) for w in row - row.min()]}"
        for name, row in zip(names, model.coef_.T, strict=True)
        if row.max() - row.min() >= SMALLEST_SPREAD
    ]
    path = FOLDER / "kinds.json"
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print(f"{len(lines)} rows of weights written to {path}")
