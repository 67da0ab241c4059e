"""What the rules make of a message, clause by clause."""

from msgspec.structs import replace

from core.readings import Kind, Reading, Task
from intents.kinds.commands import plain_command
from intents.kinds.done import done
from intents.kinds.echoes import sharing_a_time, without_echoes
from intents.kinds.needs import need
from intents.kinds.promises import promise
from intents.kinds.proofs import without_proof
from intents.kinds.reminders import reminder
from intents.kinds.reports import Topics, grumble, report, topics
from intents.kinds.requests import request, with_what_is_lacked
from intents.kinds.tasks import one_for_each_time
from intents.words.clause import Clause
from intents.words.roles import PAUSE
from intents.words.splitting import clauses

MOST_READINGS = 12
_REQUEST = Kind.REQUEST  # an enum is slow to look up


def by_rule(message: Clause, scores: Topics) -> list[Reading]:
    if command := plain_command(message):
        if command.command == "alldone":  # unlike a bare "done", it names its tasks
            return [replace(command, kind=Kind.DONE, task=Task("", ("all",)))]
        # "Spoke to Lakshmi" may settle her check-in, or else a promise to speak to her.
        finished = done(message) if command.title else None
        return [replace(command, kind=Kind.DONE, task=finished.task) if finished else command]
    if named := without_proof(message):
        *earlier, last = _by_clause(named[0], topics(named[0])) or [Reading()]
        if last.kind in (Kind.PROMISE, Kind.REMINDER):
            return [*earlier, last, Reading(command="its_proof", title=named[1], task=last.task)]
    found = _by_clause(message, scores)
    return _with_the_hazard(found, message) if "report.hazard" in message.cues else found


def _with_the_hazard(found: list[Reading], message: Clause) -> list[Reading]:
    """A promise must not hide the danger beside it: "I'll call someone, live wire at the gate"."""
    if [each.kind for each in found] != [Kind.PROMISE]:
        return found
    pauses = (at for at in range(message.start, message.end) if message.words[at].roles & PAUSE)
    if (pause := next(pauses, None)) is None:
        return found
    first, rest = message.part(0, pause), message.part(pause + 1, len(message.words))
    promised, fault = promise(first), report(rest, topics(rest))
    return [fault, promised] if promised and fault and fault.hazard else found


def _by_clause(message: Clause, scores: Topics) -> list[Reading]:
    parts = clauses(message)
    found: list[Reading] = []
    rest: list[Clause] = []
    for clause in parts:
        reading = reminder(clause) or promise(clause) or need(clause) or request(clause)
        is_asked = reading is not None and reading.kind is _REQUEST
        if reading and is_asked and not reading.task.objects:
            reading = with_what_is_lacked(reading, message)
            if _is_empty(reading) and "request.forbids" not in clause.cues:
                reading = None  # "Yes, do it" asks for nothing new.
        if reading is None or (is_asked and reading.person is None):
            rest.append(clause)
        if reading := reading or done(clause):
            found += one_for_each_time(clause, reading)
    if scores and rest:
        found = _with_faults(found, message, rest, scores)
    if len(found) > 1:
        found = without_echoes(found)[:MOST_READINGS]
    if len(parts) > 1:
        found = sharing_a_time(found, message, rest)
    if not found:
        # "Water will be off on Wednesday" is no complaint.
        fault = grumble(message, scores) if scores and "report.notice" not in message.cues else None
        return [fault] if fault else []
    return found


def _is_empty(reading: Reading) -> bool:
    return reading.task == Task() and not (reading.person or reading.when)


def _with_faults(
    found: list[Reading], message: Clause, rest: list[Clause], scores: Topics
) -> list[Reading]:
    """A report comes first, and takes in the "someone please fix it" that goes with it."""
    others = [each for each in found if each.person or each.kind is not Kind.REQUEST]
    faults: dict[str | None, Reading] = {}
    for clause in rest:
        if fault := report(clause, scores if clause is message else topics(clause)):
            faults.setdefault(fault.category, fault)
    if not others and rest[0] is not message and len(faults) < 2:
        # One sentence may name the thing, another what is wrong, and a third the place.
        whole = report(message, scores)
        faults = {whole.category: whole} if whole else faults
    if not faults:
        return found
    # "The tap is fixed" was read as a task done, too.
    said = {each.title for each in faults.values()}
    return [*faults.values(), *(e for e in others if not any(e.title in title for title in said))]
