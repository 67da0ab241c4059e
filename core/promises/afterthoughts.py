"""Words that look like a new promise, or like nothing, but follow from what was just said."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.cases import State
from core.conversation.open_questions import STILL_THE_TOPIC, Open, asked_of, bring_back, pressing
from core.effects import Effect, Hear, Send
from core.jobs import Files, Heard
from core.promises import following_up
from core.promises.promise import Promise, Reschedule
from core.readings import SURE, Kind, Reading
from core.turns import Words

MULLING = ("check", "ask", "think", "confirm", "discuss", "tell", "let", "see", "talk")
MULLED_WITH = frozenset(
    {*MULLING, "know", "calendar", "diary", "schedule", "wife", "husband", "family", "home"}
    | {"son", "daughter", "mother", "father", "mom", "dad", "parent", "boss", "first"}
)


def route(heard: Heard, files: Files) -> Sequence[Effect] | None:
    reading = heard.reading
    if reading.kind is Kind.PROMISE:
        return _same_verb_new_time(heard, files) or _will_think_it_over(heard, files)
    if reading.kind in (Kind.NONE, Kind.REPLY) and not (reading.command or heard.group):
        return _the_time_asked_for(heard, files) or _another_time_for_a_request(heard, files)
    return None


def _another_time_for_a_request(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """ "Can't tomorrow, Thursday?" is told how to offer that."""
    reading = heard.reading
    if reading.when is None or reading.kind is not Kind.NONE or reading.task.action:
        return None
    promises = heard.cases(files, Promise)
    asked = [
        each
        for each in pressing(heard, files)
        if (request := promises.get(each.case_id)) and request.state is State.PROPOSED
        if request.asked_by and reading.when.due != request.due
    ]
    return bring_back(asked, heard, "promise.offer_a_time") or None


def _same_verb_new_time(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """ "No, I'll pay on Friday", just after "I'll pay the bill tomorrow"."""
    task, when = heard.reading.task, heard.reading.when
    if when is None or task.objects or not task.action or heard.reading.confidence < SURE:
        return None
    owed = following_up.owed_by_speaker(heard, files)
    recent = following_up.just_mentioned(owed, files)
    same = [id for id in recent if owed[id].task.action == task.action and owed[id].task.objects]
    return [Send(same[0], Reschedule(when, said_again=True))] if len(same) == 1 else None


def _will_think_it_over(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """ "I'll check with Priya", said to a question, is neither a yes nor a task."""
    reading = heard.reading
    named = _ends_in_a_name(reading) and reading.task.action not in ("tell", "see", "talk")
    is_only_with_someone = MULLED_WITH.issuperset(reading.task.objects) or named
    if reading.task.action not in MULLING or not is_only_with_someone:
        return None
    if reading.when and reading.task.objects:  # "I'll see my son on Friday" is a plan of its own
        return None
    asked = [each for each in pressing(heard, files) if not each.urgent and each.offers("yes")]
    if heard.group:
        asked = _requests_just_made(heard, files)
        if not asked and _is_only_musing(reading):
            return []
    return bring_back(asked, heard, "reply.no_hurry") or None


def _is_only_musing(reading: Reading) -> bool:
    """A bare "let me check" leaves nothing to remind anyone of."""
    names_something = reading.task.objects or reading.when or reading.person or reading.trigger
    return not names_something and len(reading.title.split()) == 1


def _requests_just_made(heard: Heard, files: Files) -> list[Open]:
    promises = heard.cases(files, Promise)
    return [
        each
        for each in asked_of(heard.person.id, files)
        if (request := promises.get(each.case_id)) and request.state is State.PROPOSED
        if request.asked_by and files.now - each.question.asked_at < STILL_THE_TOPIC
    ]


def _ends_in_a_name(reading: Reading) -> bool:
    """Priya need not be on the roster."""
    return len(reading.task.objects) == 1 and reading.title.split()[-1].istitle()


def _the_time_asked_for(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """After "When would you like to do this?", "6" and "no, 6:30" are times."""
    body, when = heard.turn.body, heard.reading.when
    id = following_up.wanting_a_time(heard, files, following_up.JUST_MENTIONED)
    if id is None or not isinstance(body, Words):
        return None
    if when:
        return [Send(id, Reschedule(when))]
    hour = body.text.strip()
    if hour.isdecimal() and len(hour) <= 2:
        return [Hear(replace(heard.turn, body=Words(f"{hour}:00"), speaker=heard.person.id))]
    return None
