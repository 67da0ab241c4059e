"""Promises without an "I will": the speaker claims a task as their own."""

from core.readings import Kind, Reading
from intents.kinds.names import addressed
from intents.kinds.sincerity import is_conditional, is_meant
from intents.kinds.tasks import reading_of
from intents.words.clause import Clause
from intents.words.roles import DANGLING, FILLER, HONORIFIC, NEGATION
from intents.words.splitting import after_last_pause

CONFIDENCE = 0.85
LONGEST_TASK = 9
_AROUND = {
    "claim.leave": "claim.to_me",
    "claim.consider": "claim.done",
    "claim.have": "claim.covered",
    "claim.expect": "claim.from_me",
}
CLAIMS = frozenset({"promise.takes_on", "claim.before", "claim.after", *_AROUND.values()})


def claim(clause: Clause) -> Reading | None:
    return _taken_on(clause) or _named(clause)


def _taken_on(clause: Clause) -> Reading | None:
    """ "Leave it to me": the task is in what was asked."""
    for start, end in clause.spans("promise.takes_on", unless="promise.idiom")[:1]:
        when, timed = clause.time()
        others = (n for n in range(clause.start, clause.end) if not start <= n < end)
        courtesy = FILLER | HONORIFIC
        rest = [n for n in others if n not in timed and not clause.words[n].roles & courtesy]
        person, begins = addressed(clause, start)
        if all(n < begins for n in rest) and is_meant(clause, start):
            title = clause.said(range(start, min(end, clause.end)))
            return Reading(
                kind=Kind.PROMISE, confidence=CONFIDENCE, title=title, when=when, person=person
            )
    return None


def _named(clause: Clause) -> Reading | None:
    """ "Count on me for the samosas", "leave the banner to me", "the sweets are on me"."""
    task = _task(clause)
    if not 0 < len(task) <= LONGEST_TASK or is_conditional(clause):
        return None
    if not clause.cues.keys().isdisjoint(("claim.idiom", "talk.past", "talk.habit")):
        return None
    is_denied = any(word.roles & NEGATION for word in clause.words[max(0, task[0] - 6) : task.stop])
    if is_denied or not is_meant(clause, task[0]):
        return None
    reading = reading_of(Kind.PROMISE, CONFIDENCE, clause, task)
    return reading if reading.task.objects or reading.when or clause.is_verb_last else None


def _task(clause: Clause) -> range:
    for _, end in clause.spans("claim.before")[:1]:
        return range(end, clause.next_pause(end))
    for opening, closing in _AROUND.items():
        for _, start in clause.spans(opening)[:1]:
            for end, _ in clause.spans(closing)[:1]:
                if end < clause.next_pause(start):
                    return range(start, end)
    for end, _ in clause.spans("claim.after")[:1]:
        if not clause.words[end - 1].roles & DANGLING:
            return range(after_last_pause(clause, end), end)
    return range(0)
