"""Fits the three looks of the alarm model, and rounds them to what is shipped."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, diags, hstack
from sklearn.linear_model import LogisticRegression

from benchmarks.train_reader.alarms import network
from benchmarks.train_reader.alarms.examples import Examples, Row, made_from, weighted
from intents.distress.features import key
from intents.distress.model import WEIGHT_UNIT, Weights
from intents.distress.network import ONE, Direction

COMMON_WORDS = 4000
VECTOR_UNIT = 1 / 128
MOST_SEEN, MOST_UNSEEN = 22_000, 6_000
"""Features are most of the model's memory."""
WHOLE_WORD, PIECE, MEANING = 1.5, 0.4, 1.8
"""How freely each may count in a sum."""


class Linear(NamedTuple):
    bias: float
    by_feature: np.ndarray
    by_meaning: np.ndarray


def trained(rows: list[Row], meanings: dict[str, np.ndarray]) -> Weights:
    rows = weighted(rows)
    common = [name[1:] for name in meanings if name[0] == "="][:COMMON_WORDS]
    examples = Examples(rows + made_from(rows, common), meanings)
    # The glance only decides what is looked at, so the manner of a call may count in it.
    glance = _linear(examples, examples.words, len(rows))
    tally = _linear(examples, examples.words + examples.marks, len(examples.labels))
    fitted = network.fit(examples)
    own = np.column_stack([glance.by_feature, tally.by_feature, fitted["features"] / VECTOR_UNIT])
    meant = np.column_stack([glance.by_meaning, tally.by_meaning, fitted["meanings"] / VECTOR_UNIT])
    lines = dict(zip(examples.names, own + examples.meanings @ meant, strict=True))
    # Of the words that no row has, the common and the most worrying are kept.
    unseen = {name: meaning @ meant for name, meaning in meanings.items() if name not in lines}
    worth = {
        name: line[0] * WEIGHT_UNIT - n / 10_000 for n, (name, line) in enumerate(unseen.items())
    }
    strongest = sorted(lines, key=lambda name: -np.linalg.norm(lines[name]))[:MOST_SEEN]
    kept = sorted(unseen, key=worth.get, reverse=True)[:MOST_UNSEEN]
    lines = {name: lines[name] for name in strongest} | {name: unseen[name] for name in kept}
    by_key = dict(sorted({key(name): line for name, line in lines.items()}.items()))
    return Weights(
        np.array([*by_key], "<u4").tobytes(),
        np.array([*by_key.values()]).round().clip(-127, 127).astype("b").tobytes(),
        (glance.bias, tally.bias, float(fitted["bias"][0])),
        *map(_direction, fitted["steps"], fitted["rests"], fitted["verdicts"]),
    )


def _linear(examples: Examples, by_word: csr_matrix, first: int) -> Linear:
    """Fitted to the first so many rows."""
    shares = np.repeat((examples.lengths + 3) ** -0.5, examples.lengths)
    ends = [*examples.starts, len(shares)]
    bags = csr_matrix((shares, np.arange(len(shares)), ends))[:first] @ by_word
    scale = np.array([WHOLE_WORD if name[0] in "=~-#@" else PIECE for name in examples.names])
    seen = hstack([bags @ diags(scale), csr_matrix(bags @ examples.meanings * MEANING)])
    model = LogisticRegression(C=2, max_iter=500).fit(seen, examples.labels[:first])
    by_feature, by_meaning = np.split(model.coef_[0] / WEIGHT_UNIT, [len(scale)])
    return Linear(float(model.intercept_[0]), by_feature * scale, by_meaning * MEANING)


def _direction(steps: np.ndarray, rests: np.ndarray, verdicts: np.ndarray) -> Direction:
    of_words, of_memory = np.split(steps, [network.WIDTH])
    lines = np.concatenate([of_words * VECTOR_UNIT * ONE, of_memory, rests]) * ONE
    return Direction(lines.round().astype(int).tolist(), *verdicts.tolist())
