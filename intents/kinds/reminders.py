"""Reminders: the speaker asks to be told. Reading, changing or deleting one is no new one."""

from core.readings import Kind, Reading
from intents.kinds.names import name_at
from intents.kinds.tasks import reading_of
from intents.words.clause import Clause, Span
from intents.words.roles import ARTICLE, BASE, GRAMMAR, JOINING, PAUSE, VERB_LAST

_CUES = frozenset(
    {
        "reminder.opens",
        "reminder.closes",
        "reminder.if_timed",
        "reminder.noun",
        "reminder.for_another",
    }
)


def reminder(clause: Clause) -> Reading | None:
    if _CUES.isdisjoint(clause.cues):
        return None
    spans = _asking(clause)
    if not spans:
        return _for_a_stranger(clause)
    start, end = spans[0]
    if clause.before("talk.hearsay", start):
        return None
    chosen = _task_words(clause, start, end)
    # After "to", even "call" and "water" are verbs.
    first = chosen[0] if chosen else 0
    is_verb = clause.words[first].roles & BASE and clause.has("reminder.to", first - 1)
    return reading_of(Kind.REMINDER, 0.95, clause, chosen, first if is_verb else None)


def _asking(clause: Clause) -> list[Span]:
    """Where "remind me", "set a reminder" or the like asks for a new one."""
    if "reminder.unwanted" in clause.cues:
        return []
    spans = [*clause.spans("reminder.opens", unless="reminder.idiom")]
    spans += clause.spans("reminder.closes", unless="reminder.idiom")
    if not spans and (if_timed := clause.spans("reminder.if_timed")):
        spans += if_timed if "reminder.ahead" in clause.cues or clause.time()[0] else ()
    if spans:
        return [] if _is_about_an_old_one(clause, *spans[0]) else spans
    nouns = clause.spans("reminder.noun")[:1]
    return [span for span in nouns if _asks_for_one(clause, *span)]


def _for_a_stranger(clause: Clause) -> Reading | None:
    """ "Remind Jake to…" is a request if Jake is on the roster, and else falls to the speaker."""
    for verb, end in clause.spans("reminder.for_another", unless="reminder.idiom")[:1]:
        is_order = verb <= clause.start or verb - 1 in clause.time()[1]
        if not is_order or clause.words[end].roles & GRAMMAR or clause.is_verb_last:
            return None
        knows, named = clause.circumstances.knows_name, name_at(clause, end)
        if not (knows and named and knows(named[0])):
            return reading_of(Kind.REMINDER, 0.9, clause, range(verb, clause.end), verb)
    return None


def _is_about_an_old_one(clause: Clause, start: int, end: int) -> bool:
    if clause.is_verb_last:
        # The task comes first and may hold any word, so only what follows "reminder" tells.
        noun = next((at for at, _ in clause.spans("reminder.named")), None)
        is_changed = noun is not None and _is_changed_or_sought(clause, noun, clause.end)
        return is_changed or "reminder.amends" in clause.cues
    # After "to" the task may hold any word: "remind me to buy rice instead of wheat".
    task = next((at for at, _ in clause.spans("reminder.to") if at >= end), clause.end)
    if clause.before("reminder.amends", task):
        return True
    pauses = (at for at in range(start - 1, -1, -1) if clause.words[at].roles & (PAUSE | JOINING))
    lead = range(next(pauses, 0), start)
    if clause.within("reminder.sets_the_scene", lead):
        return False
    return clause.within("reminder.looks_up", lead) or clause.within("reminder.changes", lead)


def _is_changed_or_sought(clause: Clause, noun: int, end: int) -> bool:
    is_changed = clause.within("reminder.changes", range(noun, end))
    return is_changed or clause.within("reminder.asks_about", range(noun - 2, end))


def _asks_for_one(clause: Clause, start: int, end: int) -> bool:
    if clause.is_verb_last or any(word.roles & VERB_LAST for word in clause.words[end : end + 4]):
        return "reminder.amends" not in clause.cues and _is_made_after(clause, start)
    if _is_about_an_old_one(clause, start, end) or clause.before("reminder.sends_one", end):
        return False
    if clause.within("reminder.sets_it", range(start - 2, start)):
        return "reminder.amends" not in clause.cues
    if clause.has("reminder.idiom", start) or clause.has("reminder.many", clause.start):
        return False
    if start <= clause.start or clause.has("reminder.a", start):
        is_linked = clause.has("reminder.link", end) or clause.start < start == clause.end - 1
        return is_linked or bool(clause.time()[0])
    made = [after for _, after in clause.spans("reminder.make") if start - 6 < after <= start]
    between = range(made[-1] if made else start, start)
    is_an_old_one = any(clause.words[at].roles & ARTICLE for at in between)
    return bool(made) and not (is_an_old_one or clause.within("reminder.to", between))


def _is_made_after(clause: Clause, noun: int) -> bool:
    """ "Reminder laga do", which the task may also follow: "…ki gas book karni hai"."""
    for start, end in clause.spans("reminder.make"):
        is_borrowed = end == start + 1 and not clause.words[start].roles & VERB_LAST
        if start >= noun and (end >= clause.end or not is_borrowed):
            is_linked = clause.has("reminder.link", end) or clause.has("talk.of", end)
            end = end if is_linked else clause.end
            return not _is_changed_or_sought(clause, noun, end)
    return False


def _task_words(clause: Clause, start: int, end: int) -> list[int]:
    """What follows "remind me to", or else whatever is not the asking."""
    timed = clause.time()[1]
    if not clause.is_verb_last:
        is_made_after = clause.words[min(end + 1, clause.end)].roles & VERB_LAST
        at = clause.past("reminder.make", end) if is_made_after else end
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
