"""Words as cards and needs are compared by, and lists to look them up in."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from Stemmer import Stemmer

_LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])"  # \w leaves out Indic vowel signs
_WORD = re.compile(rf"{_LETTER}+(?:['’]{_LETTER}+)?|[₹$€£@]")
# Hindi is typed with and without the nukta, and with either nasal sign.
_SAME = str.maketrans({"’": "'", "\u093c": None, "\u0901": "\u0902"})
_ENGLISH, _HINDI = Stemmer("english"), Stemmer("hindi")
_SHORTEST_HINDI_STEM = 3


class Word(NamedTuple):
    typed: str
    form: str
    stem: str
    start: int
    end: int


def words_in(text: str) -> list[Word]:
    return [Word(each[0], *_forms(each[0]), *each.span()) for each in _WORD.finditer(text)]


@lru_cache(maxsize=50_000)
def _forms(typed: str) -> tuple[str, str]:
    form = normalize("NFKC", typed).casefold().translate(_SAME)
    if form.isascii():
        return form, _ENGLISH.stemWord(form)
    stem = _HINDI.stemWord(form)
    return form, stem if len(stem) >= _SHORTEST_HINDI_STEM else form


class Found(NamedTuple):
    start: int
    end: int
    meaning: str


class WordList:
    """Phrases with a meaning each. One that starts with "=" matches only in that form."""

    def __init__(self) -> None:
        self._by_stem: dict[tuple[str, ...], str] = {}
        self._by_form: dict[tuple[str, ...], str] = {}
        self._longest: dict[str, int] = {}

    def add(self, entries: str, meaning: str = "", exact: bool = False) -> None:
        for entry in entries.split(","):
            if words := words_in(entry):
                self._by_form.setdefault(tuple(word.form for word in words), meaning)
                if not (exact or entry.strip().startswith("=")):
                    self._by_stem.setdefault(tuple(word.stem for word in words), meaning)
                first = words[0].stem
                self._longest[first] = max(len(words), self._longest.get(first, 0))

    def may_open(self, text: str) -> bool:
        """A quick look at the first word, for text that is mostly about something else."""
        first = _WORD.search(text)
        return first is not None and _forms(first[0])[1] in self._longest

    def at(self, words: Sequence[Word], start: int) -> Found | None:
        """The longest phrase that starts at this word."""
        longest = self._longest.get(words[start].stem, 0) if start < len(words) else 0
        for end in range(min(start + longest, len(words)), start, -1):
            run = words[start:end]
            meaning = self._by_form.get(tuple(word.form for word in run))
            if meaning is None:
                meaning = self._by_stem.get(tuple(word.stem for word in run))
            if meaning is not None:
                return Found(start, end, meaning)
        return None

    def find(self, words: Sequence[Word]) -> Iterator[Found]:
        at = 0
        while at < len(words):
            found = self.at(words, at)
            at = found.end if found else at + 1
            if found:
                yield found

    def within(self, words: Sequence[Word]) -> bool:
        return any(self.find(words))

    def covering(self, words: Sequence[Word]) -> set[int]:
        return {at for found in self.find(words) for at in range(found.start, found.end)}
