"""Cuts text into tokens, each tagged with what it could be."""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from intents.times.figures import figure_tags
from intents.times.grammar import GRAMMAR
from intents.times.rules import Token
from intents.times.vocabulary import Tags, load_words

# Letters, with the vowel signs of Indian scripts, which `\w` leaves out.
_LETTERS = r"(?:[a-z\u0900-\u0963\u0970-\u0dff]++|[^\W\d_])++"
_TOKEN = re.compile(
    r"https?://\S+|www\.\S+"
    r"|(?<!\w)[a-z]-?\d++(?![:.]\d)|[$₹€£#]\d[\d,.]*"  # flat B-102, ₹500
    rf"|{_LETTERS}(?:['’](?!s\b)[a-z]+)?"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)|\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d(?:\d\d)?(?![\d:])"
    r"|(?<=[a-z]/)\d++|\d++(?=/\d++/[a-z])"  # Apr/26/2027
    r"|\d\d?h\d\d(?!\d)|\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[:./]\d+)*"
    r"|\n|\S"
)
_WORD = re.compile(r"[a-z\u0900-\u0963]+")
_DIGIT = re.compile(r"\d")
# No time can be named without a digit or a word that has one of these tags.
_TELLING = frozenset({
    "number", "ordinal", "unit", "weekday", "weekday_habit", "month", "day", "either_day", "part",
    "meal", "part_today", "clock", "now", "frequency", "oclock", "end_of", "middle_of",
    "next_hour",
})  # fmt: skip
_MOST_KEPT, _LONGEST_KEPT = 20_000, 40
_Answer = TypeVar("_Answer")


class _ByChunk(dict[str, _Answer]):
    """Keeps what was worked out about each short chunk, which is the text between two spaces."""

    def __init__(self, work_out: Callable[[str], _Answer]) -> None:
        self._work_out = work_out

    def __missing__(self, chunk: str) -> _Answer:
        answer = self._work_out(chunk)
        if len(self) >= _MOST_KEPT:
            self.clear()
        if len(chunk) <= _LONGEST_KEPT:
            self[chunk] = answer
        return answer


class _Word(Struct, gc=False):
    """A word, a figure, a mark or a listed phrase."""

    text: str
    tags: Tags
    kind: int
    is_other: bool = False
    """It is a word that no language lists."""
    followers: Collection[str] = ()
    """The second words of the listed phrases that it opens."""


def _word(text: str, tags: Tags) -> _Word:
    return _Word(text, tags, GRAMMAR.kind_of(tuple(tags)))


def _index() -> tuple[dict[str, _Word], dict[str, set[str]], frozenset[str]]:
    listed, phrases = {}, []
    followers: dict[str, set[str]] = {}
    telling: set[str] = set()
    for text, tags in (load_words() | {",": {"comma": True}}).items():
        parts = _TOKEN.findall(text)
        listed[" ".join(parts)] = _word(text, tags)
        for size in range(1, len(parts)):
            followers.setdefault(" ".join(parts[:size]), set()).add(parts[size])
        if not _TELLING.isdisjoint(tags) and "never_alone" not in tags:
            phrases.append(_WORD.findall(text) or parts)
    for parts in sorted(phrases, key=len):
        if telling.isdisjoint(parts):
            telling.add(max(reversed(parts), key=len))
    return listed, followers, frozenset(telling)


def _look_up(text: str) -> _Word:
    if text in _LISTED:
        word = _LISTED[text]
    elif text[0].isalpha():
        word = replace(_word(text, {"word": text}), is_other=True)
    else:
        word = _word(text, figure_tags(text))
    return replace(word, followers=_FOLLOWERS.get(text, ()))


def _is_telling(chunk: str) -> bool:
    return bool(_DIGIT.search(chunk)) or not _TELLING_WORDS.isdisjoint(_WORD.findall(chunk.lower()))


_LISTED, _FOLLOWERS, _TELLING_WORDS = _index()
_BOUND, _PLURAL = _word("", {"bound": True}), GRAMMAR.kind_of(("word", "measure"))
_WORDS_IN = _ByChunk(lambda chunk: tuple(map(_look_up, _TOKEN.findall(chunk))))
_tells = _ByChunk(_is_telling).__getitem__


def may_name_a_time(text: str) -> bool:
    return True in map(_tells, text.split(" "))


def tokenise(text: str) -> list[Token]:
    """The first and last tokens are tagged `bound`."""
    text = text.replace("İ", "I").lower()  # the one letter that grows in lower case
    words: list[_Word] = []
    for chunk in text.split(" "):
        words += _WORDS_IN[chunk]
    count = len(words)
    words.append(_BOUND)
    tokens = [Token(_BOUND.tags, _BOUND.kind, 0, 0)]
    end = others = index = 0
    while index < count:
        word = words[index]
        index += 1
        start = text.find(word.text, end)
        end = start + len(word.text)
        if words[index].text in word.followers and (phrase := _phrase_at(words, index - 1)):
            word, beyond = phrase
            for later in words[index:beyond]:
                end = text.find(later.text, end) + len(later.text)
            index = beyond
        if not word.is_other:
            others = 0
            tokens.append(Token(word.tags, word.kind, start, end))
        elif (others := others + 1) <= 3:  # no rule sees further into a run of other words
            is_counted = "number" in tokens[-1].tags and word.text[-1] == "s"
            tokens.append(Token(word.tags, _PLURAL if is_counted else word.kind, start, end))
    while not tokens[-1].tags or "dot" in tokens[-1].tags:
        tokens.pop()
    tokens.append(Token(_BOUND.tags, _BOUND.kind, len(text), len(text)))
    return tokens


def _phrase_at(words: list[_Word], index: int) -> tuple[_Word, int] | None:
    """The longest listed phrase that starts here, and where it ends."""
    phrase, found = words[index].text, None
    while words[index := index + 1].text in _FOLLOWERS.get(phrase, ()):
        phrase = f"{phrase} {words[index].text}"
        if phrase in _LISTED:
            found = _LISTED[phrase], index + 1
    return found
