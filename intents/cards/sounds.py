"""Finds listed words however they are spelt: "mehandi", "mehndi" or in another script."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from intents.cards.words import Found, Word, words_in
from intents.words.languages import Words
from intents.words.spelling import by_ear

SHORTEST = 5
"""In Latin letters. A shorter word sounds too much like some English one: "baal", "ball"."""
_ENDING = re.compile(r"(?:on|en|[eio])$")


class Sounds:
    def __init__(self, language: Words, entries: Mapping[str, str]) -> None:
        self._language = language
        self._small_words = {*language.roles.get("grammar", "").split(), *language.spellings}
        self._sound = lru_cache(maxsize=10_000)(self._sound_of)
        self._meanings: dict[str, set[str]] = {}
        for meaning, listed in entries.items():
            for words in map(words_in, listed.split(",")):
                if len(words) == 1 and (sound := self._sound_of(words[0].form)):
                    self._meanings.setdefault(sound, set()).add(meaning)

    def find(self, words: Sequence[Word], among: Iterable[int]) -> Iterator[Found]:
        """Only among that language's own words: in English, "shade" is no "shaadi"."""
        if all(word.form.isascii() and word.form not in self._small_words for word in words):
            return
        for at in among:
            for meaning in self._meanings.get(self._sound(words[at].form), ()):
                yield Found(at, at + 1, meaning)

    def _sound_of(self, form: str) -> str:
        script = self._language.script
        latin = script.in_latin(form) if script and not form.isascii() else form
        if len(latin) < SHORTEST:
            return ""
        sound = by_ear(latin, self._language.sound_alike)
        # A later "a" is written by some and not by others.
        return _ENDING.sub("", sound[:2] + sound[2:].replace("a", ""))
