"""A small linear model for long English sentences, where the rules for requests give out.

It finds "it would be good to hear from you by Friday", and doubts the "please visit our site" of a
forwarded advertisement. benchmarks/train_requests.py makes its weights.
"""

from itertools import pairwise
from math import sqrt

from msgspec import json

from intents.words.clause import Clause
from intents.words.languages import FOLDER
from intents.words.roles import QUESTION_MARK

WEIGHTS_FILE = FOLDER / "en" / "requests" / "weights.json"
FEWEST_WORDS = 8
ASKS_ABOVE = -0.9
ADVERTISES_BELOW = -1.0

_WEIGHTS = json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def features(message: Clause, by_rule: bool) -> tuple[set[str], float, list[str]]:
    """Its words, pairs and cues; how much each of those counts; and facts that count in full."""
    forms = [word.form for word in message.words]
    wording = {*forms, *map(" ".join, pairwise(["^", *forms])), *message.cues}
    facts = {
        "<always>": True,
        "<by rule>": by_rule,
        "<question>": message.roles & QUESTION_MARK,
        "<time>": message.time()[0],
    }
    return wording, 2 / sqrt(len(forms) + 3), [fact for fact, holds in facts.items() if holds]


def is_judged(message: Clause) -> bool:
    return len(message.words) > FEWEST_WORDS and not message.is_verb_last


def asks_for_something(message: Clause, by_rule: bool) -> bool:
    wording, share, facts = features(message, by_rule)
    score = share * sum(filter(None, map(_WEIGHTS.get, wording)))
    score += sum(_WEIGHTS.get(fact, 0) for fact in facts)
    return score > (ADVERTISES_BELOW if by_rule else ASKS_ABOVE)
