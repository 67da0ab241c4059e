"""A small linear model for English, where the rules for requests give out.

It finds the likes of "it would be good to hear from you by Friday".
"""

from itertools import pairwise
from math import sqrt

from core.readings import Kind, Reading
from intents.words.clause import Clause
from intents.words.roles import QUESTION_MARK
from intents.words.weights import Evidence, log_odds

LONG = 8
ASKS_ABOVE, SURELY_ASKS_ABOVE = -1.0, 0.0
_DOUBTFUL = frozenset({"talk.curious", "promise.opens"})
_NO_REQUEST = frozenset({"talk.intends", "talk.if_able", "request.advert"})


def evidence(message: Clause) -> Evidence:
    forms = [word.form for word in message.words[: message.end]]
    wording = {*forms, *map(" ".join, pairwise(["^", *forms, "$"])), *message.cues}
    facts = {
        "<always>": True,
        "<question>": message.roles & QUESTION_MARK,
        "<time>": message.time()[0],
    }
    holding = [fact for fact, holds in facts.items() if holds]
    return [(2 / sqrt(len(forms) + 3), wording), (1, holding)]


def indirect_request(message: Clause) -> Reading | None:
    """It has no task, so nobody is ever held to it."""
    is_long = message.end >= LONG
    if not (is_long or "request.wishes" in message.cues):
        return None
    if message.is_verb_last or not _NO_REQUEST.isdisjoint(message.cues):
        return None
    is_plain = is_long and _DOUBTFUL.isdisjoint(message.cues)
    if log_odds("requests", evidence(message)) < (ASKS_ABOVE if is_plain else SURELY_ASKS_ABOVE):
        return None
    title = message.said(range(message.start, message.end))
    return Reading(kind=Kind.REQUEST, confidence=0.4, title=title, when=message.time()[0])
