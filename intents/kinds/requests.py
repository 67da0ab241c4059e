"""Requests, which ask someone to do something, and needs, which ask who could."""

from msgspec.structs import replace

from core.readings import Kind, Reading
from intents.kinds.names import addressed, addressed_last, name_at
from intents.kinds.tasks import main_verb, reading_of, task_of
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    BASE,
    CHORE,
    CLOSING_VERB,
    DANGLING,
    DETERMINER,
    FILLER,
    GRAMMAR,
    HELPING,
    HONORIFIC,
    IDLE,
    INFINITIVE,
    KNOWN,
    NEGATION,
    ONGOING,
    ORDER,
    OTHER_FORM,
    PAST,
    PAUSE,
    ROOT,
    SOMEONE,
    WORKER,
)

SURE, UNSURE = 0.9, 0.6
LONGEST_ASKING = 10
_OPENINGS = {"request.opens", "request.suggests", "request.passes_on", "request.passes_on_after"}
_NEEDS = frozenset({"need.opens", "need.closes", "need.wants", "need.any", "need.lacks"})


def request(clause: Clause) -> Reading | None:
    reading = None
    if not _OPENINGS.isdisjoint(clause.cues):
        reading = _passed_on(clause) or _asked(clause)
    if reading is None and clause.roles & (ORDER | INFINITIVE | ROOT):
        reading = _verb_last(clause)
    if reading is None and clause.roles & BASE and "request.object" in clause.cues:
        reading = _ordered(clause)
    forbids = "request.forbids" in clause.cues
    if reading is None and forbids and clause.spans("request.forbids", unless="request.idiom"):
        title = clause.said(range(clause.start, clause.end))
        reading = Reading(kind=Kind.REQUEST, confidence=UNSURE, title=title)
    if reading and "request.advert" in clause.cues and not (reading.person or reading.when):
        return None
    return None if "talk.joke" in clause.cues else reading


def need(clause: Clause) -> Reading | None:
    cues = clause.cues
    if _NEEDS.isdisjoint(cues):
        return None
    spans = cues.get("need.opens") or cues.get("need.closes")
    if not spans and ("need.sought" in cues or clause.roles & WORKER):
        spans = cues.get("need.wants")
        if not spans and clause.has("need.any", clause.start):
            spans = cues["need.any"]
    if not spans and "need.lacks" in cues:
        # "Seedhi chahiye" wants a thing; "karna chahiye" only gives advice.
        before = clause.words[cues["need.lacks"][0][0] - 1].roles
        spans = None if before & (CLOSING_VERB | GRAMMAR) else cues["need.lacks"]
    if not spans or not clause.covered("need.idiom").isdisjoint(range(*spans[0])):
        return None
    start, end = spans[0]
    if start and clause.words[start - 1].roles & NEGATION:
        return None
    if clause.is_verb_last or end >= clause.end:
        asking = clause.covered("need.closes", "need.wants", "need.lacks", "need.frame")
        chosen = [at for at in range(clause.start, clause.end) if at not in asking]
    else:
        chosen = list(range(end, clause.end))
    reading = reading_of(Kind.NEED, SURE, clause, chosen)
    return reading if reading.task.objects or reading.task.action else None


def _request(clause: Clause, verb: int, confidence: float, opens_at: int) -> Reading:
    last, end = addressed_last(clause)
    person = (opens_at > clause.start and addressed(clause, opens_at)[0]) or last
    return reading_of(Kind.REQUEST, confidence, clause, range(verb, end), verb, person)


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
                return _request(clause, verb, confidence, start)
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


def _ordered(clause: Clause) -> Reading | None:
    """A bare order: "Ravi, bring the keys", "send me the bill please"."""
    opening = clause.words[clause.start].roles
    if (opening & GRAMMAR and not opening & BASE) or "request.idiom" in clause.cues:
        return None
    words = clause.words
    if not any(words[at - 1].roles & BASE for at, _ in clause.cues["request.object"]):
        return None
    person, verb = addressed(clause)
    if not words[verb].roles & BASE and (found := name_at(clause, verb)):
        person, verb = found
    roles = words[verb].roles
    if not roles & BASE or roles & IDLE or not (roles & CHORE or person) or clause.is_verb_last:
        return None
    if clause.past("request.object", verb + 1) == verb + 1:
        return None
    is_polite = "request.please" in clause.cues
    return _request(clause, verb, SURE if person or is_polite else UNSURE, verb)


def _verb_last(clause: Clause) -> Reading | None:
    if not clause.is_verb_last:
        return None
    words = clause.words
    asks = clause.cues.get("request.closes")
    at = asks[0][0] - 1 if asks else clause.end - 1
    while at > 0 and words[at].roles & (HONORIFIC | FILLER | SOMEONE):
        at -= 1
    roles = words[at].roles
    follows_root = at > 0 and words[at - 1].roles & ROOT and roles & HELPING
    is_polite = "request.please" in clause.cues or "request.everyone" in clause.cues
    if asks:
        is_order = roles & (ROOT | OTHER_FORM)
    elif roles & INFINITIVE:
        is_order = words[at].form[-1] == "a" and (follows_root or is_polite or roles & CHORE)
    else:
        is_order = roles & ORDER or (follows_root and roles & ROOT and is_polite)
    if not is_order or at in clause.covered("request.idiom"):
        return None
    verb = main_verb(clause, at)
    if words[verb].roles & IDLE or any(w.roles & NEGATION for w in words[max(0, verb - 1) : at]):
        return None
    if not asks and clause.is_question and not follows_root:
        return None
    person, start = addressed(clause)
    found = None if person else name_at(clause, clause.start)
    if found and not words[found[1]].roles & GRAMMAR:
        person, start = found
    start = next((n + 1 for n in range(verb - 1, start, -1) if words[n].roles & PAUSE), start)
    asking = clause.covered("request.frame", "request.please")
    end = asks[0][1] if asks else at + 1
    chosen = [n for n in range(start, min(end, clause.end)) if n not in asking]
    confidence = SURE if person or is_polite or asks else UNSURE
    if confidence == UNSURE and not (follows_root or words[verb].roles & CHORE):
        return None
    return reading_of(Kind.REQUEST, confidence, clause, chosen, verb, person)
