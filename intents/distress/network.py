"""A small gated recurrent network, in whole numbers and without numpy."""

from collections.abc import Iterable, Sequence
from math import tanh
from operator import mul
from struct import Struct as Layout

from msgspec import Struct

ONE = 1024
"""Stands for 1.0 in a weight or a memory."""
_LANE = 32


class Direction(Struct, frozen=True, array_like=True):
    steps: list[list[int]]
    """What each number of a word, of the memory, and a constant adds to the gates and the news."""
    at_peak: list[float]
    on_average: list[float]


class Pass:
    """Reads a message's words in one direction.

    A line of weights is packed side by side in one large number, so that one multiplication does
    the whole line. That is about ten times quicker than a sum for each weight.
    """

    def __init__(self, direction: Direction) -> None:
        lanes = len(direction.steps[0])
        self._at_peak, self._on_average = direction.at_peak, direction.on_average
        self._lines = [_packed(line) for line in direction.steps]
        self._signs = _packed([1 << _LANE - 1] * lanes)
        self._layout = Layout(f"<{lanes}i")

    def log_odds(self, vectors: Iterable[Sequence[int]]) -> float:
        size, unit = len(self._at_peak), 1 / ONE**2
        memory, memories = [0] * size, []
        for vector in vectors:
            packed = sum(map(mul, (*vector, *memory, ONE), self._lines), self._signs) ^ self._signs
            sums = self._layout.unpack(packed.to_bytes(self._layout.size, "little"))
            memory = [
                round(old + (1 + tanh(gate * unit)) / 2 * (ONE * tanh(news * unit) - old))
                for old, gate, news in zip(memory, sums, sums[size:], strict=False)
            ]
            memories.append(memory)
        courses = list(zip(*memories, strict=True))
        at_peak: float = sum(map(mul, map(max, courses), self._at_peak))
        in_all: float = sum(map(mul, map(sum, courses), self._on_average))
        return (at_peak + in_all / len(memories)) / ONE


def _packed(numbers: list[int]) -> int:
    return sum(number << _LANE * lane for lane, number in enumerate(numbers))
