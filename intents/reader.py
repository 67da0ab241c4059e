"""Reads a message by rule, in every language at once."""

from unicodedata import normalize

from msgspec.structs import replace

from core.readings import Circumstances, Kind, Reading, Reply, Task
from intents.kinds import replies
from intents.kinds.alarms import alarm, is_uneasy
from intents.kinds.commands import plain_command, slash_command
from intents.kinds.done import done
from intents.kinds.echoes import is_only_a_time, sharing_a_time, without_echoes
from intents.kinds.guesses import guess
from intents.kinds.leanings import leaning
from intents.kinds.needs import need
from intents.kinds.promises import promise
from intents.kinds.proofs import without_proof
from intents.kinds.reminders import reminder
from intents.kinds.reports import Topics, category_of, grumble, report, topics
from intents.kinds.requests import request, with_what_is_lacked
from intents.kinds.tasks import one_for_each_time, task_of
from intents.words.clause import Clause, without_emphasis
from intents.words.roles import DID, I_WILL, NEGATION, PAST
from intents.words.splitting import clauses

MOST_READINGS = 12
_SMALL_TALK = Reading()
_ALARM, _REMINDER, _REQUEST = Kind.ALARM, Kind.REMINDER, Kind.REQUEST  # an enum is slow to look up


def read(text: str, circumstances: Circumstances) -> tuple[Reading, ...]:
    if "/" in text and (command := slash_command(text, circumstances)):
        return (command,)
    message = Clause(without_emphasis(normalize("NFC", text)), circumstances)
    if circumstances.is_history:
        return _in_history(message)
    readings = _in_words(message, circumstances)
    if readings[0].kind is not _ALARM and is_uneasy(message):
        return (replace(readings[0], uneasy=True), *readings[1:])
    return readings


def _in_history(message: Clause) -> tuple[Reading, ...]:
    """The rules come first, which spares the models nearly every message."""
    if readings := _by_rule(message, topics(message)):
        return (_SMALL_TALK,) if alarm(message) else tuple(readings)
    return (_plain_reply(message) or _SMALL_TALK,)


def _in_words(message: Clause, circumstances: Circumstances) -> tuple[Reading, ...]:
    scores = topics(message)
    readings = _as_a_call(message, scores) or _by_rule(message, scores)
    if scores:
        about = category_of(scores)
        readings = [
            each if each.category or each.kind is _REMINDER else replace(each, category=about)
            for each in readings
        ]
    if circumstances.question is not None:
        return _as_answers(message, readings, scores)
    if readings:
        return tuple(readings)
    if reply := _plain_reply(message):
        return (reply,)
    talk = _small_talk(message, scores)
    if talk.when and talk.task == Task():
        return (talk,)  # "How about tomorrow?" is a bare time.
    return (guess(message, talk, scores) or leaning(message, talk),)


def _plain_reply(message: Clause) -> Reading | None:
    plain = replies.plain_answer(message)
    # The "right" of "right now" is no yes.
    if plain and not _is_all_time(message):
        return Reading(kind=Kind.REPLY, reply=plain[0], confidence=plain[1])
    return None


def _as_a_call(message: Clause, scores: Topics) -> list[Reading] | None:
    if call := alarm(message):
        fault = report(message, scores)
        return [call, fault] if fault and fault.hazard else [call]
    return None


def _by_rule(message: Clause, scores: Topics) -> list[Reading]:
    if command := plain_command(message):
        # "Spoke to Lakshmi" may settle her check-in, or else a promise to speak to her.
        finished = done(message) if command.title else None
        return [replace(command, kind=Kind.DONE, task=finished.task) if finished else command]
    if named := without_proof(message):
        *earlier, last = _by_clause(named[0], topics(named[0])) or [_SMALL_TALK]
        if last.kind in (Kind.PROMISE, Kind.REMINDER):
            return [*earlier, last, Reading(command="its_proof", title=named[1], task=last.task)]
    return _by_clause(message, scores)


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


def _is_all_time(message: Clause) -> bool:
    when, timed = message.time()
    return when is not None and len(timed) == len(message.words) - 1


def _as_answers(message: Clause, readings: list[Reading], scores: Topics) -> tuple[Reading, ...]:
    reply = replies.answer(message)
    if not readings:
        talk = _small_talk(message, scores)
        is_bare_time = talk.when and talk.task == Task() and reply is not Reply.CONDITIONAL
        if reply is None or is_bare_time:
            return (replace(talk, reply=reply or Reply.UNSURE),)
        plain = replies.plain_answer(message)
        confidence = plain[1] if plain else replies.FAINT
        return (replace(talk, kind=Kind.REPLY, reply=reply, confidence=confidence, unread=False),)
    first = readings[0]
    if reply is None:
        is_at_once = first.task == Task() and first.when is None
        takes_it_on = first.kind in (Kind.PROMISE, Kind.DONE) and is_at_once
        reply = Reply.YES if takes_it_on else Reply.UNSURE
    return tuple(replace(each, reply=reply) for each in readings)


def _small_talk(message: Clause, scores: Topics) -> Reading:
    cues, roles = message.cues, message.roles
    looks_ahead = roles & I_WILL or "talk.future" in cues
    past = bool(roles & DID or "talk.past" in cues) and not looks_ahead
    when, timed = message.time(past)
    category = category_of(scores)
    unread = (
        "talk.intends" in cues
        and not (roles & (NEGATION | PAST) or message.is_question)
        and cues.keys().isdisjoint(("talk.hedge", "talk.joke", "talk.condition", "promise.idiom"))
    )
    if when is None:
        return Reading(category=category, unread=unread) if category or unread else _SMALL_TALK
    task = Task()
    if not is_only_a_time(message, past):
        chosen = [at for at in range(message.start, message.end) if at not in timed]
        task = task_of(message, chosen)
        if task == Task():
            task = Task("", tuple(message.words[at].form for at in chosen))
    return Reading(when=when, task=task, category=category, unread=unread)
