"""Cuts text into tokens, each tagged with what it could be."""

import re
from functools import lru_cache

from intents.times.grammar import GRAMMAR
from intents.times.rules import Token
from intents.times.values import Clock
from intents.times.vocabulary import Tags, load_words, number_tags

# Letters, with the vowel signs of Indian scripts, which `\w` leaves out.
_LETTERS = r"(?:[a-z\u0900-\u0963\u0970-\u0dff]+|[^\W\d_])+"
_TOKEN = re.compile(
    r"https?://\S+|www\.\S+"
    r"|(?<!\w)[a-z]-?\d++(?![:.]\d)|[$₹€£#] ?\d[\d,.]*"  # flat B-102, ₹500
    rf"|{_LETTERS}"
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
    "meal", "part_today", "clock", "now", "frequency", "oclock", "end_of",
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
_PLURAL_STEPS = GRAMMAR.steps_for(("word", "measure"))


def may_name_a_time(text: str) -> bool:
    return not _TELLING_WORDS.isdisjoint(_WORD.findall(text.lower())) or bool(_DIGIT.search(text))


def tokenise(text: str) -> list[Token]:
    """The first and last tokens are tagged `bound`."""
    text = text.replace("İ", "I").lower()  # the one letter that grows in lower case
    words = _TOKEN.findall(text)
    tokens = [Token(*_BOUND, 0, 0)]
    index = end = others = 0
    while index < len(words):
        word = words[index]
        start = text.find(word, end)
        end, entry = start + len(word), _ENTRIES.get(word)
        index += 1
        phrase, ahead, reach = word, index, end
        while phrase in _OPENINGS and ahead < len(words):
            phrase += " " + words[ahead]
            reach = text.find(words[ahead], reach) + len(words[ahead])
            ahead += 1
            if phrase in _ENTRIES:
                entry, index, end = _ENTRIES[phrase], ahead, reach
        if entry is None and word[0].isalpha():
            others += 1
            if others > 3:  # no rule sees further into a run of other words
                continue
            counted = word[-1] == "s" and "number" in tokens[-1].tags
            entry = {"word": word}, _PLURAL_STEPS if counted else _OTHER_WORD[1]
        else:
            others = 0
            entry = entry or (_figures(word) if len(word) <= 10 else _OTHER_WORD)
        tokens.append(Token(entry[0], entry[1], start, end))
    while len(tokens) > 1 and (not tokens[-1].tags or "dot" in tokens[-1].tags):
        tokens.pop()
    tokens.append(Token(*_BOUND, len(text), len(text)))
    return tokens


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
    if found := _MONTH_YEAR.fullmatch(word):
        tags["month_year"] = int(found[1]), int(found[2])
    if _DECIMAL.fullmatch(word):
        tags["number"] = float(word)
    if found := _NUMERIC_DATE.fullmatch(word):
        numbers = tuple(int(each) for each in found.group(1, 3, 4) if each)
        tags["full_date" if found[4] else "slashed" if found[2] == "/" else "dot_date"] = numbers
    return _entry(tags or {"word": True, "unclear": True})
