"""Several clauses about one task: one names it, and another takes it on or says when."""

from msgspec.structs import replace

from core.readings import SURE, Kind, Reading, Task
from intents.kinds.sincerity import is_ahead
from intents.words.clause import Clause
from intents.words.roles import DANGLING, FILLER, NEGATION, PAUSE

_UNDERTAKINGS = (Kind.PROMISE, Kind.REMINDER, Kind.REQUEST)


def without_echoes(found: list[Reading]) -> list[Reading]:
    """ "Leave it to me" or "remind me" beside a task is about that task."""
    tasks = [each for each in found if each.task != Task()]
    asked = next((e for e in found if e.kind is Kind.REMINDER and e.task == Task()), None)
    if asked and len(tasks) == 1 and tasks[0].kind in (Kind.PROMISE, Kind.NEED, Kind.REMINDER):
        when = asked.when or tasks[0].when
        return [replace(tasks[0], kind=asked.kind, confidence=asked.confidence, when=when)]
    firm = [each for each in tasks if each.kind is not Kind.REQUEST or each.confidence >= SURE]
    if any(_is_a_promise(each) and each.confidence >= SURE for each in firm):
        # "I can lend you mine, will leave it out at 7": the offer is part of the promise.
        firm = [e for e in firm if not _is_a_promise(e) or e.confidence >= SURE or e.task.objects]
    kept = firm or tasks or found[-1:]
    return _said_twice(kept, [each for each in found if _is_a_promise(each)])


def _is_a_promise(reading: Reading) -> bool:
    return reading.kind is Kind.PROMISE


def _said_twice(kept: list[Reading], promises: list[Reading]) -> list[Reading]:
    """ "Let me book the tanker, I'll do it at 5" is one promise, for 5."""
    if len(promises) != 2 or promises[0] not in kept:
        return kept
    first, then = promises
    if first.when or not then.when:
        return kept
    # An offer is made good by what follows it: "I can take him, will be at his door at 8".
    is_an_offer = first.confidence < SURE <= then.confidence
    actions = {first.task.action, then.task.action} - {""}
    is_the_same = not then.task.objects and len(actions) < 2
    if not (is_an_offer or is_the_same):
        return kept
    one = replace(first, when=then.when, confidence=max(first.confidence, then.confidence))
    return [one if each is first else each for each in kept if each is not then]


def sharing_a_time(found: list[Reading], message: Clause, rest: list[Clause]) -> list[Reading]:
    """ "I'll call the plumber. Tomorrow at 5", or "…tomorrow. Actually, Friday"."""
    if len(found) != 1 or found[0].kind not in _UNDERTAKINGS:
        return found
    (task,) = found
    for clause in rest:
        when = clause.time()[0]
        if when and task.when is None:
            if (
                _gives_the_time(clause, message, task)
                or is_only_a_time(clause)
                or task.kind is Kind.REMINDER
            ):
                return [replace(task, when=when)]
        elif (
            when and when.names_day and "task.correction" in clause.cues and is_only_a_time(clause)
        ):
            return [replace(task, when=when)]
    return found


def _gives_the_time(clause: Clause, message: Clause, task: Reading) -> bool:
    """ "It will be ready Friday, I'll bring it", "I'm free on Saturday, I'll do it then"."""
    if task.kind is not Kind.PROMISE or clause.roles & NEGATION or "talk.past" in clause.cues:
        return False
    is_meant = "task.falls_due" in clause.cues or "task.refers_back" in message.cues
    return is_meant and is_ahead(clause)


def is_only_a_time(clause: Clause, past: bool = False) -> bool:
    timed = clause.time(past)[1] | clause.covered(
        "task.about_then", "task.correction", "task.aside"
    )
    start = clause.start
    if clause.words[start].roles & NEGATION and clause.words[start + 1].roles & PAUSE:
        start += 1  # "No, 6:30" corrects a time.
    others = (clause.words[at] for at in range(start, clause.end) if at not in timed)
    return all(word.roles & (FILLER | DANGLING) for word in others)
