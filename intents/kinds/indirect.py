"""A small linear model for long English sentences, where the rules for requests give out.

It finds the likes of "it would be good to hear from you by Friday". benchmarks/train_requests.py
makes its weights.
"""

from itertools import pairwise
from math import sqrt

from msgspec import json

from core.readings import Kind, Reading
from intents.words.clause import Clause
from intents.words.languages import FOLDER
from intents.words.roles import QUESTION_MARK

WEIGHTS_FILE = FOLDER / "en" / "requests" / "weights.json"
FEWEST_WORDS = 8
ASKS_ABOVE = -0.9
_NO_REQUEST = frozenset({"talk.curious", "talk.intends", "promise.opens"})

_WEIGHTS = json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def features(message: Clause) -> tuple[set[str], float, list[str]]:
    """Its words, pairs and cues; how much each of those counts; and facts that count in full."""
    forms = [word.form for word in message.words]
    wording = {*forms, *map(" ".join, pairwise(["^", *forms])), *message.cues}
    facts = {
        "<always>": True,
        "<question>": message.roles & QUESTION_MARK,
        "<time>": message.time()[0],
    }
    return wording, 2 / sqrt(len(forms) + 3), [fact for fact, holds in facts.items() if holds]


def indirect_request(message: Clause) -> Reading | None:
    """It has no task, so nobody is ever held to it."""
    if len(message.words) <= FEWEST_WORDS or not _NO_REQUEST.isdisjoint(message.cues):
        return None
    if message.is_verb_last:
        return None
    wording, share, facts = features(message)
    score = share * sum(filter(None, map(_WEIGHTS.get, wording)))
    if score + sum(_WEIGHTS.get(fact, 0) for fact in facts) < ASKS_ABOVE:
        return None
    title = message.said(range(message.start, message.end))
    return Reading(kind=Kind.REQUEST, confidence=0.4, title=title, when=message.time()[0])
