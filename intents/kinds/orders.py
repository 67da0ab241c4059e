"""Requests that the verb itself makes: "Ravi, bring the keys", "motor band kar dena"."""

from msgspec.structs import replace

from core.readings import Kind, Reading
from intents.kinds.names import addressed, addressed_last, name_at
from intents.kinds.tasks import main_verb, reading_of
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    ARTICLE,
    BASE,
    CHORE,
    CLOSING_VERB,
    FILLER,
    GRAMMAR,
    HABIT,
    HELPING,
    HONORIFIC,
    IDLE,
    INFINITIVE,
    ME,
    NEGATION,
    NOUN_TOO,
    ORDER,
    OTHER_FORM,
    PAST,
    PAUSE,
    ROOT,
    SOMEONE,
    WE_WILL,
    WORKER,
)
from intents.words.splitting import after_last_pause

SURE, UNSURE = 0.9, 0.6
LONGEST_AFTERTHOUGHT = 14
MAY_ORDER = ROOT | ORDER | INFINITIVE | OTHER_FORM | WE_WILL


def request_at(clause: Clause, verb: int, confidence: float, opens_at: int) -> Reading:
    last, end = addressed_last(clause)
    person = (opens_at > clause.start and addressed(clause, opens_at)[0]) or last
    return reading_of(Kind.REQUEST, confidence, clause, range(verb, end), verb, person)


def verb_first_order(clause: Clause) -> Reading | None:
    """ "Ravi, bring the keys", "send me the bill please"."""
    words = clause.words
    verb, is_called = _opening_verb(clause)
    roles = words[verb].roles
    if not roles & BASE or "request.idiom" in clause.cues:
        return None
    if clause.has("request.urges", verb) and words[verb + 1].roles & (BASE | IDLE) == BASE:
        verb, is_called = verb + 1, True  # "do sign it"
    elif not clause.has("request.errand", verb):
        if roles & IDLE:
            return None
        # "Send 2 cans", "give Mom a ring"
        is_named = words[verb + 1].form.isdigit() or words[verb + 1].roles & (SOMEONE | HONORIFIC)
        has_object = (is_named and not roles & (NOUN_TOO | PAST)) or clause.past(
            "request.object", verb + 1
        ) > verb + 1
        is_definite = words[verb + 1].roles & ARTICLE and not roles & (PAST | NOUN_TOO)
        is_errand = roles & CHORE or (is_definite and not clause.has("request.tip", verb))
        if not (has_object and (is_errand or is_called)):
            return None
    reading = request_at(clause, verb, UNSURE, verb)
    is_sure = reading.person or "request.please" in clause.cues
    return replace(reading, confidence=SURE) if is_sure else reading


def _opening_verb(clause: Clause) -> tuple[int, bool]:
    """Where an order's verb would stand, and whether somebody is called before it."""
    words, start = clause.words, clause.start
    if words[start].roles & HONORIFIC and words[start + 1].roles & BASE:
        return start + 1, True  # "Madam give me a copy"
    if words[start].roles & BASE and not words[start + 1].roles & (PAUSE | HONORIFIC):
        return start, False
    if clause.roles & PAUSE and (pause := clause.next_pause(start)) < clause.end:
        verb = clause.skip(FILLER | ADVERB, pause)
        if words[verb].roles & BASE:
            is_called = words[pause - 1].roles & (WORKER | HONORIFIC) and pause - start < 4
            is_called = is_called or clause.has("request.whoever", start)
            if is_called or addressed(clause)[0]:
                return verb, True
            if addressed(clause)[1] > pause or clause.has("request.errand", verb):
                return verb, False
    if not words[start].roles & GRAMMAR and _has_a_verb_and_object(clause):
        person, verb = addressed(clause)
        if not words[verb].roles & BASE and (found := name_at(clause, verb)):
            person, verb = found
        return verb, person is not None
    return start, False


def _has_a_verb_and_object(clause: Clause) -> bool:
    objects = clause.cues.get("request.object")
    return bool(objects and any(clause.words[at - 1].roles & BASE for at, _ in objects[:3]))


def verb_last_order(clause: Clause) -> Reading | None:
    """The order may have a reason after it: "parcel le lena, main bahar hoon"."""
    if asks := clause.cues.get("request.closes"):
        return _closing_at(clause, *asks[0])
    words, end = clause.words, clause.end
    if reading := _closing_at(clause, end, end):
        return reading
    if not clause.roles & (ORDER | INFINITIVE | HELPING) or "talk.hearsay" in clause.cues:
        return None
    for at in range(end - 2, max(0, end - LONGEST_AFTERTHOUGHT), -1):
        roles = words[at].roles
        is_order = roles & (ORDER | INFINITIVE) or (roles & ROOT and roles & HELPING)
        if is_order and _ends_a_thought(clause, at):
            return _closing_at(clause, at + 1, at + 1)
    return None


def _ends_a_thought(clause: Clause, at: int) -> bool:
    """The "dena" of "bhej dena 302 mein", but not of "bhej dena hai"."""
    before, roles, after = (word.roles for word in clause.words[at - 1 : at + 2])
    if after & (PAUSE | HONORIFIC | SOMEONE):
        return True
    is_an_auxiliary = after & GRAMMAR and not after & ME
    if after & CLOSING_VERB or is_an_auxiliary or clause.has("request.goes_on", at + 1):
        return False
    if roles & HELPING:
        return bool(before & ROOT)
    return bool(roles & ORDER and roles & CHORE) or "request.please" in clause.cues


def _closing_at(clause: Clause, verb_end: int, end: int) -> Reading | None:
    """Any words between the two ends ask it as a favour: "sakte ho kya"."""
    words, at = clause.words, verb_end - 1
    while at > 0 and words[at].roles & (HONORIFIC | FILLER | SOMEONE):
        at -= 1
    roles = words[at].roles
    if not roles & MAY_ORDER:
        return None
    before = words[at - 1].roles if at else 0
    follows_root = roles & HELPING and (before & ROOT or (before & HABIT and before & HELPING))
    is_polite = "request.please" in clause.cues or "request.everyone" in clause.cues
    asks = verb_end < end or _asks_who_will(clause, at, bool(follows_root))
    if asks:
        is_order = roles & (ROOT | OTHER_FORM | WE_WILL)
    elif roles & INFINITIVE:
        is_order = words[at].form[-1] == "a" and (follows_root or is_polite or roles & CHORE)
    elif roles & ORDER:
        is_order = True
    else:  # "Seedhi de ja", "koi form bhar de"
        is_asked = is_polite or clause.before("request.asked", at) or before & CHORE
        is_order = bool(follows_root and roles & ROOT and is_asked)
    if not is_order or clause.has("request.idiom", at):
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
    start = max(start, after_last_pause(clause, verb))
    asking = clause.covered("request.frame", "request.please")
    stop = end if verb_end < end else at + 1
    chosen = [n for n in range(start, min(stop, clause.end)) if n not in asking]
    confidence = SURE if person or is_polite or asks else UNSURE
    has_object = roles & (ORDER | HELPING) == ORDER and not before & (GRAMMAR | FILLER | ADVERB)
    if confidence == UNSURE and not (follows_root or has_object or words[verb].roles & CHORE):
        return None
    return reading_of(Kind.REQUEST, confidence, clause, chosen, verb, person)


def _is_hailed(clause: Clause) -> bool:
    return any(word.roles & HONORIFIC for word in clause.words[clause.start : clause.start + 2])


def _asks_who_will(clause: Clause, at: int, follows_root: bool) -> bool:
    """ "Koi dawai la dega?", but not "aap kab laayenge?"."""
    roles = clause.words[at].roles
    is_future = roles & WE_WILL or clause.has("request.future", at)
    is_an_errand = follows_root or roles & (CHORE | HELPING) == CHORE  # not "chai lenge?"
    if not (is_future and is_an_errand and clause.is_question):
        return False
    is_called = clause.before("request.asked", at) or addressed(clause)[0] or _is_hailed(clause)
    return bool(is_called) and not clause.spans("talk.asks", unless="request.frame")
