"""Who the words name."""

from collections.abc import Iterable

from intents.words.clause import Clause
from intents.words.lexicon import LEXICON
from intents.words.roles import (
    CLOSING_VERB,
    DETERMINER,
    FILLER,
    GRAMMAR,
    HONORIFIC,
    KNOWN,
    PAUSE,
    SOMEONE,
    VERB_LAST,
    WORKER,
)


def name_at(clause: Clause, at: int, expected: bool = False) -> tuple[str, int] | None:
    """The name that starts at a word, and where it ends, honorifics and all.

    Where a name is `expected`, any unknown word will do.
    """
    words, knows = clause.words, clause.circumstances.knows_name
    word = words[at]
    if word.roles & (PAUSE | HONORIFIC | GRAMMAR):
        return None
    typed = clause.typed(at)
    is_titled = words[at + 1].roles & HONORIFIC
    if word.roles & KNOWN and typed.islower() and not (is_titled or expected or "@" in clause.text):
        return None
    if not typed[0].isalpha():
        return None
    if typed[-2:] in ("'s", "’s"):
        typed = typed[:-2]
    is_marked = clause.is_tagged(at) or bool(is_titled)
    is_plain_word = word.roles & KNOWN and not (typed.istitle() or is_marked or expected)
    # A script without capitals may hide a name in a known word, but not in "bijli ka bill".
    if is_plain_word and (typed.isascii() or clause.has("talk.of", at + 1)):
        return None
    if knows:
        for spelling in _spellings(typed):
            full = f"{spelling} {_spellings(clause.typed(at + 1))[-1]}"
            if not words[at + 1].roles & PAUSE and knows(full):
                return full, clause.skip(HONORIFIC, at + 2)
            if knows(spelling):
                return spelling, clause.skip(HONORIFIC, at + 1)
    # "Karen" is a Hindi verb too, but not in an English sentence.
    is_chance = word.roles & VERB_LAST and typed.istitle() and not clause.is_verb_last
    is_word = word.roles & (SOMEONE if is_chance else KNOWN | CLOSING_VERB)
    if is_word or (not typed.isalpha() and typed.isascii()):
        return None
    follows_article = at > 0 and words[at - 1].roles & DETERMINER
    if not (is_marked or expected or (not knows and typed.istitle() and not follows_article)):
        return None
    if clause.typed(at + 1).istitle() and not words[at + 1].roles & KNOWN:
        return f"{typed} {clause.typed(at + 1)}", clause.skip(HONORIFIC, at + 2)
    return typed, clause.skip(HONORIFIC, at + 1)


def _spellings(typed: str) -> tuple[str, ...]:
    """A roster kept in Latin letters still knows रवि."""
    if typed.isascii():
        return (typed,)
    latin = LEXICON.vocabulary.in_latin(typed).replace("aa", "a").title()
    return typed, latin.replace("i", "ee", 1), latin


def first_name_among(clause: Clause, chosen: Iterable[int]) -> str | None:
    for at in chosen:
        if not clause.words[at].roles & GRAMMAR and (found := name_at(clause, at)):
            return found[0]
    return None


def addressed(clause: Clause, before: int | None = None) -> tuple[str | None, int]:
    """Who is spoken to at the start ("Ravi ji, …"), and where the rest begins.

    `before` is where the rest is known to begin, so that no comma is needed.
    """
    words = clause.words
    at = clause.skip(HONORIFIC | FILLER, clause.start)
    if at >= clause.end or (before is not None and at >= before):
        return None, min(at, clause.start if before is None else before)
    after = clause.skip(HONORIFIC, at + 1)
    set_apart = bool(words[after].roles & PAUSE) and after < clause.end
    expected = set_apart or (before is not None and clause.skip(FILLER, after) >= before)
    if found := name_at(clause, at, expected):
        name, after = found
        is_called = words[after].roles & FILLER or words[after - 1].roles & HONORIFIC
        if is_called or after == before or clause.is_tagged(at):
            is_subject = clause.has("talk.after_subject", after)
            return (None, clause.start) if is_subject else (name, clause.skip(FILLER, after))
    elif expected and words[at].roles & (SOMEONE | WORKER):
        return None, clause.skip(FILLER, after)
    return None, at if words[at - 1].roles & PAUSE else clause.start


def addressed_last(clause: Clause) -> tuple[str | None, int]:
    """Who is spoken to at the end ("…, Ravi?"), and where the rest ends."""
    words, at = clause.words, clause.end - 1
    while at > 0 and words[at].roles & HONORIFIC:
        at -= 1
    set_apart = at > 1 and (words[at - 1].roles & PAUSE or clause.is_tagged(at))
    if set_apart and (found := name_at(clause, at)):
        return found[0], at
    return None, clause.end
