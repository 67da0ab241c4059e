"""A small linear model for needs, requests and faults in words that no rule knows.

Its writer is asked before anything is tracked. It never guesses at a promise, nor that a task is
done, which closes cases. It keeps away from anything that may be a call for help.
"""

from functools import cache
from math import exp, sqrt

from msgspec import json
from msgspec.structs import replace

from core.readings import Kind, Reading
from intents.kinds.alarms import is_uneasy
from intents.kinds.grumbles import may_be_a_grumble
from intents.kinds.reports import place_of
from intents.kinds.tasks import reading_of
from intents.kinds.wrongs import THINGS
from intents.words import roles
from intents.words.clause import Clause
from intents.words.weights import FOLDER, Evidence

KINDS = (Kind.NONE, Kind.ALARM, Kind.PROMISE, Kind.DONE, Kind.NEED, Kind.REQUEST, Kind.REPORT)
"""The columns of the weights. Those that are never guessed keep their rows from the others."""
STEPS = 10
"""The weights are whole numbers, of which this many make one."""
CONFIDENCE = 0.6
CHANCE_NEEDED = 0.6
FEWEST_WORDS, MOST_WORDS = 3, 16
_ROLES = {
    "<base>": roles.BASE,
    "<past>": roles.PAST,
    "<root>": roles.ROOT,
    "<will>": roles.I_WILL | roles.WE_WILL,
    "<did>": roles.DID,
    "<order>": roles.ORDER | roles.INFINITIVE,
    "<chore>": roles.CHORE,
    "<idle>": roles.IDLE,
    "<denies>": roles.NEGATION,
    "<me>": roles.ME,
    "<someone>": roles.SOMEONE,
    "<honorific>": roles.HONORIFIC,
    "<worker>": roles.WORKER,
}.items()
_NOT_MEANT = frozenset({"talk.joke", "talk.laughs", "talk.long_ago", "request.advert"})
_NO_REQUEST = frozenset(
    {"request.wishes", "request.commerce", "request.optional", "request.idiom", "talk.condition"}
)


def guess(message: Clause, talk: Reading) -> Reading | None:
    """`talk` is the message read as talk."""
    is_chat_sized = FEWEST_WORDS <= message.end - message.start <= MOST_WORDS
    if talk.unread or not is_chat_sized or not _NOT_MEANT.isdisjoint(message.cues):
        return None
    kind = _likeliest(evidence(message))
    if kind is Kind.NONE or is_uneasy(message):
        return None
    if kind is Kind.NEED or (kind is Kind.REQUEST and _NO_REQUEST.isdisjoint(message.cues)):
        asking = message.covered("need.frame", "request.frame", "request.please")
        chosen = [at for at in range(message.start, message.end) if at not in asking]
        return replace(reading_of(kind, CONFIDENCE, message, chosen), category=talk.category)
    if kind is Kind.REPORT and talk.category and may_be_a_grumble(message):
        title = message.said(range(message.start, message.end))
        return replace(talk, kind=kind, confidence=CONFIDENCE, title=title, place=place_of(message))
    return None


def evidence(message: Clause) -> Evidence:
    words, present = message.words, message.roles
    facts = [name for name, role in _ROLES if present & role]
    facts.append("<question>" if message.is_question else "<statement>")
    facts += message.cues
    if not THINGS.isdisjoint(message.cues):
        facts.append("<a thing>")
    return [(2 / sqrt(len(words) + 2), {word.form for word in words}), (0.5, facts)]


@cache
def _weights() -> dict[str, bytes]:
    rows = json.decode((FOLDER / "kinds.json").read_bytes(), type=dict[str, list[int]])
    return {feature: bytes(row) for feature, row in rows.items()}


def _likeliest(found: Evidence) -> Kind:
    totals, row_of = [0.0] * len(KINDS), _weights().get
    for share, features in found:
        for column, weights in enumerate(zip(*filter(None, map(row_of, features)), strict=True)):
            totals[column] += share * sum(weights)
    best = max(totals)
    if best == totals[0] or sum(exp((each - best) / STEPS) for each in totals) * CHANCE_NEEDED > 1:
        return Kind.NONE
    return KINDS[totals.index(best)]
