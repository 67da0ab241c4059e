"""Rewrites runs of tokens by rules.

A pattern is a row of steps, each of which takes one token by its tags:

    month           a token with this tag; a parameter of the same name gets its value
    last=hour|digital   either tag, passed as `last`
    the?            may be absent
    !word|unit      a token with neither tag
    at < hour > stop    only what is between `<` and `>` is replaced
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any, TypeVar

from msgspec import Struct

from intents.times.matcher import Matcher
from intents.times.values import Viewpoint

Meaning = Callable[..., object]
"""Gives the value of the new token, or None to leave the tokens alone."""
_M = TypeVar("_M", bound=Meaning)


class Token(Struct, gc=False):
    tags: Mapping[str, Any]
    kind: int
    """The grammar's number for its set of tags."""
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
    steps: list[str]
    replaces: tuple[int, int]
    """Like the places of `captures`, counted from the row's last token."""
    captures: list[tuple[str, int, list[str]]]
    wants_view: bool
    next_turn: int


def _row(rule: Rule, way: list[str], next_turn: int) -> _Row:
    code = rule.meaning.__code__
    parameters = code.co_varnames[: code.co_argcount]
    left = place = 1 - sum(step not in ("<", ">") for step in way)
    right, steps = 0, []
    captures: list[tuple[str, int, list[str]]] = []
    for step in way:
        if step == "<":
            left = place
        elif step == ">":
            right = place - 1
        else:
            name, _, choice = step.rpartition("=")
            is_taken = right and any(choice == taken for taken, _, _ in captures)
            if name or (choice in parameters and not is_taken):
                captures.append((name or choice, place, choice.split("|")))
            steps.append(choice)
            place += 1
    return _Row(rule, steps, (left, right), captures, "view" in parameters, next_turn)


class Grammar:
    def __init__(self, rules: Iterable[Rule], shorthands: Mapping[str, str]) -> None:
        self._rows = rows = list[_Row]()
        for rule in rules:
            first = len(rows)
            for pattern in rule.patterns:
                for way in _ways_through([shorthands.get(s, s) for s in pattern.split()]):
                    rows.append(_row(rule, way, first if rule.again else len(rows) + 1))
        self._matcher = Matcher(row.steps for row in rows)
        self.kind_of = self._matcher.kind_of
        self._kinds_made = [self.kind_of(row.rule.makes) for row in rows]

    def rewrite(self, tokens: list[Token], view: Viewpoint) -> list[Token]:
        """Each row has one turn, in order, so the work is linear in the number of tokens."""
        turn = 0
        while True:
            state = self._matcher.start
            hits: dict[int, list[int]] = {}
            for index, token in enumerate(tokens):
                state = state[token.kind]
                if state.matched:
                    for number in state.matched:
                        if number >= turn:
                            hits.setdefault(number, []).append(index)
            for number in sorted(hits) if len(hits) > 1 else hits:
                if changed := self._apply(number, tokens, hits[number], view):
                    tokens, turn = changed, self._rows[number].next_turn
                    break
            else:
                return tokens

    def _apply(
        self, number: int, tokens: list[Token], lasts: list[int], view: Viewpoint
    ) -> list[Token] | None:
        row, done = self._rows[number], 0
        result: list[Token] = []
        for last in lasts:
            left, right = last + row.replaces[0], last + row.replaces[1]
            if left < done:
                continue
            values: dict[str, Any] = {"view": view} if row.wants_view else {}
            for name, place, choice in row.captures:
                tags = tokens[last + place].tags
                for tag in choice:
                    if tag in tags:
                        values[name] = tags[tag]
                        break
            value = row.rule.meaning(**values)
            if value is not None:
                made, kind = dict.fromkeys(row.rule.makes, value), self._kinds_made[number]
                result += tokens[done:left]
                result.append(Token(made, kind, tokens[left].start, tokens[right].end))
                done = right + 1
        return result + tokens[done:] if done else None


def _ways_through(steps: list[str]) -> Iterator[list[str]]:
    """Longest first."""
    choices = [(step[:-1], "") if step[-1] == "?" else (step,) for step in steps]
    ways = ([step for step in way if step] for way in product(*choices))
    return iter(sorted(ways, key=len, reverse=True))
