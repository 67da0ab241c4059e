"""The questions that a person has open, in whatever job, and which of them some words answer."""

from datetime import timedelta

from msgspec import Struct

from core.effects import AskAgain, Effect
from core.jobs import Files, Heard
from core.questions import Question
from core.readings import Task
from core.turns import Line, Words

STILL_THE_TOPIC = timedelta(minutes=30)
MOST_URGENT = 3
NEAR = timedelta(hours=3)


class Open(Struct, frozen=True):
    case_id: str
    question: Question
    urgent: bool
    """Somebody's safety waits for the answer."""

    def offers(self, choice: str) -> bool:
        return any(each.name == choice for each in self.question.choices)

    def again(self, lead: str) -> AskAgain:
        return AskAgain(self.case_id, self.question.ref, lead)


def asked_of(person: str, files: Files) -> list[Open]:
    return [
        Open(file.id, question, question.awaited and file.case.standing().is_pressing)
        for file in files.tagged(person)
        for question in file.questions
        if question.person == person and question.expires_at > files.now
    ]


def pressing(heard: Heard, files: Files) -> list[Open]:
    """What words written in private most likely answer. A call asks again in its own way."""
    turn, body = heard.turn, heard.turn.body
    is_fresh = isinstance(body, Words) and not (body.edited or body.forwarded)
    if heard.group or turn.line is not Line.CLOSED or not is_fresh:
        return []
    return [
        each
        for each in asked_of(heard.person.id, files)
        if each.question.awaited
        if each.urgent or files.now - each.question.asked_at < STILL_THE_TOPIC
    ]


def duties_spoken_of(heard: Heard, files: Files) -> list[Open]:
    """ "Can't drive today": buttons for backing out of what others expect at the time named."""
    when, me = heard.reading.when, heard.person.id
    if when is None or heard.reading.task == Task() or heard.turn.line is not Line.CLOSED:
        return []
    start, end = when.start - NEAR, (when.end or when.due) + NEAR
    return [
        each
        for each in asked_of(me, files)
        if each.offers("no") and (file := files.get(each.case_id)) and me not in file.case.owners()
        if (due := file.case.standing().due) and start <= due <= end
    ]


def bring_back(asked: list[Open], heard: Heard, lead: str) -> list[Effect]:
    """The one replied to, or else the newest. A lesser question never buries an urgent one."""
    about = heard.turn.about
    asked = [each for each in asked if each.case_id == about] or asked
    in_order = sorted(asked, key=lambda each: (each.question.awaited, each.question.asked_at))
    urgent = [*{each.case_id: each for each in in_order if each.urgent}.values()][-MOST_URGENT:]
    newest = [each for each in in_order[-1:] if not each.urgent]
    return [each.again(lead) for each in (*urgent, *newest)]
