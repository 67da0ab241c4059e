"""What a notice's words say about getting through. The words themselves are language data."""

import re
from collections.abc import Callable
from datetime import time
from typing import Literal, cast

from core.deliveries.notices import Passage

LONGEST_TEXT = 2000

Cue = Literal[
    "shut", "worrying", "over", "denies", "contrast", "new_sentence", "ends_object", "whole",
    "part", "ramp", "north", "east", "south", "west", "both_ways", "every_day", "until", "road",
    "only_a_place", "from_the_plan", "awaits_delivery",
]  # fmt: skip

# As the direction fields of feeds write them, in any language.
_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_LETTERS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_BEARINGS = {
    name: 45 * turn
    for turn, (word, letters) in enumerate(zip(_COMPASS, _LETTERS, strict=True))
    for name in (word, f"{word}bound", letters, f"{letters}b")
}
_WAYS: tuple[Cue, ...] = ("north", "east", "south", "west")

_CUE = re.compile(r"<(\w+)>")
_CLAUSE_END = r"[;!\n]|(?-i:(?<=[a-z]{4})\.\s|\.\s(?=<new_sentence> )|,? \b<contrast>\b)"
_DENIED = r"\b<denies>(?: \w+){0,2} $"
_OBJECT = r"(?: (?!<ends_object>\b)[\w-]+){0,5}"
_CLOCK = r"(\d{1,2})(?::([0-5]\d))? ?([ap])\.?m\b\.?"
_HOURS = rf"\b{_CLOCK} ?(?:<until>|-|–) ?{_CLOCK}"


class Prose:
    def __init__(self, source_of: Callable[[Cue], str]) -> None:
        self._source_of = source_of
        self._compiled: dict[str, re.Pattern[str]] = {}

    def passage_in(self, text: str, filed_as_closure: bool = False) -> Passage:
        """A closed lane, shoulder or rest area leaves the road open."""
        found = set()
        for clause in self._pattern(_CLAUSE_END).split(text[:LONGEST_TEXT]):
            clause = clause.strip()
            if self._has("over", clause):
                found.add(Passage.OPEN)
            else:
                found.update(self._closure(clause, at) for at in self._cue("shut").finditer(clause))
        if not found:
            may_be_shut = filed_as_closure or self._has("worrying", text)
            return Passage.UNKNOWN if may_be_shut and not self._has("part", text) else Passage.OPEN
        return next(
            each for each in (Passage.CLOSED, Passage.UNKNOWN, Passage.OPEN) if each in found
        )

    def is_road_news(self, text: str) -> bool:
        """The road itself is shut, and not "the drain on Elm Street"."""
        roads = self._cue("road")
        before = (part[: road.start()] for part in text.split(",") if (road := roads.search(part)))
        is_about_a_road = any(not self._has("only_a_place", each) for each in before)
        return is_about_a_road and "?" not in text and self.passage_in(text) is Passage.CLOSED

    def counts_from_the_plan(self, text: str) -> bool:
        """ "15 minutes earlier" is not counted from now."""
        return self._has("from_the_plan", text)

    def awaits_delivery(self, text: str) -> bool:
        return self._has("awaits_delivery", text[:LONGEST_TEXT])

    def bearing_in(self, text: str) -> int | None:
        named = [_BEARINGS[way] for way in _WAYS if self._has(way, text)]
        return named[0] if len(named) == 1 and not self._has("both_ways", text) else None

    def daily_hours_in(self, text: str) -> tuple[time, time] | None:
        """The hours of "nightly from 10 p.m. to 5 a.m.", if the text gives just one such range."""
        said = self._pattern(_HOURS).findall(text)
        ranges = {(_clock(*each[:3]), _clock(*each[3:])) for each in said}
        return ranges.pop() if len(ranges) == 1 and self._has("every_day", text) else None

    def _closure(self, clause: str, word: re.Match[str]) -> Passage:
        before, after = clause[: word.start()], self._pattern(_OBJECT).match(clause, word.end())
        about = clause[: after.end() if after else word.end()]
        is_a_part = self._has("part", about) and not self._has("whole", about)
        if is_a_part or self._pattern(_DENIED).search(before[-40:]):
            return Passage.OPEN
        return Passage.UNKNOWN if self._has("ramp", about) else Passage.CLOSED

    def _has(self, cue: Cue, text: str) -> bool:
        return self._cue(cue).search(text) is not None

    def _cue(self, cue: Cue) -> re.Pattern[str]:
        return self._pattern(rf"(?<!\w)<{cue}>(?!\w)")

    def _pattern(self, shape: str) -> re.Pattern[str]:
        """<name> stands for that cue in every language."""
        if shape not in self._compiled:
            source = _CUE.sub(lambda cue: f"(?:{self._source_of(cast('Cue', cue[1]))})", shape)
            self._compiled[shape] = re.compile(source, re.IGNORECASE)
        return self._compiled[shape]


def bearing_of(direction: str) -> int | None:
    return _BEARINGS.get(re.sub(r"[\s_-]", "", direction.casefold()))


def _clock(hour: str, minute: str, half: str) -> time:
    return time(int(hour) % 12 + 12 * (half in "pP"), int(minute or 0))
