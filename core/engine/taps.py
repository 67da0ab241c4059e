"""The checks between a pressed button and a case."""

from msgspec.structs import replace

from core.cases import Answer, CaseFile
from core.effects import AskAgain, Record
from core.engine import asking, joining
from core.engine.clerk import Clerk
from core.engine.sitting import Sitting
from core.messages import Form, Message, Phrase, Urgency, phrase
from core.questions import Press, read_button
from core.readings import Kind, Reading
from core.turns import Line, Tap, Turn, Words

NOT_YOURS = Phrase("tap.not_yours")
UNKNOWN = Phrase("tap.unknown")
HELP = Words("", readings=(Reading(kind=Kind.ALARM),))


def take(sitting: Sitting, turn: Turn, tap: Tap) -> None:
    speakers, press = sitting.speakers(turn), read_button(tap.data, tap.spoken)
    for docket, presser in speakers or sitting.claimed(turn):
        if press and (file := docket.get(press.case_id)):
            # At a shared phone, the button itself says which of the household it is for.
            owner = _asked_of(file, press)
            person = next((each for _, each in speakers if each.id == owner), presser)
            if (asked := docket.neighbourhood.people.get(owner or "")) and asked.claim_at(
                turn.sender
            ):
                if not file.case.vital:
                    return joining.ask_to_wait(sitting, turn, (docket, asked))
                person = asked
            clerk = Clerk(sitting.rules, docket, turn, person.id)
            if owner == person.id and _is_a_call_for_help(clerk, file, press):
                clerk.again.append(replace(turn, body=HELP, speaker=person.id, about=file.id))
                refusal = None
            elif owner == person.id:
                refusal = _press(clerk, file, press, person.id)
            else:
                refusal = NOT_YOURS if owner else UNKNOWN
            # Words that waited for this answer are now answered on the line that it came by.
            line = turn.line if turn.line.is_open else Line.CLOSED
            clerk.again[:] = [
                replace(again, line=line, sender=turn.sender) for again in clerk.again
            ]
            sitting.collect_from(clerk)
            if refusal:
                sitting.refuse(turn, (docket, person), refusal)
            return
    sitting.refuse(turn, speakers[0] if speakers else None, UNKNOWN if speakers else NOT_YOURS)


def _asked_of(file: CaseFile, press: Press) -> str | None:
    """Whose button this is."""
    refs = {question.ref: question.person for question in file.questions}
    refs.update((spent.ref, spent.person) for spent in file.spent)
    return refs.get(press.ref)


def _is_a_call_for_help(clerk: Clerk, file: CaseFile, press: Press) -> bool:
    """Someone who has fallen presses the nearest "I need help", however old it is."""
    expired = (q for q in file.questions if q.ref == press.ref and q.expires_at <= clerk.docket.now)
    for question in expired:
        file = asking.close(clerk.docket, file, question)
    pressed = [
        each for each in file.spent if (each.ref, each.help_button) == (press.ref, press.index)
    ]
    if pressed:
        spent = tuple(
            replace(each, help_button=None) if each in pressed else each for each in file.spent
        )
        clerk.docket.put(replace(file, spent=spent), file.case.standing())
    return bool(pressed)


def _press(clerk: Clerk, file: CaseFile, press: Press, person: str) -> Phrase | None:
    """Give the case its answer, or say why the press changes nothing."""
    now = clerk.docket.now
    live = [q for q in file.questions if q.person == person and q.expires_at > now]
    question = next((q for q in live if q.ref == press.ref), None)
    if question is None:
        status = file.case.status(clerk.docket.neighbourhood, person)
        if answer := next((spent.answer for spent in file.spent if spent.ref == press.ref), None):
            return phrase("tap.answered", answer=answer, status=status)
        if not live:
            return phrase("tap.stale", status=status)
        clerk.carry_out([AskAgain(file.id, live[-1].ref, "tap.stale_again")])
        return None
    if press.index >= len(question.choices):
        return UNKNOWN

    choice = question.choices[press.index]
    if press.spoken and not choice.sayable:
        clerk.carry_out([AskAgain(file.id, question.ref, "reply.use_buttons")])
        return None
    file = asking.close(clerk.docket, file, question, choice.text)
    clerk.post(
        Message(
            to=person,
            text=phrase("tap.chosen", question=question.text, answer=choice.text),
            form=Form.EDIT,
            urgency=Urgency.REPLY,
            case_id=file.id,
            slot=question.ref,
        )
    )
    facts = {"topic": question.topic, "terms": question.terms, "choice": choice.name}
    if press.spoken:
        facts["how"] = "spoken"
    clerk.docket.put(file, file.case.standing())
    clerk.carry_out([Record("question.answered", facts)], file)
    clerk.decide(
        clerk.docket.memory.files[file.id],
        Answer(person, question.topic, choice.name, choice.value, press.spoken),
    )
    return None
