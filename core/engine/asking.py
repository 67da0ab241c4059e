"""Keeps the questions in a case's file: poses, repeats and closes them."""

from msgspec.structs import replace

from core import ids
from core.cases import CaseFile, terms_digest
from core.effects import Ask, AskAgain
from core.engine.docket import Docket
from core.engine.rulebook import BrokenRule
from core.messages import Message, Phrase, Urgency, phrase
from core.questions import Question, Spent

SPENT_QUESTIONS_KEPT = 100


def close(
    docket: Docket, file: CaseFile, question: Question, answer: Phrase | None = None
) -> CaseFile:
    docket.withdraw(file.id, question.ref)
    unused = (n for n, c in enumerate(question.choices) if c.calls_for_help and c.text != answer)
    spent = (*file.spent, Spent(question.ref, question.person, answer, next(unused, None)))
    return replace(
        file,
        questions=tuple(other for other in file.questions if other.ref != question.ref),
        spent=spent[-SPENT_QUESTIONS_KEPT:],
    )


def close_stale(docket: Docket, file: CaseFile) -> CaseFile:
    """Those that have expired, and those whose terms have changed."""
    for question in file.questions:
        expired = question.expires_at <= docket.now
        if expired or question.terms != terms_digest(file.case, question.topic):
            file = close(docket, file, question)
    return file


def pose(docket: Docket, file: CaseFile, ask: Ask) -> tuple[CaseFile, Message]:
    terms = terms_digest(file.case, ask.topic)
    if terms is None:
        raise BrokenRule(f"a {file.case.kind} asked about {ask.topic!r}, which has no terms")
    ref = ids.new_secret()[:16]
    for earlier in file.questions:
        if earlier.person == ask.person and earlier.topic == ask.topic:
            if earlier.choices == ask.choices:
                ref = earlier.ref
                docket.withdraw(file.id, ref)
            else:
                file = close(docket, file, earlier)
    question = Question(
        ref=ref,
        person=ask.person,
        topic=ask.topic,
        terms=terms,
        text=ask.text,
        choices=ask.choices,
        asked_at=docket.next_instant(),
        expires_at=ask.until,
        awaited=ask.awaited,
    )
    others = (other for other in file.questions if other.ref != ref)
    message = replace(
        _copy_of(question, file.id),
        urgency=ask.urgency,
        silent=ask.silent,
        via=ask.via,
        until=ask.send_by or ask.until,
    )
    return replace(file, questions=(*others, question)), message


def repeat(docket: Docket, again: AskAgain) -> Message | None:
    file = docket.get(again.case_id)
    question = next((q for q in (file.questions if file else ()) if q.ref == again.ref), None)
    if file is None or question is None:
        return None
    person = docket.neighbourhood.people.get(question.person)
    first_channel = [route.channel for route in person.routes()[:1]] if person else []
    if again.only_on is not None and first_channel != [again.only_on]:
        return None
    text = phrase(again.lead, question=question.text)
    urgency = Urgency.CHOSEN if file.case.standing().is_pressing else Urgency.ROUTINE
    return replace(_copy_of(question, file.id), text=text, urgency=urgency)


def _copy_of(question: Question, case_id: str) -> Message:
    return Message(
        to=question.person,
        text=question.text,
        buttons=question.buttons(case_id),
        until=question.expires_at,
        case_id=case_id,
        slot=question.ref,
        topic=question.topic,
        awaited=question.awaited,
    )
