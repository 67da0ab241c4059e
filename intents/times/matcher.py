"""Finds where rows of steps match a run of tokens, all the rows at once, in one pass.

Each step has a bit, which is set while its row has matched that far (Shift-And). Few sets of bits
ever occur, so each is kept with what follows it, and a token then costs one look-up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count

_MOST_MOVES = 20_000
"""Bounds the memory that odd text can take. Ordinary chat needs a tenth of it."""


class State(dict[int, "State"]):
    """Gives the next state for a kind of token."""

    __slots__ = ("_move", "bits", "matched")

    def __init__(self, bits: int, matched: list[int], move: Callable[["State", int], "State"]):
        self.bits, self._move = bits, move
        self.matched = matched
        """The numbers of the rows that end here."""

    def __missing__(self, kind: int) -> "State":
        return self._move(self, kind)


class Matcher:
    def __init__(self, rows: Iterable[Iterable[str]]) -> None:
        """A step is "this|that" for a token with either tag, or "!this|that" for neither."""
        self._takers: dict[str, int] = defaultdict(int)
        self._row_ending: dict[int, int] = {}
        self._starts = self._ends = self._negated = size = 0
        for number, row in enumerate(rows):
            self._starts |= 1 << size
            for step in row:
                if step[0] == "!":
                    self._negated |= 1 << size
                for tag in step.lstrip("!").split("|"):
                    self._takers[tag] |= 1 << size
                size += 1
            self._ends |= 1 << size - 1
            self._row_ending[size] = number
        self._kinds: dict[tuple[str, ...], int] = {}
        self._new_kinds = count()
        self._steps_taking: dict[int, int] = {}
        self.start = State(0, [], self._move)
        self._states, self._moves = {0: self.start}, 0

    def kind_of(self, tags: tuple[str, ...]) -> int:
        """A number for all the tokens that have just these tags."""
        if tags not in self._kinds:
            steps = 0
            for tag in tags:
                steps |= self._takers.get(tag, 0)
            kind = next(self._new_kinds)
            self._steps_taking[kind] = steps ^ self._negated
            self._kinds[tags] = kind
        return self._kinds[tags]

    def _move(self, state: State, kind: int) -> State:
        self._moves += 1
        if self._moves > _MOST_MOVES:
            self.start = State(0, [], self._move)
            self._states, self._moves = {0: self.start}, 0
        bits = (state.bits << 1 | self._starts) & self._steps_taking[kind]
        following = self._states.get(bits)
        if following is None:
            matched, ended = [], bits & self._ends
            while bit := ended.bit_length():
                matched.append(self._row_ending[bit])
                ended ^= 1 << bit - 1
            following = self._states[bits] = State(bits, matched, self._move)
        state[kind] = following
        return following
