"""Cuts text into tokens, each tagged with what it could be."""

import re
from functools import lru_cache

from intents.times.grammar import GRAMMAR
from intents.times.rules import Token
from intents.times.values import Clock
from intents.times.vocabulary import Tags, load_words, number_tags

# Letters, with the vowel signs of Indian scripts, which `\w` leaves out.
_LETTERS = r"(?:[a-z\u0900-\u0963\u0970-\u0dff]++|[^\W\d_])++"
_TOKEN = re.compile(
    r"https?://\S+|www\.\S+"
    r"|(?<!\w)[a-z]-?\d++(?![:.]\d)|[$₹€£#] ?\d[\d,.]*"  # flat B-102, ₹500
    rf"|{_LETTERS}(?:['’](?!s\b)[a-z]+)?"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)|\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d(?:\d\d)?(?![\d:])"
    r"|\d\d?h\d\d(?!\d)|\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[:./]\d+)*"
    r"|\n|\S"
)
_WORD = re.compile(r"[a-z\u0900-\u0963]+")
_DIGIT = re.compile(r"\d")
_DIGITAL = re.compile(r"(\d\d?)([:.h])(\d\d)(?::(\d\d))?")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.])(\d\d?)(?:\2(\d{1,4}))?")
_MONTH_YEAR = re.compile(r"(0?[1-9]|1[0-2])/(20\d\d)")
_DECIMAL = re.compile(r"\d{1,3}\.\d{1,2}")
# No time can be named without a digit or a word that has one of these tags.
_TELLING = frozenset({
    "number", "ordinal", "unit", "weekday", "weekday_habit", "month", "day", "either_day", "part",
    "meal", "part_today", "clock", "now", "frequency", "oclock", "end_of", "middle_of",
})  # fmt: skip
_Entry = tuple[Tags, int]


def _entry(tags: Tags) -> _Entry:
    return tags, GRAMMAR.steps_for(tuple(tags))


def _index() -> tuple[dict[str, _Entry], set[str], frozenset[str]]:
    entries, phrases = {}, []
    openings: set[str] = set()
    telling: set[str] = set()
    for word, tags in (load_words() | {",": {"comma": True}}).items():
        parts = _TOKEN.findall(word)
        entries[" ".join(parts)] = _entry(tags)
        openings.update(" ".join(parts[:size]) for size in range(1, len(parts)))
        if not _TELLING.isdisjoint(tags):
            phrases.append(_WORD.findall(word) or parts)
    for parts in sorted(phrases, key=len):
        if telling.isdisjoint(parts):
            telling.add(max(reversed(parts), key=len))
    return entries, openings, frozenset(telling)


_ENTRIES, _OPENINGS, _TELLING_WORDS = _index()
_OTHER_WORD, _MARK, _BOUND = _entry({"word": True}), _entry({}), _entry({"bound": True})
_SINGULAR, _PLURAL = _OTHER_WORD[1], GRAMMAR.steps_for(("word", "measure"))


def may_name_a_time(text: str) -> bool:
    return bool(_DIGIT.search(text)) or not _TELLING_WORDS.isdisjoint(_WORD.findall(text.lower()))


def tokenise(text: str) -> list[Token]:
    """The first and last tokens are tagged `bound`."""
    text = text.replace("İ", "I").lower()  # the one letter that grows in lower case
    words = _TOKEN.findall(text)
    tokens = [Token(*_BOUND, 0, 0)]
    end = others = resume = 0
    for index, word in enumerate(words):
        if index < resume:
            continue
        start = text.find(word, end)
        end, entry = start + len(word), _ENTRIES.get(word)
        if word in _OPENINGS and (resume := _phrase_end(words, index)):
            entry = _ENTRIES[" ".join(words[index:resume])]
            for later in words[index + 1 : resume]:
                end = text.find(later, end) + len(later)
        if entry or not word[0].isalpha():
            others = 0
            tags, steps = entry or (_figures(word) if len(word) <= 10 else _OTHER_WORD)
            tokens.append(Token(tags, steps, start, end))
        elif (others := others + 1) <= 3:  # no rule sees further into a run of other words
            is_counted = word[-1] == "s" and "number" in tokens[-1].tags
            tokens.append(Token({"word": word}, _PLURAL if is_counted else _SINGULAR, start, end))
    while not tokens[-1].tags or "dot" in tokens[-1].tags:
        tokens.pop()
    tokens.append(Token(*_BOUND, len(text), len(text)))
    return tokens


def _phrase_end(words: list[str], index: int) -> int:
    """Where the longest listed phrase that starts here ends, or 0."""
    phrase, found = words[index], 0
    for ahead in range(index + 1, len(words)):
        phrase = f"{phrase} {words[ahead]}"
        if phrase in _ENTRIES:
            found = ahead + 1
        if phrase not in _OPENINGS:
            break
    return found


@lru_cache(maxsize=2048)
def _figures(word: str) -> _Entry:
    if word.isdecimal():
        return _entry(number_tags(int(word), word) if len(word) <= 4 else {"word": True})
    if len(word) == 1:
        return _MARK
    tags: Tags = {}
    if found := _DIGITAL.fullmatch(word):
        hour, minute, second = int(found[1]), int(found[3]), int(found[4] or 0)
        if (hour < 24 or (hour, minute) == (24, 0)) and minute < 60 and second < 60:
            settled = not 1 <= hour <= 12 or int(word[0]) == 0 or found[2] == "h"
            seconds = (hour if settled else hour % 12) * 3600 + minute * 60 + second
            tags["dotted" if found[2] == "." else "clock"] = Clock(seconds, settled)
        if found[2] == "h":
            tags["hours_minutes"] = hour * 60 + minute
    if found := _MONTH_YEAR.fullmatch(word):
        tags["month_year"] = int(found[1]), int(found[2])
    if _DECIMAL.fullmatch(word):
        tags["number"] = float(word)
    if found := _NUMERIC_DATE.fullmatch(word):
        numbers = tuple(int(each) for each in found.group(1, 3, 4) if each)
        tags["full_date" if found[4] else "slashed" if found[2] == "/" else "dot_date"] = numbers
    return _entry(tags or {"word": True, "unclear": True})
