"""Three looks at a message, each slower than the last and taken only while doubt remains.

The glance adds up its words. The tally adds its cues too. The network reads it in order, and so
can tell "Dad has collapsed" from "the cake has collapsed".
"""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from math import sqrt
from operator import add, attrgetter

from msgspec import Struct, msgpack

from intents.distress import features
from intents.distress.network import Direction, Pass
from intents.words.clause import Clause
from intents.words.vocabulary import Word
from intents.words.weights import FOLDER

FILE = FOLDER / "alarms.msgpack"
STRETCH = 40
"""A longer message is judged by its most worrying stretch, so that nothing waters a call down."""
WEIGHT_UNIT = 1 / 16
WORTH_A_LOOK_ABOVE, WORTH_READING_ABOVE = -2.8, -2.8
WORDS_KEPT, LINES_KEPT = 5000, 2000
_FORM = attrgetter("form")


class Weights(Struct, frozen=True):
    keys: bytes
    """Of the features, in order, as 32-bit numbers."""
    lines: bytes
    """Signed bytes for each feature: its weights in the glance and the tally, then its vector."""
    biases: tuple[float, float, float]
    forwards: Direction
    backwards: Direction


class Model:
    def __init__(self, weights: Weights) -> None:
        self._keys = memoryview(weights.keys).cast("I")
        self._lines = memoryview(weights.lines).cast("b")
        self._width = len(self._lines) // len(self._keys)
        self._biases = weights.biases
        self._forwards, self._backwards = Pass(weights.forwards), Pass(weights.backwards)
        self._line_of_word = lru_cache(LINES_KEPT)(lambda form: self._line(features.of_word(form)))
        self._line_of_marks = lru_cache(LINES_KEPT)(self._line)
        self._at_a_glance = lru_cache(WORDS_KEPT)(self._weight)

    def is_calm(self, words: list[Word]) -> bool:
        """Whether the glance settles it."""
        return self._glance(words[self._worst(words)]) < WORTH_A_LOOK_ABOVE

    def log_odds(self, message: Clause, beforehand: float) -> float:
        """Of a call for help. `beforehand` is what the rules add or take away."""
        stretch = self._worst(message.words)
        words = message.words[stretch]
        glance = self._glance(words)
        lines = [self._line_of_word(word.form) for word in words]
        for at, marks in enumerate(features.marks(message)[stretch]):
            if marks:
                lines[at] = array("i", map(add, lines[at], self._line_of_marks(marks)))
        tally = self._biases[1] + sum(line[0] for line in lines) * _share(len(words))
        if (rough := beforehand + (glance + tally) / 2) < WORTH_READING_ABOVE:
            return rough
        vectors = [line[1:] for line in lines]
        read = self._forwards.log_odds(vectors) + self._backwards.log_odds(reversed(vectors))
        return beforehand + 0.2 * glance + 0.3 * tally + 0.5 * (self._biases[2] + read)

    def _glance(self, words: list[Word]) -> float:
        total = sum(map(self._at_a_glance, map(_FORM, words)))
        return self._biases[0] + total * _share(len(words))

    def _worst(self, words: list[Word]) -> slice:
        if len(words) <= STRETCH:
            return slice(None)
        starts = range(0, len(words) - STRETCH // 2, STRETCH // 2)
        start = max(starts, key=lambda at: self._glance(words[at : at + STRETCH]))
        return slice(start, start + STRETCH)

    def _weight(self, form: str) -> int:
        return sum(self._lines[at] for at in self._find(features.of_word(form)))

    def _line(self, names: Sequence[str]) -> Sequence[int]:
        """The features' weights in the tally, and then their vectors, added up."""
        lines = [self._lines[at + 1 : at + self._width] for at in self._find(names)]
        return array("i", map(sum, zip(*lines, strict=True)) if lines else [0] * (self._width - 1))

    def _find(self, names: Sequence[str]) -> list[int]:
        keys, last = self._keys, len(self._keys) - 1
        return [
            at * self._width
            for key in map(features.key, names)
            if keys[at := bisect_left(keys, key, 0, last)] == key
        ]


def _share(words: int) -> float:
    return WEIGHT_UNIT / sqrt(words + 3)


@cache
def shipped() -> Model:
    return Model(msgpack.decode(FILE.read_bytes(), type=Weights))
