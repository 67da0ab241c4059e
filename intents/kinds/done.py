"""Words that say a task is finished. Other talk of the past is only talk."""

from core.readings import Kind, Reading
from intents.kinds.names import addressed, name_at
from intents.kinds.tasks import main_verb, reading_of
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    BASE,
    CHORE,
    CLOSING_VERB,
    DETERMINER,
    DID,
    FILLER,
    GENERIC,
    GRAMMAR,
    HELPING,
    HONORIFIC,
    ME,
    NEGATION,
    PAST,
    PAUSE,
    ROOT,
    SOMEONE,
    WORKER,
)
from intents.words.splitting import after_last_pause

CONFIDENCE = 0.9
LONGEST_SUBJECT = 6
_CUES = frozenset({"done.plain", "done.errand", "done.already", "done.over"})
_NOT_NOW = ("talk.long_ago", "talk.condition", "talk.hedge", "talk.hearsay", "done.undone")


def done(clause: Clause) -> Reading | None:
    cues = clause.cues
    could_be = clause.roles & DID or (clause.roles & PAST and clause.roles & CHORE)
    if not could_be and _CUES.isdisjoint(cues):
        return None
    if clause.roles & NEGATION or clause.is_question or not cues.keys().isdisjoint(_NOT_NOW):
        return None
    if "done.plain" in cues:
        plain = clause.covered("done.plain") | clause.time(past=True)[1]
        rest = (at for at in range(clause.start, clause.end) if at not in plain)
        if all(clause.words[at].roles & (FILLER | HONORIFIC) for at in rest):
            return reading_of(Kind.DONE, 0.95, clause, ())
    is_an_answer = clause.end - clause.start == 1 and "reply.yes" in cues  # "Approved"
    if "done.idiom" in cues or is_an_answer:
        return None
    return _verb_last(clause) if clause.is_verb_last else _verb_first(clause)


def _verb_first(clause: Clause) -> Reading | None:
    if reading := _active(clause) or _passive(clause):
        return reading
    # "Back from the bank, cheque deposited"
    last = after_last_pause(clause, clause.end)
    is_terse = last > clause.start + 2 and not clause.words[last].roles & GRAMMAR
    if is_terse and (reading := _passive(clause, last)):
        return reading
    for end, _ in clause.spans("done.over")[:1]:  # "The tank cleaning is over"
        if clause.has("done.work", end - 1) and not clause.before("done.not_yet", end):
            return reading_of(Kind.DONE, CONFIDENCE, clause, range(clause.start, end))
    return None


def _is_finished(clause: Clause, at: int) -> bool:
    roles = clause.words[at].roles
    return bool(roles & PAST and roles & CHORE) or clause.has("done.errand", at)


def _active(clause: Clause) -> Reading | None:
    """ "Paid the bill", "I've paid it", "Ravi returned the ladder"."""
    words, person = clause.words, None
    at = clause.skip(ADVERB, addressed(clause)[1])
    if not _is_finished(clause, at) and not words[at].roles & GRAMMAR:
        while at in clause.time(past=True)[1]:
            at += 1
    subject = at
    if (after := clause.past("done.subject", at)) > at:
        at = after
    elif not _is_finished(clause, at) and not clause.has("done.has", at):
        at = clause.skip(DETERMINER | HONORIFIC, at)
        if words[at].roles & WORKER:
            at += 1
        elif found := name_at(clause, at):
            person, at = found
        else:
            return None
    verb = clause.skip(ADVERB, clause.past("done.has", clause.skip(ADVERB, at)))
    verb = clause.past("done.on_the_way", verb)
    if not _is_finished(clause, verb):
        return None
    # "Put the bins out" may be an order, and "Fixed deposits pay well" is no report of work.
    if verb == subject and (words[verb].roles & BASE or _has_another_verb(clause, verb)):
        return None
    return reading_of(Kind.DONE, CONFIDENCE, clause, range(verb, clause.end), verb, person)


def _has_another_verb(clause: Clause, verb: int) -> bool:
    return clause.within("done.other_verb", range(verb, clause.next_pause(verb)))


def _passive(clause: Clause, start: int = 0) -> Reading | None:
    """ "The bill is paid", "medicines delivered"."""
    words, start = clause.words, start or addressed(clause)[1]
    for verb in range(start + 1, min(start + LONGEST_SUBJECT + 3, clause.end)):
        if words[verb].roles & PAST and _is_finished(clause, verb):
            break
    else:
        return None
    subject = range(start, verb)
    is_linked = any(verb - 2 <= end <= verb for _, end in clause.cues.get("done.is", ()))
    is_an_owner = len(subject) > 2 and clause.typed(start).endswith(("'s", "’s"))  # "Dad's bill is"
    if words[start].roles & ME or (words[start].roles & SOMEONE and not is_an_owner):
        return None
    is_state = clause.has("done.state", verb) and not clause.has("done.been", verb - 1)
    if clause.before("done.not_yet", verb) or is_state:
        return None
    if words[verb - 1].roles & DETERMINER:
        return None  # "The photos are in the shared album"
    if not is_linked:
        timed = clause.time(past=True)[1]
        after = next((n for n in range(verb + 1, clause.end) if n not in timed), clause.end)
        is_last = after == clause.end or words[after].roles & (ADVERB | PAUSE)
        is_last = is_last or clause.has("done.after", after) or clause.has("place.before", after)
        is_last = is_last or clause.has("done.errand", after)
        if not is_last or words[verb].roles & BASE or len(subject) > 4:
            return None
    return reading_of(Kind.DONE, CONFIDENCE, clause, range(start, verb + 1), verb)


def _has_an_afterthought(clause: Clause, last: int) -> bool:
    """ "De diya guard ko", "bhej diya subah"."""
    words = clause.words
    is_compound = words[last].roles & HELPING and words[last - 1].roles & ROOT
    return bool(is_compound or words[clause.end - 1].roles & (GRAMMAR | HONORIFIC | SOMEONE))


def _is_past(clause: Clause, at: int) -> bool:
    roles = clause.words[at].roles
    return bool(roles & DID or (roles & ROOT and clause.has("done.already", at + 1)))


def _verb_last(clause: Clause) -> Reading | None:
    """ "Bill bhar diya", "Ravi ne seedhi lauta di", "kaam ho gaya"."""
    words = clause.words
    last = next((n for n in range(clause.end - 1, -1, -1) if _is_past(clause, n)), None)
    if last is None or not (last + 1 >= clause.end or _has_an_afterthought(clause, last)):
        return _passive(clause)
    later = (word.roles for word in words[last + 1 : clause.end] if not word.roles & GRAMMAR)
    if clause.end - last > LONGEST_SUBJECT or any(roles & CLOSING_VERB for roles in later):
        return None
    verb = main_verb(clause, last)
    roles = words[verb].roles
    if verb == last and roles & ROOT and not clause.has("done.already", last + 1):
        return None  # The "laga" of "mujhe laga" is not that of "laga diya".
    is_passive = last > verb and words[last - 1].roles & DID  # "kar diya gaya"
    if clause.has("done.happened", last) and not is_passive:
        # "Ho gaya" is said of anything, from the rain to a cold.
        is_task = (roles & CHORE and not roles & (GENERIC | HELPING)) or "done.work" in clause.cues
        is_task = is_task or clause.has("done.errand", last)
    else:
        is_task = bool(roles & CHORE) or clause.has("done.errand", verb)
    if not is_task:
        return None
    person, start = None, addressed(clause)[1]
    for by, after in clause.cues.get("done.by", ())[:1]:
        doer = clause.skip(HONORIFIC, start)
        if found := name_at(clause, doer, expected=not clause.typed(doer).islower()):
            person = found[0]
        elif not words[by - 1].roles & (WORKER | ME):
            return None
        start = after
    return reading_of(Kind.DONE, CONFIDENCE, clause, range(start, clause.end), verb, person)
