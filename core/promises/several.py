"""Closing several promises at once takes a button that lists them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core.cases import Answer, Case, Input, Opened, Standing, State
from core.effects import Ask, Effect, Hear, Outcome, Send, Start, Tell
from core.jobs import Files, Heard, Scene
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.promises import following_up
from core.promises.promise import Cancel, SaidDone
from core.questions import Choice
from core.readings import Kind, Reading
from core.turns import Words

COMMANDS = ("alldone", "cancelall")
MOST_LISTED = 20
PATIENCE = timedelta(hours=3)
CHOICES = (Choice("yes", Phrase("several.yes")), Choice("no"))


class Several(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "several_promises"
    listed: ClassVar[bool] = False

    person: str
    titles: dict[str, str]
    """By each promise's id. Let go of once the question is over."""
    cancel: bool
    until: datetime

    def standing(self) -> Standing:
        if not self.titles:
            return Standing(state=State.DONE)
        me = (self.person,)
        return Standing(state=State.OPEN, people=me, waiting_for=me, wake_at=self.until)

    def terms(self, topic: str) -> object:
        return self.titles or None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("pick.over")

    def owners(self) -> tuple[str, ...]:
        return (self.person,)


def route(heard: Heard, files: Files) -> Sequence[Effect] | None:
    cancel, owed = heard.reading.command == "cancelall", following_up.owed_by_speaker(heard, files)
    titles: dict[str, str] = {}
    for id in sorted(owed, key=lambda id: following_up.soonest(owed[id], files)):
        promise = owed[id]
        is_another_turn = promise.repeat is not None and promise.title in titles.values()
        is_meant = cancel or (following_up.counts_yet(promise, files) and not is_another_turn)
        if is_meant and len(titles) < MOST_LISTED:
            titles[id] = promise.title
    me, turn = heard.person.id, heard.turn
    if len(set(titles.values())) > 1:
        return [Start(Several(person=me, titles=titles, cancel=cancel, until=files.now + PATIENCE))]
    if not isinstance(turn.body, Words):
        return None
    just_one = Reading(command="cancel") if cancel else Reading(kind=Kind.DONE)
    return [Hear(replace(turn, body=replace(turn.body, readings=(just_one,)), speaker=me))]


def decide(case: Several, input: Input, scene: Scene) -> Outcome:
    over = replace(case, titles={})
    match input:
        case Opened():
            key = "several.ask_cancel" if case.cancel else "several.ask_done"
            text = phrase(key, titles=list(dict.fromkeys(case.titles.values())))
            return Outcome(case, Ask(case.person, "all", text, CHOICES, case.until))
        case Answer(choice="yes"):
            change = Cancel() if case.cancel else SaidDone(case.person)
            return Outcome(over, *(Send(id, change) for id in case.titles))
        case Answer():
            return Outcome(over, Tell(case.person, Phrase("several.unchanged")))
    return Outcome(over)
