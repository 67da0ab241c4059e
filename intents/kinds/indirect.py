"""A small linear model for English, where the rules for requests give out.

It finds the likes of "it would be good to hear from you by Friday". It never overrules the rules:
it would take "please register your car in the app" for an advert.
"""

from itertools import combinations, pairwise
from math import sqrt

from intents.words.clause import Clause
from intents.words.roles import BASE, GRAMMAR, IDLE, PAST
from intents.words.vocabulary import Word
from intents.words.weights import Evidence, log_odds

SHORT, LONG = 4, 7
NEVER = -99.0
_OUTRIGHT = frozenset({"request.wishes", "request.when_free"})
ASKING = _OUTRIGHT | {"request.keen", "request.meeting", "request.please"}
_TELLING = ASKING.union(
    ("request.optional", "request.commerce", "request.advert"),
    ("request.opens", "request.suggests", "request.idiom", "promise.opens"),
    ("talk.curious", "talk.past", "talk.thanks"),
)


def odds_of_asking(message: Clause) -> float:
    """As log-odds. Plain statements and short questions are mostly chat, and are not weighed."""
    cues = message.cues
    if ASKING.isdisjoint(cues):
        opens_with_a_verb = message.words[message.start].roles & BASE
        if message.end < LONG or not (opens_with_a_verb or message.is_question):
            return NEVER
    elif message.end < SHORT and _OUTRIGHT.isdisjoint(cues):
        return NEVER
    if "request.advert" in cues or message.is_verb_last:
        return NEVER
    return log_odds("requests", evidence(message))


def evidence(message: Clause) -> Evidence:
    words = message.words[: message.end]
    forms, sorts = [word.form for word in words], [*map(_sort, words)]
    wording = {*forms, *map(" ".join, pairwise(["^", *forms, "$"])), *message.cues}
    wording.update(form[:4] + "-" for form in forms if len(form) > 4)
    shape = {*map("_".join, pairwise(["^", *sorts, "$"]))}
    marks = {
        "selling": len(message.spans("request.commerce")) > 1,
        "time": message.time()[0],
        "exclaims": "!" in message.text,
        "your": "your" in wording,
        "i": "i" in wording or "me" in wording,
    }
    telling = sorted(_TELLING.intersection(message.cues))
    telling += [mark for mark, holds in marks.items() if holds]
    mood = "<question>" if message.is_question else "<statement>"
    party = "<you>" if "you" in wording else "<we>" if "we" in wording else "<nobody>"
    opening = "<opens>" + _sort(message.words[message.start])
    facts = ["<always>", mood, party, mood + party, opening, *(f"<{each}>" for each in telling)]
    crossed = [side + each for each in telling for side in (mood, party)]
    crossed += map("+".join, combinations(telling, 2))
    share = 0.7 / sqrt(len(forms) + 3)
    return [(share, wording), (share / 2, shape), (0.35, facts), (0.175, crossed)]


def _sort(word: Word) -> str:
    roles = word.roles
    if roles & GRAMMAR:
        return word.form
    if roles & BASE:
        return "<idle>" if roles & IDLE else "<verb>"
    return "<past>" if roles & PAST else "<word>"
