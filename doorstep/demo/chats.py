"""What each phone's screen holds, as words are said and messages arrive."""

from collections.abc import Iterable
from datetime import datetime

from bots.web.demo.screen import Bubble, Chat, Key
from core.neighbourhoods import Neighbourhood
from core.people import Person
from doorstep.rehearsal.phones import Shown
from doorstep.rehearsal.script import Step, ref_of


class Chats:
    def __init__(self, neighbourhood: Neighbourhood) -> None:
        self._zone = neighbourhood.zone
        self._group = Chat(name="Neighbours", is_group=True)
        self._chats = dict.fromkeys(neighbourhood.groups, self._group) | {
            person.id: Chat(name=person.name, home=person.home, channel=person.channel or "web")
            for person in neighbourhood.people.values()
        }
        self._bubbles: dict[str | None, Bubble] = {}
        self.choices: dict[str | None, str] = {}
        """What each button that was shown means, by its data."""

    def all(self) -> list[Chat]:
        return list(self._chats.values())

    def mark_read(self) -> None:
        for bubble in self._bubbles.values():
            bubble.fresh = False

    def said(self, person: Person, step: Step, at: datetime) -> None:
        ref, text = ref_of(step.id), step.say or ""
        if earlier := self._bubbles.get(ref):
            earlier.rewrite(text)
            return
        quoted = self._bubbles.get(ref_of(step.reply_to))
        self._bubbles[ref] = bubble = Bubble(
            text=text,
            at=at.astimezone(self._zone),
            author=person.name,
            quote=quoted.text if quoted else None,
            forwarded=step.forwarded,
        )
        (self._group if step.where == "group" else self._chats[person.id]).bubbles.append(bubble)

    def receive(self, messages: Iterable[Shown]) -> None:
        for shown in messages:
            keys = tuple(Key(button.label, button.data) for button in shown.buttons)
            self.choices.update((button.data, button.choice) for button in shown.buttons)
            earlier = self._bubbles.get(shown.ref)
            if earlier and shown.reaction:
                earlier.reaction = shown.text
            elif earlier:
                earlier.rewrite(shown.text, keys)
            elif chat := self._chats.get(shown.to or ""):
                self._bubbles[shown.ref] = bubble = Bubble(
                    text=shown.text,
                    at=shown.at.astimezone(self._zone),
                    keys=keys,
                    silent=shown.silent and shown.channel != "call",
                    is_call=shown.channel == "call",
                )
                chat.bubbles.append(bubble)
