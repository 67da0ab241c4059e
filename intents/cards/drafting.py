"""Drafts a card from private notes.

No list of private matters is ever complete, so a draft takes only what is plainly a trade, a skill
or a pastime of the writer's own. The guard then has its say on that.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from core.introductions.cards import Author
from intents.cards.guard import Part, parts_of, safe_words, said, sentences
from intents.cards.offers import is_item, is_offer, without_asides
from intents.cards.vocabulary import vocabulary
from intents.cards.words import Word, words_in

_AGE = re.compile(r"\b\d{1,3}[ -]years?[ -]old (?=\w)")


class Subject(Enum):
    WRITER = auto()
    SOMEONE_ELSE = auto()


def draft(notes: str, author: Author) -> list[str]:
    lines: list[str] = []
    last_named = Subject.WRITER
    for sentence in sentences(_AGE.sub("", notes)):
        parts = parts_of(sentence, author)
        for run in _offers_in(parts, author, last_named):
            line = said(sentence, run)
            lines.append(line[0].upper() + line[1:])
        if any(_is_about_someone_else(part) for part in parts):
            last_named = Subject.SOMEONE_ELSE
        elif _own_name(parts[0].words, 0, author):
            last_named = Subject.WRITER
    return lines


def _offers_in(parts: list[Part], author: Author, last_named: Subject) -> Iterator[list[Word]]:
    cues, run, subject = vocabulary().cues, list[Word](), Subject.WRITER
    is_first = True
    for part in parts:
        words = without_asides(safe_words(part))
        start = joined.end if (joined := cues["joins"].at(part.words, 0)) else 0
        after_subject = _after_subject(part.words, start, author, last_named)
        if after_subject > start:
            subject, is_first = Subject.WRITER, True
        elif part.is_aside or cues["whose"].at(part.words, start) or start in part.private:
            is_mine = cues["offers"].at(words, start) or cues["may_offer"].at(words, start)
            subject = Subject.WRITER if is_mine else Subject.SOMEONE_ELSE
        is_whole_start = bool(words) and words[0] == part.words[0]
        rest = words[after_subject:] if is_whole_start else words
        is_open = not part.is_aside and (subject is Subject.WRITER or not is_whole_start)
        if is_open and run and is_whole_start and not is_first and is_item(rest, run, start > 0):
            run += words
        else:
            if run:
                yield run
            is_kept = is_open and is_offer(rest, whole=not part.private)
            run = (words[start:] if is_whole_start else words) if is_kept else []
        if len(words) < len(part.words):
            if run:
                yield run
            run = []
        if _is_about_someone_else(part):
            last_named = Subject.SOMEONE_ELSE
        is_first = False
    if run:
        yield run


def _after_subject(words: list[Word], start: int, author: Author, last_named: Subject) -> int:
    """Where the words go on after "I", or after "Asha" or "she" in what an assistant wrote."""
    cues = vocabulary().cues
    subject = cues["me"].at(words, start)
    if subject is None and last_named is Subject.WRITER:
        subject = cues["he_or_she"].at(words, start)
    return subject.end if subject else start + _own_name(words, start, author)


def _own_name(words: Sequence[Word], start: int, author: Author) -> int:
    own, end = {word.form for word in words_in(author.name)}, start
    while end < len(words) and words[end].form in own:
        end += 1
    return end - start


def _is_about_someone_else(part: Part) -> bool:
    known = vocabulary()
    matters = {
        at: f.meaning for f in known.private.find(part.words) for at in range(f.start, f.end)
    }
    return any(
        matters.get(at, "family") == "family" and part.words[at].form.isalpha()
        for at in part.private
    )
