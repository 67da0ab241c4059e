"""Undertakings too soft to be promises: "I was going to oil the hinge", "I'd like to help"."""

from core.leanings import FAINT
from core.readings import Kind, Reading
from intents.kinds.sincerity import is_meant, verb_after
from intents.kinds.tasks import reading_of
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    BASE,
    CHORE,
    FILLER,
    GRAMMAR,
    IDLE,
    JOINING,
    KNOWN,
    ME,
    ONGOING,
    STOP,
)

_OPENINGS = (
    "promise.opens",
    "promise.tries",
    "promise.offers",
    "promise.must",
    "promise.leans",
    "promise.doing",
)


def intention(message: Clause) -> Reading | None:
    cues = message.cues
    if cues.keys().isdisjoint(_OPENINGS) or message.is_question:
        return None
    if not cues.keys().isdisjoint(("talk.joke", "talk.laughs", "promise.forgot")):
        return None
    for cue in _OPENINGS:
        for start, end in message.spans(cue, unless="promise.idiom")[:3]:
            if message.before("talk.if_able", start) or not _opens_a_thought(message, cue, start):
                continue
            verb = verb_after(message, end)
            if _is_work(message, cue, verb) and is_meant(message, start, hedge="talk.vague"):
                stops = (at for at in range(verb, message.end) if message.words[at].roles & STOP)
                chosen = range(verb, next(stops, message.end))
                return reading_of(Kind.PROMISE, FAINT, message, chosen, verb)
    return None


def _opens_a_thought(message: Clause, opening: str, start: int) -> bool:
    """ "The skills that I can bring" and "the name I want to use" only describe."""
    if start <= message.start or opening in ("promise.opens", "promise.tries"):
        return True
    before = message.words[start - 1]
    follows_a_break = (
        before.roles & (FILLER | ADVERB | JOINING | ME) or message.typed(start - 1).istitle()
    )
    return bool(follows_a_break) or message.has("promise.thinks", start - 1)


def _is_work(message: Clause, opening: str, verb: int) -> bool:
    """A verb with something to do it to, which is not the speaker's own coming and going."""
    if verb + 1 >= message.end or message.has("promise.own_affair", verb):
        return False
    if message.has("promise.ages", verb) and message.typed(verb + 1).isdigit():
        return False
    roles = message.words[verb].roles
    if opening == "promise.doing":
        is_errand = roles & ONGOING and roles & CHORE
        return bool(is_errand) or message.has("promise.in_hand", verb)
    if not roles & KNOWN:
        return message.typed(verb).islower() and bool(message.words[verb + 1].roles & GRAMMAR)
    is_set_phrase = message.has("promise.undertaking", verb) or message.has("promise.mulls", verb)
    if message.has("promise.will_be", verb):  # "I will be coordinating the move"
        return is_set_phrase or message.words[verb + 1].roles & (ONGOING | IDLE) == ONGOING
    return is_set_phrase or roles & (BASE | IDLE) == BASE
