"""Promises: the speaker undertakes to do something."""

from core.readings import Kind, Reading
from intents.kinds.claims import CLAIMS, claim
from intents.kinds.names import addressed, addressed_last
from intents.kinds.sincerity import is_ahead, is_conditional, is_meant, verb_after
from intents.kinds.tasks import main_verb, reading_of
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    ARTICLE,
    BASE,
    CHORE,
    CLOSING_VERB,
    DETERMINER,
    FILLER,
    GENERIC,
    GRAMMAR,
    HABIT,
    HELPING,
    HONORIFIC,
    I_WILL,
    IDLE,
    INFINITIVE,
    JOINING,
    KNOWN,
    ME,
    NEGATION,
    ONGOING,
    PAST,
    PAUSE,
    ROOT,
    SOMEONE,
    WE_WILL,
    WORKER,
)

SURE, LIKELY, ASK_FIRST = 0.95, 0.85, 0.6
_NO_VERB = IDLE | GRAMMAR | FILLER | PAST | ONGOING
_OPENINGS = ("promise.opens", "promise.bare", "promise.offers", "promise.must", "promise.doing")
_LESSER = CLAIMS | {"promise.tries", "promise.we_can", "promise.sends", "promise.assures"}
_CLOSINGS = ("promise.am", "promise.am_doing", "promise.must_close", "promise.we_do")
_CUES = _LESSER.union(_OPENINGS, _CLOSINGS, ["promise.under_way"])


def promise(clause: Clause) -> Reading | None:
    if _CUES.isdisjoint(clause.cues) and not clause.roles & (I_WILL | WE_WILL):
        return None
    if clause.is_question:
        return None
    reading = _verb_first(clause) or _verb_last(clause)
    if reading is None and not _LESSER.isdisjoint(clause.cues):
        reading = _half(clause) or claim(clause)
    is_joke = "talk.joke" in clause.cues or ("talk.laughs" in clause.cues and not clause.time()[0])
    return None if is_joke else reading


def _verb_first(clause: Clause) -> Reading | None:
    for cue in _OPENINGS:
        if cue not in clause.cues:
            continue
        for start, end in clause.spans(cue, unless="promise.idiom")[:3]:
            verb = verb_after(clause, end)
            confidence = _confidence(clause, cue, start, verb)
            if confidence and is_conditional(clause):
                is_errand = cue == "promise.opens" and "talk.if_able" not in clause.cues
                is_firm = clause.words[verb].roles & CHORE or clause.has(
                    "promise.undertaking", verb
                )
                confidence = ASK_FIRST if is_errand and is_firm else 0
            if confidence and is_meant(clause, start):
                last, end = addressed_last(clause)
                person = (start > clause.start and addressed(clause, start)[0]) or last
                return reading_of(Kind.PROMISE, confidence, clause, range(verb, end), verb, person)
    return _under_way(clause) if "promise.under_way" in clause.cues else None


def _under_way(clause: Clause) -> Reading | None:
    """ "Sorry for the delay, sending the receipts tonight", but not "paying it today is hard"."""
    verb = clause.cues["promise.under_way"][0][0]
    opens = verb <= clause.skip(ADVERB, clause.start) or clause.words[verb - 1].roles & PAUSE
    if not opens or clause.has("promise.idiom", verb):
        return None
    if clause.within("done.other_verb", range(verb, clause.next_pause(verb))):
        return None
    if _is_firm(clause) and is_meant(clause, verb) and not is_conditional(clause):
        return reading_of(Kind.PROMISE, LIKELY, clause, range(verb, clause.end), verb)
    return None


def _goes_on_an_errand(clause: Clause, verb: int) -> bool:
    """ "Going to the ward office to submit it", but not "going to Pune to see my son"."""
    later = (end for start, end in clause.spans("reminder.to") if start > verb + 2)
    return any(
        clause.words[at].roles & (BASE | CHORE) == BASE | CHORE
        and not clause.has("promise.social", at)
        for at in later
    )


def _is_firm(clause: Clause) -> bool:
    return "promise.myself" in clause.cues or is_ahead(clause)


def _confidence(clause: Clause, cue: str, start: int, verb: int) -> float:
    roles = clause.words[verb].roles
    is_set_phrase = clause.has("promise.undertaking", verb) or _will_have_it_done(clause, verb)
    if cue == "promise.bare" and clause.has("promise.will_be", verb):  # "Will be sharing it"
        is_set_phrase |= clause.words[verb + 1].roles & (ONGOING | CHORE) == ONGOING | CHORE
    is_verb = roles & BASE or (roles & ONGOING and clause.has("promise.commits", start))
    is_task = is_set_phrase or (is_verb and not roles & IDLE)
    if roles & NEGATION or (clause.has("promise.ages", verb) and clause.typed(verb + 1).isdigit()):
        return 0
    has_object = verb + 1 < clause.end and clause.words[verb + 1].roles & GRAMMAR
    match cue:
        case "promise.opens" if is_task:
            return SURE
        case "promise.opens" if not roles & _NO_VERB and clause.words[verb + 1].roles & ARTICLE:
            return LIKELY  # "I'll foot the bill"
        case "promise.opens" if not roles & KNOWN and clause.typed(verb).islower():
            return LIKELY if has_object else ASK_FIRST if clause.time()[0] else 0
        case "promise.bare" if is_task or (not roles & KNOWN and has_object and _is_firm(clause)):
            opens = _needs_no_subject(clause, start)
            return LIKELY if opens and not clause.words[verb + 1].roles & ME else 0
        case "promise.offers" if is_task and not clause.has("promise.relative", start - 1):
            if clause.time()[0] or roles & GENERIC:
                return LIKELY
            return ASK_FIRST if roles & CHORE or has_object else 0
        case "promise.must" if is_task:
            return ASK_FIRST if roles & CHORE else 0
        case "promise.doing" if roles & ONGOING and roles & CHORE:
            if is_ahead(clause):
                return LIKELY
            return ASK_FIRST if clause.has("promise.under_way", verb) else 0
        case "promise.doing" if clause.has("promise.goes", verb):
            return ASK_FIRST if is_ahead(clause) and _goes_on_an_errand(clause, verb) else 0
        case "promise.doing" if clause.has("promise.arriving", verb):
            return ASK_FIRST if is_ahead(clause) else 0
    return 0


def _will_have_it_done(clause: Clause, verb: int) -> bool:
    """ "Have the gate painted", "have it ready", "have paid by Friday"."""
    if not clause.has("promise.has_done", verb):
        return False
    after, further = clause.words[verb + 1].roles, range(verb + 2, verb + 6)
    if after & PAST and (after & CHORE or clause.has("done.errand", verb + 1)):
        return is_ahead(clause)
    words = clause.words
    is_done = any(word.roles & PAST for word in words[further.start : further.stop])
    if after & ARTICLE and verb + 4 < clause.end:  # "Have the agency send a guard"
        is_done |= bool(words[verb + 3].roles & BASE and words[verb + 4].roles & DETERMINER)
    return is_done or clause.within("promise.handed", further)


def _needs_no_subject(clause: Clause, at: int) -> bool:
    """Whether a bare "will" here is the speaker's."""
    before = clause.words[at - 1]
    follows_a_mark = not before.stem  # a comma or an emoji
    if at <= clause.start or follows_a_mark or clause.has("promise.sloppy", at):
        return True
    if before.roles & JOINING and clause.words[clause.start].roles & ME:
        return True
    is_ours = clause.has("promise.with_me", clause.start) and at < clause.start + 5
    return is_ours or at - 1 in clause.time()[1]


def _half(clause: Clause) -> Reading | None:
    """ "I'll try to get the pump fixed", "you'll have it by Friday": these are asked about."""
    if is_conditional(clause) or clause.roles & NEGATION or "talk.hearsay" in clause.cues:
        return None
    tries = clause.spans("promise.tries")
    if not tries and "promise.we_can" in clause.cues and is_ahead(clause):
        tries = clause.spans("promise.we_can", unless="promise.idiom")  # else only an idea
    for _, end in tries[:1]:
        verb = verb_after(clause, end)
        roles, after = clause.words[verb].roles, clause.words[min(verb + 1, clause.end)].roles
        is_errand = roles & CHORE or (after & GRAMMAR and is_ahead(clause)) or roles & GENERIC
        if roles & BASE and is_errand and not roles & IDLE and verb + 1 < clause.end:
            return reading_of(Kind.PROMISE, ASK_FIRST, clause, range(verb, clause.end), verb)
    for cue in ("promise.sends", "promise.assures"):
        for start, _ in clause.spans(cue)[:1]:
            if is_ahead(clause) and is_meant(clause, start):
                return reading_of(Kind.PROMISE, ASK_FIRST, clause, range(start, clause.end))
    return None


def _verb_last(clause: Clause) -> Reading | None:
    if not clause.roles & (I_WILL | WE_WILL) and clause.cues.keys().isdisjoint(_CLOSINGS):
        return None
    words = clause.words
    for at in range(clause.end - 1, -1, -1):
        if words[at].roles & CLOSING_VERB and (confidence := _closing_confidence(clause, at)):
            break
    else:
        return None
    verb = main_verb(clause, at)
    around = words[max(0, verb - 2) : at + 2]
    is_denied = clause.roles & NEGATION and any(word.roles & NEGATION for word in around)
    if is_denied or clause.has("promise.idiom", at):
        return None
    is_set_phrase = clause.has("promise.undertaking", verb)
    if (words[verb].roles & IDLE and not is_set_phrase) or not is_meant(clause, verb):
        return None
    if "talk.hearsay_after" in clause.cues or is_conditional(clause):
        return None
    person, start = addressed(clause)
    # What stands before the last comma is a preamble, unless it is the time.
    for n in range(verb - 1, start, -1):
        if words[n].roles & PAUSE and n - 1 not in clause.time()[1]:
            start = n + 1
            break
    end = min(clause.next_pause(at), clause.end)
    chosen = [n for n in range(start, end) if not words[n].roles & ME]
    return reading_of(Kind.PROMISE, confidence, clause, chosen, verb, person)


def _closing_confidence(clause: Clause, at: int) -> float:
    roles = clause.words[at].roles
    if roles & I_WILL:
        return SURE
    if roles & WE_WILL:
        if "promise.we" in clause.cues:
            return LIKELY
        # "Kal karwa denge" is "we" unless someone else is named, and may still be "they".
        named = (word.roles & (SOMEONE | WORKER | HONORIFIC) for word in clause.words[:at])
        is_ours = not any(named) and roles & HELPING
        is_chore = (clause.words[main_verb(clause, at)].roles | clause.words[at - 1].roles) & CHORE
        return ASK_FIRST if is_ours and is_chore and clause.time()[0] else 0
    if roles & HABIT and clause.has("promise.am", at + 1):
        # "Kar deta hoon" offers; "roz karta hoon" only tells of a habit.
        if "talk.habit" in clause.cues:
            return 0
        return LIKELY if roles & (HELPING | CHORE | GENERIC) or clause.time()[0] else 0
    if roles & HABIT and roles & HELPING and clause.has("promise.we_do", at):
        return ASK_FIRST if "talk.habit" not in clause.cues and is_ahead(clause) else 0
    if roles & ROOT and clause.has("promise.am_doing", at + 1):
        if not is_ahead(clause):
            return 0
        is_errand = roles & (CHORE | HELPING) and "promise.elsewhere" not in clause.cues
        return LIKELY if is_errand else ASK_FIRST if clause.has("promise.arriving", at) else 0
    if roles & INFINITIVE and clause.has("promise.must_close", at + 1):
        is_chore = clause.words[main_verb(clause, at)].roles & CHORE
        return ASK_FIRST if is_chore and clause.time()[0] else 0
    return 0
