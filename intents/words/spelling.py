"""One word, however it was typed: in another script, by ear, or with a slip of the thumb."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

_REPEATED = re.compile(r"(.)\1+")


class Script(Struct, frozen=True, forbid_unknown_fields=True):
    """An Indic script, in which a consonant carries an "a" unless a sign says otherwise."""

    consonants: dict[str, str]
    signs: dict[str, str]
    others: dict[str, str]

    def in_latin(self, word: str) -> str:
        sounds: list[str] = []
        carried: list[int] = []
        for letter in unicodedata.normalize("NFD", word):
            if letter in self.consonants:
                sounds += self.consonants[letter], "a"
                carried.append(len(sounds) - 1)
            elif letter in self.signs and carried and carried[-1] == len(sounds) - 1:
                sounds[carried.pop()] = self.signs[letter]
            elif sound := self.others.get(letter, letter):
                sounds.append(sound)

        def is_vowel(at: int) -> bool:
            return 0 <= at < len(sounds) and sounds[at].startswith(tuple("aeiou"))

        # The carried vowel is silent at the end, and between two spoken syllables.
        for at in reversed(carried):
            is_last = at == len(sounds) - 1
            between = is_vowel(at - 2) and is_vowel(at + 2) and not is_vowel(at + 1)
            if at > 1 and (is_last or between):
                sounds[at] = ""
        latin = "".join(sounds)
        return latin[:-1] if latin.endswith("aa") and len(latin) > 2 else latin


def by_ear(word: str, alike: list[tuple[str, str]]) -> str:
    """What is left once spellings that sound alike are made one. `$` is the end of the word."""
    word += "$"
    for written, heard in alike:
        if written in word:
            word = word.replace(written, heard)
    return unstretched(word[:-1])


def unstretched(word: str) -> str:
    return _REPEATED.sub(lambda run: run[1], word)


def slips(word: str) -> Iterator[str]:
    """The word with an inner letter dropped, or two letters swapped."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
