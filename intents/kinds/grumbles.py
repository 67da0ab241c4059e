"""A small linear model for faults told in words that no list has: "the lift skips our floor"."""

from math import sqrt

from intents.kinds.signs import SIGNS
from intents.kinds.wrongs import NOT_A_COMPLAINT, THINGS, is_only_told, named
from intents.words.clause import Clause
from intents.words.lexicon import LEXICON
from intents.words.roles import GRAMMAR, ME, NEGATION, SOMEONE
from intents.words.weights import Evidence, log_odds

_TELLING = {"report.sour", "report.sweet", "report.wrong", "report.harm", "report.still"}
_TELLING |= {"report.nuisance", "report.in_public", "report.witness"}
_TELLING |= {c for c in LEXICON.cue_names if c.startswith(("talk.", "sign.", "thing.", "hint."))}
_NUISANCES = frozenset({"report.nuisance"})
_SUBJECTS = THINGS | _NUISANCES
_NO_GRUMBLE = NOT_A_COMPLAINT | {"report.denied", "report.mended", "promise.opens"}
COMPLAINS_ABOVE = 1.2
"""Its writer is asked about each guess, so doubt goes to saying nothing."""


def may_be_a_grumble(message: Clause) -> set[int]:
    """The things, or else the nuisances, that a plain statement about the present names."""
    cues = message.cues
    if _SUBJECTS.isdisjoint(cues) or not _NO_GRUMBLE.isdisjoint(cues) or message.is_question:
        return set()
    if message.has("report.about_me", message.start) and "report.witness" not in cues:
        return set()
    if "report.outage" in cues and is_only_told(message):
        return set()
    things = named(message)
    is_of_someone, has_signs = message.roles & SOMEONE, not SIGNS.isdisjoint(cues)
    if (has_signs and not things) or (is_of_someone and (has_signs or message.roles & NEGATION)):
        return set()  # It may be a person who is in trouble: "mother can't climb the stairs".
    return things or named(message, _NUISANCES)


def unlisted_things(message: Clause) -> set[int]:
    """What a statement says is out of order, if no person is in it."""
    cues = message.cues
    ills = cues.get("report.wrong") or cues.get("report.sour")
    if not ills or not _NO_GRUMBLE.isdisjoint(cues) or "report.idiom" in cues:
        return set()
    if message.roles & (ME | SOMEONE) or "sign.body" in cues or message.is_question:
        return set()
    subject = range(message.start, ills[0][0])
    return {at for at in subject if not message.words[at].roles & GRAMMAR}


def evidence(message: Clause, things: set[int]) -> Evidence:
    words, first = message.words, min(things)
    facts = {
        "<always>": True,
        "<opens with it>": all(word.roles & GRAMMAR for word in words[message.start : first]),
        "<only the setting>": message.within("place.before", range(first - 2, first)),
        "<several things>": max(things) - first > 1,
        "<denies>": message.roles & NEGATION,
        "<a person>": message.roles & (ME | SOMEONE),
        "<several ills>": len(message.spans("report.sour")) > 1,
        "<several nuisances>": len(message.spans("report.nuisance")) > 1,
        "<a figure>": any(word.form[0].isdigit() for word in words),
    }
    return [
        (2 / sqrt(len(words) + 3), {word.stem for word in words}),
        (1, [fact for fact, holds in facts.items() if holds]),
        (1, [cue for cue in message.cues if cue in _TELLING]),
    ]


def complains(message: Clause, things: set[int]) -> bool:
    return log_odds("faults", evidence(message, things)) > COMPLAINS_ABOVE
