"""Forwarded words, held until their author is known and has agreed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core.cases import Answer, Case, Input, Left, Opened, Standing, State, Tick, Undelivered
from core.effects import Ask, Effect, Hear, Outcome, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Person
from core.questions import Choice
from core.reach.ways import can_be_reached
from core.turns import Turn, Words

PATIENCE = timedelta(hours=24)
LONGEST_QUOTE = 300
MOST_NAMES = 8
"""With more people than this to choose from, the name is typed."""

DROP = Choice("no", Phrase("choice.forward_drop"))


class Forward(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "forward"
    listed: ClassVar[bool] = False

    forwarder: str
    turn: Turn | None
    """Let go of once the question is over, so that the words are not kept."""
    until: datetime
    author: str | None = None

    @property
    def quote(self) -> str:
        words = self.turn and self.turn.body
        text = words.text if isinstance(words, Words) else ""
        return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"

    def standing(self) -> Standing:
        if self.turn is None:
            return Standing(state=State.DONE)
        people = (self.forwarder, self.author) if self.author else (self.forwarder,)
        return Standing(
            state=State.PROPOSED, people=people, waiting_for=people[-1:], wake_at=self.until
        )

    def owners(self) -> tuple[str, ...]:
        return (self.forwarder, self.author) if self.author else (self.forwarder,)

    def terms(self, topic: str) -> object:
        asking = "yours" if self.author else "who"
        return (self.quote, self.author) if self.turn and topic == asking else None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("forward.waiting" if self.turn else "forward.over")


class Named(Input, frozen=True):
    """The forwarder gave a name, and these people answer to it."""

    people: tuple[str, ...]


def decide(forward: Forward, input: Input, scene: Scene) -> Outcome:
    people = scene.neighbourhood.people
    match input:
        case _ if forward.turn is None:
            return Outcome(forward)
        case Opened():
            others = [person for person in people.values() if person.id != forward.forwarder]
            return _ask_who(forward, others if len(others) <= MOST_NAMES else (), scene)
        case Named((author,)) | Answer(choice="pick", value=author) if author in people:
            return _ask_author(forward, author, scene)
        case Named(namesakes):
            return _ask_who(forward, [people[id] for id in namesakes[:MOST_NAMES]], scene)
        case Answer(person, "who", "mine"):
            return _close(forward, _as_said_by(person, forward.turn))
        case Answer(person, "yours", "yes"):
            agreed = _news(forward, "agreed", scene)
            return _close(forward, agreed, _as_said_by(person, forward.turn))
        case Answer(person, "yours"):
            dropped = Tell(person, Phrase("forward.dropped"))
            return _close(forward, dropped, _news(forward, "declined", scene))
        case Answer(person):
            return _close(forward, Tell(person, Phrase("forward.dropped")))
        case Left(person) if person == forward.forwarder:
            return _close(forward)
        case Tick() | Left() | Undelivered(topic="yours"):
            return _close(forward, _news(forward, "unanswered", scene) if forward.author else None)
    return Outcome(forward)


def _ask_who(forward: Forward, candidates: Sequence[Person], scene: Scene) -> Outcome:
    names = [Choice("pick", _label(person), person.id) for person in candidates]
    text = phrase("forward.who" if names else "forward.who_by_name", words=forward.quote)
    choices = (*names, Choice("mine", Phrase("choice.forward_mine")), DROP)
    forward = replace(forward, until=scene.now + PATIENCE)
    return Outcome(forward, Ask(forward.forwarder, "who", text, choices, forward.until))


def _ask_author(forward: Forward, author: str, scene: Scene) -> Outcome:
    if author == forward.forwarder:  # even one's own name is only words
        return _ask_who(forward, (), scene)
    forward = replace(forward, author=author, until=scene.now + PATIENCE)
    if not can_be_reached(scene.neighbourhood, author):
        cannot = phrase("reach.cannot", names=[scene.neighbourhood.name_of(author)])
        return _close(forward, Tell(forward.forwarder, cannot))
    forwarder = scene.neighbourhood.name_of(forward.forwarder)
    text = phrase("forward.yours", name=forwarder, words=forward.quote)
    choices = (Choice("yes", Phrase("choice.track")), DROP)
    return Outcome(
        forward, _news(forward, "asked", scene), Ask(author, "yours", text, choices, forward.until)
    )


def _as_said_by(author: str, turn: Turn) -> Hear:
    assert isinstance(turn.body, Words)
    words = Words(turn.body.text)
    return Hear(replace(turn, body=words, speaker=author, group=None, ref=None, about=None))


def _label(person: Person) -> Phrase:
    return phrase("as_is", text=f"{person.name}, {person.home}" if person.home else person.name)


def _news(forward: Forward, what: str, scene: Scene) -> Tell:
    name = scene.neighbourhood.name_of(forward.author)
    return Tell(forward.forwarder, phrase(f"forward.{what}", name=name, words=forward.quote))


def _close(forward: Forward, *effects: Effect | None) -> Outcome:
    return Outcome(replace(forward, turn=None), *effects)
