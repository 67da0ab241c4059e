"""A small linear model for needs, requests, faults and promises in words that no rule knows.

Its writer is asked before anything is tracked. It never guesses that a task is done, since that
closes cases, and it keeps away from anything that may be a call for help.
"""

from functools import cache, lru_cache, reduce
from itertools import repeat
from math import exp, sqrt
from operator import or_
from struct import Struct

from msgspec import json
from msgspec.structs import replace

from core.readings import Kind, Reading
from intents.kinds.alarms import is_uneasy
from intents.kinds.intentions import intention
from intents.kinds.reports import Topics, grumble, unlisted_fault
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
_CHANCE_NEEDED = {Kind.NEED: 0.5, Kind.REQUEST: 0.5, Kind.REPORT: 0.5, Kind.PROMISE: 0.7}
_LANES = Struct(f"<{len(KINDS)}I")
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
_WEIGHED = reduce(or_, (role for _, role in _ROLES))
_NOT_MEANT = frozenset({"talk.joke", "talk.laughs", "talk.long_ago", "request.advert"})
_NO_REQUEST = frozenset(
    {"request.wishes", "request.commerce", "request.optional", "request.idiom", "talk.condition"}
)
_NO_PROMISE = frozenset(
    {"talk.hedge", "talk.hearsay", "talk.condition", "talk.past", "promise.idiom", "promise.opens"}
)
"""The rules have weighed each "I will" already."""
_PROMISING = frozenset(
    {"report.wrong", "report.sour", "request.please", "request.asked", "promise.bare", "promise.am"}
    | {"need.wants", "need.fitting", "need.trade", "need.anyone", "need.sought"}
)


def guess(message: Clause, talk: Reading, scores: Topics) -> Reading | None:
    """`talk` is the message read as talk."""
    if talk.unread or not (scores or _is_worth_weighing(message)):
        return None
    is_chat_sized = FEWEST_WORDS <= message.end - message.start <= MOST_WORDS
    if not is_chat_sized or not _NOT_MEANT.isdisjoint(message.cues):
        return None
    kind = _likeliest(evidence(message))
    if kind is None or is_uneasy(message):
        return None
    if kind is Kind.REPORT:
        return grumble(message, scores, is_likely=True) or unlisted_fault(message, scores)
    if kind is Kind.REQUEST and not _NO_REQUEST.isdisjoint(message.cues):
        return None
    if kind is Kind.PROMISE and not _may_be_a_promise(message):
        return None
    asking = message.covered("need.frame", "request.frame", "request.please")
    chosen = [at for at in range(message.start, message.end) if at not in asking]
    return replace(reading_of(kind, CONFIDENCE, message, chosen), category=talk.category)


def _is_worth_weighing(message: Clause) -> bool:
    """Most talk has no sign of a want or a fault, and is spared the time."""
    return bool(
        not _PROMISING.isdisjoint(message.cues)
        or message.roles & (roles.WORKER | roles.ORDER | roles.INFINITIVE | roles.QUESTION_MARK)
        or message.words[message.start].roles & (roles.BASE | roles.ONGOING)
    )


def _may_be_a_promise(message: Clause) -> bool:
    opens_as_an_order = message.words[message.start].roles & roles.BASE
    if opens_as_an_order or message.roles & roles.NEGATION or message.is_question:
        return False
    return _NO_PROMISE.isdisjoint(message.cues) and intention(message) is None


def evidence(message: Clause) -> Evidence:
    words = message.words
    facts = [
        *message.cues,
        *_role_names(message.roles & _WEIGHED),
        "<question>" if message.is_question else "<statement>",
        "<no thing>" if THINGS.isdisjoint(message.cues) else "<a thing>",
        f"^{words[message.start].form}",
    ]
    return [(2 / sqrt(len(words) + 2), {word.form for word in words}), (0.5, facts)]


@lru_cache(maxsize=256)
def _role_names(present: int) -> tuple[str, ...]:
    return tuple(name for name, role in _ROLES if present & role)


@cache
def _weights() -> dict[str, int]:
    """A feature's row is packed into one number, so that one addition serves every kind."""
    rows = json.decode((FOLDER / "kinds.json").read_bytes(), type=dict[str, list[int]])
    return {feature: int.from_bytes(_LANES.pack(*row), "little") for feature, row in rows.items()}


def _likeliest(found: Evidence) -> Kind | None:
    weight, packed = _weights().get, 0
    for share, features in found:
        packed += round(share * 100) * sum(map(weight, features, repeat(0)))
    totals = _LANES.unpack(packed.to_bytes(_LANES.size, "little"))
    best = max(totals)
    kind = KINDS[totals.index(best)]
    if kind not in _CHANCE_NEEDED:
        return None
    chance = 1 / sum(exp((each - best) / (100 * STEPS)) for each in totals)
    return kind if chance >= _CHANCE_NEEDED[kind] else None
