"""Reads a message in every language at once: a call for help, else the rules, else a guess."""

from unicodedata import normalize

from msgspec.structs import replace

from core.readings import Circumstances, Kind, Reading, Reply, Task
from intents.by_rule import by_rule
from intents.kinds import replies
from intents.kinds.alarms import alarm, is_uneasy
from intents.kinds.commands import slash_command
from intents.kinds.echoes import is_only_a_time
from intents.kinds.guesses import guess
from intents.kinds.leanings import leaning
from intents.kinds.reports import Topics, category_of, report, topics
from intents.kinds.tasks import task_of
from intents.words.clause import Clause, without_emphasis
from intents.words.roles import DID, I_WILL, NEGATION, PAST

_SMALL_TALK = Reading()
_ALARM, _REMINDER = Kind.ALARM, Kind.REMINDER  # an enum is slow to look up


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
    if readings := by_rule(message, topics(message)):
        return (_SMALL_TALK,) if alarm(message) else tuple(readings)
    return (_plain_reply(message) or _SMALL_TALK,)


def _in_words(message: Clause, circumstances: Circumstances) -> tuple[Reading, ...]:
    scores = topics(message)
    readings = _as_a_call(message, scores) or by_rule(message, scores)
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
    guessed = guess(message, talk, scores) if circumstances.may_guess else None
    return (guessed or leaning(message, talk),)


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
