"""Rewrites runs of tokens by rules, matching all the rules at once in one pass (Shift-And).

A pattern is a row of steps, each of which takes one token by its tags:

    month           a token with this tag; a parameter of the same name gets its value
    last=hour|digital   either tag, passed as `last`
    the?            may be absent
    !word|unit      a token with neither tag
    at < hour > stop    only what is between `<` and `>` is replaced
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any, TypeVar

from msgspec import Struct

from intents.times.values import Viewpoint

Meaning = Callable[..., object]
"""Gives the value of the new token, or None to leave the tokens alone."""
_M = TypeVar("_M", bound=Meaning)


class Token(Struct, gc=False):
    tags: Mapping[str, Any]
    steps: int
    """A bit for each step of the grammar that takes this token."""
    start: int
    end: int


class Rule(Struct, frozen=True):
    makes: tuple[str, ...]
    patterns: tuple[str, ...]
    meaning: Meaning
    again: bool


class Rules(list[Rule]):
    """Rules in the order in which they apply. Calling it decorates a rule's meaning."""

    def __call__(self, makes: str, *patterns: str, again: bool = False) -> Callable[[_M], _M]:
        def add(meaning: _M) -> _M:
            self.append(Rule(tuple(makes.split()), patterns, meaning, again))
            return meaning

        return add


class _Row(Struct, frozen=True):
    """One way through a pattern, with each optional step taken or left."""

    rule: Rule
    size: int
    replaces: tuple[int, int]
    captures: tuple[tuple[str, int, tuple[str, ...]], ...]
    wants_view: bool
    next_bit: int


class Grammar:
    def __init__(self, rules: Iterable[Rule], shorthands: Mapping[str, str]) -> None:
        self._takers: dict[str, int] = defaultdict(int)
        self._rows: dict[int, _Row] = {}
        self._steps_for: dict[tuple[str, ...], int] = {}
        self._starts = self._ends = self._negated = self._size = 0
        for rule in rules:
            first_bit = self._size
            for pattern in rule.patterns:
                for steps in _ways_through([shorthands.get(s, s) for s in pattern.split()]):
                    self._add_row(rule, steps, first_bit)
        self._ends_from = {
            row.next_bit: self._ends >> row.next_bit << row.next_bit for row in self._rows.values()
        }

    def _add_row(self, rule: Rule, steps: list[str], first_bit: int) -> None:
        code = rule.meaning.__code__
        parameters = code.co_varnames[: code.co_argcount]
        size, left, right, captures = 0, 0, None, []
        for step in steps:
            if step == "<":
                left = size
            elif step == ">":
                right = size
            else:
                name, _, choice = step.rpartition("=")
                bit, tags = 1 << self._size + size, tuple(choice.lstrip("!").split("|"))
                if choice[0] == "!":
                    self._negated |= bit
                elif name or choice in parameters:
                    captures.append((name or choice, size, tags))
                for tag in tags:
                    self._takers[tag] |= bit
                size += 1
        self._starts |= 1 << self._size
        self._size += size
        self._ends |= 1 << self._size - 1
        next_bit = first_bit if rule.again else self._size
        self._rows[self._size] = _Row(
            rule, size, (left, right or size), tuple(captures), "view" in parameters, next_bit
        )

    def steps_for(self, tags: tuple[str, ...]) -> int:
        if tags not in self._steps_for:
            steps = 0
            for tag in tags:
                steps |= self._takers.get(tag, 0)
            self._steps_for[tags] = steps ^ self._negated
        return self._steps_for[tags]

    def rewrite(self, tokens: list[Token], view: Viewpoint) -> list[Token]:
        """Each row has one turn, in order, so the work is linear in the number of tokens."""
        starts, ends = self._starts, self._ends
        while True:
            state = 0
            hits: dict[int, list[int]] = {}
            for index, token in enumerate(tokens):
                state = (state << 1 | starts) & token.steps
                hit = state & ends
                while hit:
                    hits.setdefault(bit := hit.bit_length(), []).append(index)
                    hit ^= 1 << bit - 1
            for bit in sorted(hits):
                row = self._rows[bit]
                if changed := self._apply(row, tokens, hits[bit], view):
                    tokens, ends = changed, self._ends_from[row.next_bit]
                    break
            else:
                return tokens

    def _apply(
        self, row: _Row, tokens: list[Token], lasts: list[int], view: Viewpoint
    ) -> list[Token] | None:
        result: list[Token] = []
        done, makes = 0, row.rule.makes
        for last in lasts:
            first = last + 1 - row.size
            left, right = first + row.replaces[0], first + row.replaces[1]
            if left < done:
                continue
            values: dict[str, Any] = {"view": view} if row.wants_view else {}
            for name, offset, choice in row.captures:
                tags = tokens[first + offset].tags
                for tag in choice:
                    if tag in tags:
                        values[name] = tags[tag]
                        break
            value = row.rule.meaning(**values)
            if value is not None:
                start, end = tokens[left].start, tokens[right - 1].end
                result += tokens[done:left]
                result.append(Token(dict.fromkeys(makes, value), self.steps_for(makes), start, end))
                done = right
        return result + tokens[done:] if done else None


def _ways_through(steps: list[str]) -> Iterator[list[str]]:
    """Longest first."""
    choices = [(step[:-1], "") if step[-1] == "?" else (step,) for step in steps]
    ways = ([step for step in way if step] for way in product(*choices))
    return iter(sorted(ways, key=len, reverse=True))
