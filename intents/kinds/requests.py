"""Requests, which ask someone to do something."""

from msgspec.structs import replace

from core.readings import Kind, Reading
from intents.kinds.names import name_at
from intents.kinds.orders import (
    MAY_ORDER,
    SURE,
    UNSURE,
    request_at,
    verb_first_order,
    verb_last_order,
)
from intents.kinds.tasks import reading_of, task_of
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    BASE,
    DANGLING,
    DETERMINER,
    HONORIFIC,
    IDLE,
    KNOWN,
    ONGOING,
    PAST,
    SOMEONE,
    WORKER,
)

LONGEST_ASKING = 10
_OPENINGS = {"request.opens", "request.suggests", "request.passes_on", "request.passes_on_after"}


def request(clause: Clause) -> Reading | None:
    reading = None
    if not _OPENINGS.isdisjoint(clause.cues):
        reading = _passed_on(clause) or _asked(clause)
    if reading is None and clause.roles & (BASE | MAY_ORDER):
        reading = verb_last_order(clause) if clause.is_verb_last else verb_first_order(clause)
    forbids = "request.forbids" in clause.cues
    if reading is None and forbids and clause.spans("request.forbids", unless="request.idiom"):
        title = clause.said(range(clause.start, clause.end))
        reading = Reading(kind=Kind.REQUEST, confidence=UNSURE, title=title)
    if reading and "request.advert" in clause.cues and not (reading.person or reading.when):
        return None
    return None if "talk.joke" in clause.cues else reading


def with_what_is_lacked(asking: Reading, message: Clause) -> Reading:
    """ "I need my tablets, can someone get them" asks to get my tablets."""
    for _, start in message.spans("request.lacks")[:1]:
        end = message.next_pause(start)
        nearby = range(end, min(end + LONGEST_ASKING, message.end))
        verb = next((at for at in nearby if message.has("request.it", at + 1)), 0)
        if verb and message.words[verb].roles & BASE and not message.words[start].roles & DANGLING:
            things = range(start, end)
            title = f"{message.typed(verb)} {message.said(things)}"
            return replace(asking, title=title, task=task_of(message, [verb, *things], verb))
    return asking


def _asked(clause: Clause) -> Reading | None:
    """ "Can you…", "please…"."""
    for cue, confidence in ("request.opens", SURE), ("request.suggests", UNSURE):
        for start, end in clause.spans(cue, unless="request.idiom")[:3]:
            verb = clause.skip(ADVERB, end)
            verb = clause.skip(ADVERB, clause.past("request.opens", verb))
            roles = clause.words[verb].roles
            is_task = roles & (BASE | ONGOING) and not roles & IDLE
            is_unknown_verb = not roles & KNOWN and clause.words[verb + 1].roles & DETERMINER
            if clause.before("talk.hearsay", start) or clause.is_verb_last:
                return None
            if clause.words[start].roles & SOMEONE and end == start + 1:
                # "Someone switch it off" orders; "someone put it there" only tells.
                is_task = start <= clause.start and roles & (BASE | PAST | IDLE) == BASE
                is_unknown_verb = False
            if is_task or is_unknown_verb or clause.has("request.undertaking", verb):
                return request_at(clause, verb, confidence, start)
    return None


def _passed_on(clause: Clause) -> Reading | None:
    """ "Ask Ravi to…", "can Ravi…?", "Ravi ko bolo ki…"."""
    for start, end in clause.cues.get("request.passes_on", ())[:1]:
        if start <= clause.start and (found := name_at(clause, clause.skip(HONORIFIC, end), True)):
            verb = clause.skip(ADVERB, clause.past("reminder.link", found[1]))
            if clause.words[verb].roles & BASE and not clause.words[verb].roles & IDLE:
                chosen = range(verb, clause.end)
                return reading_of(Kind.REQUEST, SURE, clause, chosen, verb, found[0])
    for start, end in clause.cues.get("request.passes_on_after", ())[:1]:
        if (found := name_at(clause, clause.start, True)) and found[1] == start:
            return reading_of(Kind.REQUEST, SURE, clause, range(end, clause.end), None, found[0])
        if clause.words[start - 1].roles & (WORKER | SOMEONE | HONORIFIC):
            return reading_of(Kind.REQUEST, UNSURE, clause, range(clause.start, clause.end))
    return None
