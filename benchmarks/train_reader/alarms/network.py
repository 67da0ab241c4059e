"""Fits the recurrent network that intents/distress/network.py runs."""

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.train_reader.alarms.examples import Examples

WIDTH, MEMORY = 24, 24
ROUNDS, AT_ONCE, RATE, DECAY = 16, 128, 0.008, 0.05
SPELLING, MEANING = 0.12, 1.4
"""How much each counts in a word's vector at first."""
HIDDEN = {"piece": 0.5, "spelling": 0.35, "meaning": 0.15, "marks": 0.35, "number": 0.2}
"""How often each is hidden in training, so that the network leans on none alone."""
Weights = dict[str, np.ndarray]


def fit(examples: Examples, seed: int = 0) -> Weights:
    """The first axis of `steps`, `rests` and `verdicts` is the direction of reading."""
    random = np.random.default_rng(seed)
    shapes = {
        "features": (0.01, len(examples.names), WIDTH),
        "meanings": (0.05, examples.meanings.shape[1], WIDTH),
        "steps": (0.15, 2, WIDTH + MEMORY, 2 * MEMORY),
        "rests": (0.1, 2, 1, 2 * MEMORY),
        "verdicts": (0.1, 2, 2, MEMORY),
        "bias": (0, 1),
    }
    weights = {name: random.normal(0, s[0], s[1:]).astype("f") for name, s in shapes.items()}
    moments = {name: np.zeros((2, *each.shape), "f") for name, each in weights.items()}
    batches = [batch for _ in range(ROUNDS) for batch in _batches(examples.lengths, random)]
    for step, batch in enumerate(batches, 1):
        rate = RATE * min(10 * step / len(batches), 1.01 - step / len(batches))
        for name, slope in _slopes(weights, examples, batch, random).items():  # AdamW
            mean, square = moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            spread = np.sqrt(square / (1 - 0.999**step)) + 1e-8
            weights[name] -= rate * (mean / spread + DECAY * weights[name])
    is_mark = np.array([name[0] == "@" for name in examples.names])
    weights["features"][~is_mark] *= SPELLING
    weights["meanings"] *= MEANING
    return weights


def _batches(lengths: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """Rows of about one length go together."""
    in_order = np.argsort(lengths + 8 * random.random(len(lengths)))
    batches = np.array_split(in_order, len(lengths) // AT_ONCE)
    return [batches[n] for n in random.permutation(len(batches))]


def _slopes(
    weights: Weights, examples: Examples, batch: np.ndarray, random: np.random.Generator
) -> Weights:
    def kept(what: str, *shape: int) -> np.ndarray:
        return (random.random(shape, "f") > HIDDEN[what]) / np.float32(1 - HIDDEN[what])

    def thinned(matrix: csr_matrix, what: str) -> csr_matrix:
        matrix.data *= np.repeat(kept(what, matrix.shape[0]), np.diff(matrix.indptr))
        return matrix

    lengths = examples.lengths[batch]
    at, row = np.nonzero(np.arange(lengths.max())[:, None] < lengths)
    lines, back = examples.starts[batch][row] + at, lengths[row] - 1 - at
    words = examples.words[lines]
    meant = (words @ examples.meanings) * MEANING * kept("meaning", len(lines), 1)
    words.data *= SPELLING * kept("piece", words.nnz)
    seen = thinned(words, "spelling") + thinned(examples.marks[lines], "marks")
    shown = kept("number", len(lines), WIDTH)
    vectors = np.zeros((lengths.max(), 2, len(batch), WIDTH), "f")
    vectors[at, 0, row] = vectors[back, 1, row] = shown * (
        seen @ weights["features"] + meant @ weights["meanings"]
    )
    slopes, blame = _through_time(weights, vectors, lengths, examples.labels[batch])
    blame = shown * (blame[at, 0, row] + blame[back, 1, row])
    return slopes | {"features": seen.T @ blame, "meanings": meant.T @ blame}


def _through_time(
    weights: Weights, vectors: np.ndarray, lengths: np.ndarray, labels: np.ndarray
) -> tuple[Weights, np.ndarray]:
    """The slopes of the log loss, for the network's own weights and for the words' vectors."""
    steps, verdicts = weights["steps"], weights["verdicts"][:, :, None]
    memory, history, memories = np.zeros((2, len(lengths), MEMORY), "f"), [], []
    for vector in vectors:
        given = np.concatenate([vector, memory], -1)
        both = np.tanh(given @ steps + weights["rests"])
        gate, news = both[..., :MEMORY], both[..., MEMORY:]
        history.append((given, both, gate, news - memory))
        memories.append(memory := memory + (1 + gate) / 2 * (news - memory))
    states = np.array(memories)
    is_word = (np.arange(len(vectors))[:, None] < lengths)[:, None, :, None]
    at_peak = np.arange(len(vectors))[:, None, None, None] == np.where(is_word, states, -2).argmax(
        0
    )
    shares = at_peak, is_word / lengths[:, None].astype("f")
    pooled = np.stack([(states * share).sum(0) for share in shares], 1)
    odds = (pooled * verdicts).sum((0, 1, 3)) + weights["bias"]
    error = (((1 + np.tanh(odds / 2)) / 2 - labels) / len(labels)).astype("f")[:, None]

    direct = error * (shares[0] * verdicts[:, 0] + shares[1] * verdicts[:, 1])
    slopes = {name: np.zeros_like(weights[name]) for name in ("steps", "rests")}
    blame, later = np.zeros_like(vectors), np.zeros_like(memory)
    for at, (given, both, gate, change) in reversed(list(enumerate(history))):
        later = later + direct[at]
        inner = np.concatenate([later * change, later * (1 + gate)], -1) * (1 - both * both) / 2
        slopes["steps"] += given.swapaxes(1, 2) @ inner
        slopes["rests"] += inner.sum(1, keepdims=True)
        passed = inner @ steps.swapaxes(1, 2)
        blame[at], later = passed[..., :WIDTH], passed[..., WIDTH:] + later * (1 - gate) / 2
    return slopes | {"verdicts": (pooled * error).sum(2), "bias": error.sum(0)}, blame
