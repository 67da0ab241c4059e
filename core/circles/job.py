from collections.abc import Sequence

from msgspec.structs import replace

from core.cases import Answer, Input, Left, Tick
from core.circles import commands, members
from core.circles.circle import Circle, Post, address_of, relay
from core.circles.members import InviteToCircle, Knock, Leave, Mute, SetDigest
from core.effects import Effect, Outcome, Send, Tell
from core.jobs import Files, Heard, Job, Scene, cases_tagged
from core.messages import phrase
from core.people import CIRCLE, Person
from core.readings import Kind
from core.turns import Turn, Words


def decide(case: Circle, input: Input, scene: Scene) -> Outcome:
    match input:
        case Post():
            return relay(case, input, scene)
        case InviteToCircle():
            return members.invite(case, input, scene)
        case Knock(person):
            return members.knock(case, person, scene)
        case Answer(topic=person, choice=choice):
            return members.answer(case, person, choice == "yes", scene)
        case Leave(person) | Left(person):
            return members.leave(case, person, scene)
        case Mute():
            return members.mute(case, input)
        case SetDigest(by, digest):
            told = phrase("circle.now_digest" if digest else "circle.now_live", circle=case.name)
            return Outcome(replace(case, digest=digest), Tell(by, told))
        case Tick():
            return members.on_timer(case, scene)
    return Outcome(case)


class Circles(Job):
    cases = {Circle: decide}

    def redirect(self, turn: Turn, person: Person, files: Files) -> Turn | None:
        """Words after a circle's name, or in reply to a relayed message, are said in the circle."""
        words = turn.body
        if not isinstance(words, Words) or words.readings:
            return None
        if not (words.quote or ":" in words.text[:40] or words.text.startswith(("@", "#"))):
            return None
        for id, circle in cases_tagged(files, person.id, Circle).items():
            if person.id in circle.members and (text := _said_to(circle, words)):
                return replace(
                    turn,
                    body=replace(words, text=text, quote=None),
                    group=address_of(files.neighbourhood.id, id),
                    ref=turn.ref and f"{person.id}.{turn.ref}",
                )
        return None

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        group, words = heard.group, heard.turn.body
        if group is None or group.address.channel != CIRCLE or not isinstance(words, Words):
            return ()
        if words.readings or words.text.startswith("/"):
            return ()  # words that are being taken again were relayed the first time
        key = "circle.corrected" if words.edited else "circle.said"
        text = phrase(key, name=heard.person.name, text=words.text)
        return [Send(group.id, Post(text, heard.person.id, alarm=heard.reading.kind is Kind.ALARM))]

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        return commands.obey(heard, files) if heard.reading.command in commands.COMMANDS else None


def _said_to(circle: Circle, words: Words) -> str:
    name, text = circle.name.casefold(), words.text
    for opening in (f"{name}:", f"@{name} ", f"#{name} ", f"@{name}:"):
        if text[: len(opening)].casefold() == opening:
            return text[len(opening) :].strip()
    return text if words.quote and words.quote.text.startswith(f"[{circle.name}]") else ""
