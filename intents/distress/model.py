"""Three looks at a message, each slower than the last and taken only while doubt remains.

The glance adds up its words. The tally adds its cues too. The network reads it in order, and so
can tell "Dad has collapsed" from "the cake has collapsed".
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from math import sqrt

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
_TROUBLES = frozenset({"alarm.danger", "alarm.befalls", "sign.grave", "sign.despair"})
_WHOLE = slice(None)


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
        self._places = lru_cache(maxsize=256)(self._places_of_word)
        self._weights: dict[str, int] = {}

    def log_odds(self, message: Clause) -> float:
        """Of a call for help. Most messages are settled at a glance."""
        words, stretch = message.words, _WHOLE
        if len(words) > STRETCH:
            stretch = self._worst(words)
            words = words[stretch]
        glance = self._glance(words)
        if glance < WORTH_A_LOOK_ABOVE and _TROUBLES.isdisjoint(message.cues):
            return glance
        marks = features.marks(message)[stretch]
        places = [self._places(w.form) + self._find(m) for w, m in zip(words, marks, strict=True)]
        total = sum(self._lines[at + 1] for each in places for at in each)
        tally = self._biases[1] + total * WEIGHT_UNIT / sqrt(len(words) + 3)
        if glance + tally < 2 * WORTH_READING_ABOVE:
            return (glance + tally) / 2
        vectors = list(map(self._vector, places))
        read = self._forwards.log_odds(vectors) + self._backwards.log_odds(reversed(vectors))
        return 0.2 * glance + 0.3 * tally + 0.5 * (self._biases[2] + read)

    def _glance(self, words: Sequence[Word]) -> float:
        total, weights = 0, self._weights
        for word in words:
            try:
                total += weights[word.form]
            except KeyError:
                total += self._weigh(word.form)
        return self._biases[0] + total * WEIGHT_UNIT / sqrt(len(words) + 3)

    def _worst(self, words: Sequence[Word]) -> slice:
        starts = range(0, len(words) - STRETCH // 2, STRETCH // 2)
        stretches = [slice(start, start + STRETCH) for start in starts]
        return max(stretches, key=lambda each: self._glance(words[each.start : each.stop]))

    def _weigh(self, form: str) -> int:
        if len(self._weights) > 5000:
            self._weights.clear()
        weight = self._weights[form] = sum(self._lines[at] for at in self._places(form))
        return weight

    def _places_of_word(self, form: str) -> list[int]:
        return self._find(features.of_word(form))

    def _find(self, names: list[str]) -> list[int]:
        keys, last = self._keys, len(self._keys) - 1
        return [
            at * self._width
            for key in map(features.key, names)
            if keys[at := bisect_left(keys, key, 0, last)] == key
        ]

    def _vector(self, places: list[int]) -> list[int]:
        lines = [self._lines[at + 2 : at + self._width] for at in places]
        return list(map(sum, zip(*lines, strict=True))) or [0] * (self._width - 2)


@cache
def shipped() -> Model:
    return Model(msgpack.decode(FILE.read_bytes(), type=Weights))
