"""Search by meaning, with a sentence model on this machine. It needs the search extra."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from adapters.search.full_text import Hit

ALIKE = 0.5
NEAREST = 50
BATCH = 32
LONGEST_IN_TOKENS = 128


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(LONGEST_IN_TOKENS)
        self._tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for alarms
        self._model = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A vector of length one for each text."""
        batches = [self._batch(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)]
        return np.concatenate(batches)

    def _batch(self, texts: Sequence[str]) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode_batch(list(texts))
        tokens = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        given = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
        inputs = {each.name: given[each.name] for each in self._model.get_inputs()}
        summed = (self._model.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True), np.float32)


class Vectors:
    alike = ALIKE
    """From this likeness on, a line meets a need with which it shares no word."""

    def __init__(self, encode: Encoder) -> None:
        self._encode = encode
        self._number([])
        self._matrix: NDArray[np.float32] = encode([""])[:0]

    def add(self, cards: Mapping[str, Sequence[str]]) -> None:
        texts = [text for lines in cards.values() for text in lines]
        if texts:
            rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
            added = self._encode(list(rows))[[rows[text] for text in texts]]
            self._matrix = np.concatenate([self._matrix, added])
            lines = [(card, at) for card in cards for at in range(len(cards[card]))]
            self._number(self._lines + lines)

    def remove(self, cards: Collection[str]) -> None:
        if cards:
            kept = [row for row, (card, _) in enumerate(self._lines) if card not in cards]
            self._matrix = self._matrix[kept]
            self._number([self._lines[row] for row in kept])

    def search(self, need: str, also: Iterable[Hit]) -> list[Hit]:
        """The likeness of the nearest lines, and of those given."""
        likeness = self._matrix @ self._encode([need])[0]
        rows = {self._first_row[hit.card] + hit.line for hit in also}
        if count := min(NEAREST, len(likeness)):
            rows.update(np.argpartition(likeness, -count)[-count:].tolist())
        return [Hit(float(likeness[row]), *self._lines[row]) for row in rows]

    def _number(self, lines: list[tuple[str, int]]) -> None:
        self._lines = lines
        self._first_row = {card: row for row, (card, line) in enumerate(lines) if line == 0}
