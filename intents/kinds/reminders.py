"""Reminders: the speaker asks to be told. Reading, changing or deleting one is no new one."""

from core.readings import Kind, Reading
from intents.kinds.names import name_at
from intents.kinds.tasks import reading_of
from intents.words.clause import Clause
from intents.words.roles import BASE, GRAMMAR


def reminder(clause: Clause) -> Reading | None:
    cues = clause.cues
    if "reminder.opens" in cues or "reminder.closes" in cues:
        spans = [*clause.spans("reminder.opens", unless="reminder.idiom")]
        spans += clause.spans("reminder.closes", unless="reminder.idiom")
        if not spans or _is_about_an_old_one(clause, spans[0][0]):
            return None
    elif "reminder.if_timed" in cues and (clause.time()[0] or "reminder.ahead" in cues):
        spans = cues["reminder.if_timed"]
        if _is_about_an_old_one(clause, spans[0][0]):
            return None
    elif "reminder.noun" in cues:
        spans = [*clause.spans("reminder.noun", unless="reminder.idiom")]
        if not spans or not _asks_for_one(clause, *spans[0]):
            return None
    else:
        return _for_a_stranger(clause) if "reminder.for_another" in cues else None
    start, end = spans[0]
    if clause.before("talk.hearsay", start):
        return None
    chosen = _task_words(clause, start, end)
    # After "to", even "call" and "water" are verbs.
    first = chosen[0] if chosen else 0
    is_verb = clause.words[first].roles & BASE and clause.has("reminder.to", first - 1)
    return reading_of(Kind.REMINDER, 0.95, clause, chosen, first if is_verb else None)


def _for_a_stranger(clause: Clause) -> Reading | None:
    """ "Remind Jake to…" is a request if Jake is on the roster, and else falls to the speaker."""
    verb = clause.start
    if not clause.has("reminder.for_another", verb) or clause.words[verb + 1].roles & GRAMMAR:
        return None
    knows, named = clause.circumstances.knows_name, name_at(clause, verb + 1)
    if knows and named and knows(named[0]):
        return None
    return reading_of(Kind.REMINDER, 0.9, clause, range(verb, clause.end), verb)


def _is_about_an_old_one(clause: Clause, at: int) -> bool:
    if "reminder.amends" in clause.cues:
        return True
    # Where the verb is last, the task comes first and may hold any word.
    told_to = clause.before("reminder.looks_up", at) or clause.before("reminder.changes", at)
    return told_to and not clause.is_verb_last


def _asks_for_one(clause: Clause, start: int, end: int) -> bool:
    if _is_about_an_old_one(clause, start):
        return False
    if clause.is_verb_last:
        after = range(start, len(clause.words))
        if "reminder.asks_about" in clause.cues or clause.within("reminder.changes", after):
            return False
        return clause.within("reminder.make", after)
    if clause.before("promise.opens", start):
        return False
    if clause.within("reminder.belongs", range(start - 4, start)):
        return False
    if start <= clause.start:
        return clause.has("reminder.link", end) or bool(clause.time()[0])
    return clause.within("reminder.make", range(start - 5, start)) or clause.has(
        "reminder.a", start
    )


def _task_words(clause: Clause, start: int, end: int) -> list[int]:
    """What follows "remind me to", or else whatever is not the asking."""
    timed = clause.time()[1]
    if not clause.is_verb_last:
        at = end
        while at in timed:
            at += 1
        while (after := clause.past("reminder.link", at)) > at:
            at = after
            while at in timed:
                at += 1
        if any(n not in timed for n in range(at, clause.end)):
            return list(range(at, clause.end))
    asking = clause.covered("reminder.frame", "reminder.make", "reminder.noun")
    asking.update(range(start, end))
    return [at for at in range(clause.start, clause.end) if at not in asking]
