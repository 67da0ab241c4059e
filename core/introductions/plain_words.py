"""What people write about an introduction when they use no command."""

from core.conversation.open_questions import Open, asked_of, pressing
from core.effects import Effect, Send, Tell
from core.introductions import changes
from core.introductions.cards import Editor
from core.introductions.meeting import MEET, REVIEW, Meeting
from core.introductions.need import Need, Stage
from core.jobs import Files, Heard
from core.messages import phrase
from core.readings import Kind, Task

MULLING = ("check", "ask", "think", "confirm", "see", "tell")


def route(heard: Heard, text: str, files: Files, editor: Editor) -> list[Effect] | None:
    reading, me = heard.reading, heard.person.id
    if reading.command in ("list", "update"):
        return _searches(heard, files)
    meetings = {id: m for id, m in heard.cases(files, Meeting).items() if me not in m.no}
    if not meetings:
        return None
    asked = {each.question.topic: each for each in asked_of(me, files) if each.case_id in meetings}
    match reading.kind:
        case Kind.DONE if REVIEW in asked and editor.names_a_meeting(text):
            return [asked[REVIEW].again("reply.use_buttons")]
        case Kind.PROMISE if MEET in asked and not reading.when and reading.task.action in MULLING:
            is_fresh = files.now - asked[MEET].question.asked_at < changes.ANOTHER_DAY
            if is_fresh and editor.is_an_answer(text):
                return [asked[MEET].again("intro.no_hurry")]
        case Kind.NONE if MEET in asked and _is_a_bare_time(heard, asked[MEET], files):
            id = asked[MEET].case_id
            return [Send(id, changes.second_thoughts(meetings[id], me, reading.when, files))]
        case Kind.NONE | Kind.REPLY | Kind.REQUEST if _wants_a_change(heard, text, editor):
            ahead = {id: meeting for id, meeting in meetings.items() if meeting.is_ahead}
            meant = [id for id in ahead if id == heard.turn.about]
            if not (meant or _has_other_business(me, files)):
                meant = list(changes.named_in(text, me, ahead, files) or ahead)
            elif not meant and editor.names_a_meeting(text):
                meant = list(changes.named_in(text, me, ahead, files))
            offers = (changes.second_thoughts(ahead[id], me, reading.when, files) for id in meant)
            return [Send(id, offer) for id, offer in zip(meant, offers, strict=True)] or None
    return None


def _is_a_bare_time(heard: Heard, question: Open, files: Files) -> bool:
    """ "Saturday morning", just after "Would you like to meet?" and nothing else."""
    reading = heard.reading
    is_bare = reading.when and not reading.command and reading.task == Task()
    others = _has_other_business(heard.person.id, files)
    return bool(is_bare) and not others and question in pressing(heard, files)


def _wants_a_change(heard: Heard, text: str, editor: Editor) -> bool:
    reading = heard.reading
    if reading.command or (reading.kind is Kind.REQUEST and reading.person):
        return reading.command in ("cancel", "move")
    return editor.asks_for_a_change(text)


def _has_other_business(person: str, files: Files) -> bool:
    return any(f.case.listed and not isinstance(f.case, Meeting) for f in files.tagged(person))


def _searches(heard: Heard, files: Files) -> list[Effect] | None:
    """Someone with only a search under way is not told that nothing is open."""
    me = heard.person.id
    needs = [each for each in heard.cases(files, Need).values() if each.stage is Stage.LOOKING]
    if not needs or heard.reading.title or _has_other_business(me, files):
        return None
    cases = (*heard.cases(files, Meeting).values(), *needs)
    return [Tell(me, phrase("list.all", cases=[c.status(files.neighbourhood, me) for c in cases]))]
