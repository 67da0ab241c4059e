"""Every language's words in one table, since people mix them in one sentence."""

from collections.abc import Iterator

from msgspec import Struct

from intents.words import roles
from intents.words.languages import Words
from intents.words.spelling import by_ear, slips, unstretched


class Word(Struct, gc=False):
    form: str
    """The spelling that phrases are matched by."""
    stem: str
    """What it stands for as a thing in a task."""
    roles: int = 0
    action: str = ""
    """What it stands for as a task's verb."""


def _role(name: str) -> int:
    role = getattr(roles, name.upper(), None)
    if not isinstance(role, int):
        raise ValueError(f"{name} is not a role that a word can have")
    return role


class Vocabulary:
    def __init__(self) -> None:
        self._words: dict[str, Word] = {}
        self._mistyped: dict[str, Word] = {}
        self._by_ear: list[tuple[Words, dict[str, Word]]] = []
        self._noun_endings: list[tuple[str, str]] = []
        self._telling: list[tuple[str, int]] = []

    def learn(self, language: Words) -> None:
        self._noun_endings += language.noun_endings
        if language.sound_alike:
            self._by_ear.append((language, {}))
        for name, listed in language.roles.items():
            role = _role(name)
            for spelling in listed.split():
                self._enter(spelling, language).roles |= role
        for usual, others in language.spellings.items():
            word = self._enter(usual, language)
            self._words.update(dict.fromkeys(others.split(), word))
        for loan, others in language.borrowed.items():
            word = self._words.setdefault(loan, Word(loan, self._stem(loan), roles.KNOWN, loan))
            self._words.update(dict.fromkeys(others.split(), word))
        self._learn_verbs(language)
        for thing, names in language.same_thing.items():
            for name in names.split():
                self._enter(name, language).stem = self._stem(thing)
        for spelling in language.often_mistyped.split():
            word = self._enter(spelling, language)
            self._mistyped.update(dict.fromkeys([unstretched(spelling), *slips(spelling)], word))

    def spell(self, spelling: str, language: Words) -> str:
        """The form of a word in one of the language's phrases, which is known from now on."""
        if word := self._words.get(spelling):
            return word.form
        if language.sound_alike and (word := self._heard(self.in_latin(spelling))):
            return word.form
        return self._enter(self.in_latin(spelling), language).form

    def look_up(self, typed: str) -> Word:
        spelling = typed.lower().replace("’", "'").replace("‘", "'")
        if word := self._words.get(spelling):
            return word
        if not spelling[0].isalnum():
            return _mark(spelling)
        if spelling.isascii() and spelling.isdigit():
            return Word(spelling, spelling, 0, spelling)
        written, spelling = spelling, self.in_latin(spelling)
        slip = self._mistyped.get(spelling) or self._mistyped.get(unstretched(spelling))
        if word := self._heard(spelling) or self._words.get(spelling) or slip:
            return word
        stem = self._stem(spelling)
        if known := self._words.get(stem):
            if "'" in spelling or known.roles & roles.WORKER:  # "the lift's broken", "any tutors?"
                return known
            stem = known.stem
        told = next((role for end, role in self._telling if spelling.endswith(end)), 0)
        marks = (told if len(spelling) > 5 else 0) | (roles.VERB_LAST if written != spelling else 0)
        return Word(spelling, stem, marks, stem)

    def in_latin(self, spelling: str) -> str:
        if not spelling.isascii():
            for language, _ in self._by_ear:
                if language.script:
                    spelling = language.script.in_latin(spelling)
        return spelling

    def _heard(self, spelling: str) -> Word | None:
        if (word := self._words.get(spelling)) and word.roles & roles.VERB_LAST:
            return word
        for language, words in self._by_ear:
            if word := words.get(by_ear(spelling, language.sound_alike)):
                return word
        return None

    def _stem(self, spelling: str) -> str:
        for ending, instead in self._noun_endings:
            if spelling.endswith(ending) and len(spelling) > max(3, len(ending)):
                return spelling.removesuffix(ending) + instead
        return spelling.replace("-", "")

    def _enter(self, spelling: str, language: Words) -> Word:
        word = self._words.get(spelling)
        if word is None:
            stem = spelling if language.verb_last else self._stem(spelling)
            marks = roles.KNOWN | (roles.VERB_LAST if language.verb_last else 0)
            if not spelling[0].isalnum():
                marks = _mark(spelling).roles
            word = self._words[spelling] = Word(spelling, stem, marks, stem)
            if language.sound_alike:
                self._by_ear[-1][1].setdefault(by_ear(spelling, language.sound_alike), word)
        return word

    def _learn_verbs(self, language: Words) -> None:
        verbs = language.verbs
        means = {v: action for action, same in language.same_action.items() for v in same.split()}
        for name, endings in verbs.telling_endings.items():
            self._telling += [(ending, _role(name)) for ending in endings.split()]
        for listed, sort in (
            (verbs.chores, roles.CHORE),
            (verbs.others, 0),
            (verbs.idle, roles.IDLE),
        ):
            for verb in listed.split():
                shared = self._enter(verb, language).roles & (roles.GENERIC | roles.HELPING)
                for spelling, role in self._forms(verb, language):
                    word = self._enter(spelling, language)
                    if not word.roles & (roles.OPENING_VERB | roles.CLOSING_VERB):
                        word.action = means.get(verb, verb)
                        word.stem = verb if word.stem == spelling else word.stem
                        word.roles |= sort | shared
                    word.roles |= role | (shared & roles.HELPING)
        for spelling, action in means.items():
            if not (word := self._enter(spelling, language)).roles & roles.CLOSING_VERB:
                word.action = action
                word.roles |= roles.CHORE if language.verb_last else 0

    def _forms(self, verb: str, language: Words) -> Iterator[tuple[str, int]]:
        """An ending such as `e>ing` replaces the verb's own; the first that fits is used."""
        irregular = language.verbs.irregular.get(verb, {})
        yield verb, roles.ROOT if language.verb_last else roles.BASE
        for name, endings in language.verbs.endings.items():
            role = _role(name)
            if name in irregular:
                yield from ((spelling, role) for spelling in irregular[name].split())
                continue
            for ending in endings.split():
                for option in ending.split("/"):
                    old, _, new = option.rpartition(">")
                    if verb.endswith(old):
                        spelling = verb.removesuffix(old) + new
                        taken = self._words.get(spelling) if language.verb_last else None
                        if taken is None or taken.roles & roles.VERB_LAST:
                            yield spelling, role
                        break


def _mark(marks: str) -> Word:
    """Punctuation is a pause; an emoji is filler."""
    if marks[0] > "\u2100":
        return Word(marks, "", roles.FILLER | roles.GRAMMAR | roles.KNOWN)
    role = roles.PAUSE | roles.FILLER | roles.GRAMMAR | roles.DANGLING | roles.KNOWN
    if marks.strip(",:-–— "):
        role |= roles.STOP | (roles.QUESTION_MARK if "?" in marks else 0)
    return Word(",", "", role)
