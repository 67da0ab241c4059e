"""A few words in a familiar voice, so that the morning call does not sound like a scam."""

from datetime import timedelta
from typing import ClassVar

from msgspec.structs import replace

from core import ids
from core.cases import Answer, Case, Input, Standing, State, Undelivered
from core.checkins import carers
from core.effects import Ask, Effect, Errand, Outcome, Record, Send, Start, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice
from core.reach.ways import can_ring

RECORD = "record"
"""The choice whose key makes a call listen, and keep what it hears."""
PLAYED_BEFORE = ("checkin.first_try", "checkin.another_try", "checkin.visit.code")
PATIENCE = timedelta(minutes=15)


def greeting_id(elder: str) -> str:
    return ids.keyed_id("greeting", elder)


class Greeting(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "greeting"
    listed: ClassVar[bool] = False

    elder: str
    sound: bytes = b""
    """An MP3."""
    voice: str | None = None
    recording: str | None = None
    """Who is being rung to make a new one."""

    def standing(self) -> Standing:
        return Standing(state=State.OPEN, tags=(greeting_id(self.elder),) if self.sound else ())

    def terms(self, topic: str) -> object:
        return self.recording

    def owners(self) -> tuple[str, ...]:
        return (self.elder, *filter(None, (self.voice, self.recording)))


class WantsToRecord(Input, frozen=True):
    by: str


class Recorded(Input, frozen=True):
    """The phone company has it."""

    ref: str


class Fetched(Input, frozen=True):
    by: str
    sound: bytes
    """Empty if it could not be had."""


class Discard(Input, frozen=True):
    by: str


class FetchGreeting(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "fetch_greeting"

    neighbourhood: str
    case_id: str
    by: str
    ref: str


def to_the_greeting(elder: str, input: Input) -> list[Effect]:
    return [Start(Greeting(elder=elder), greeting_id(elder)), Send(greeting_id(elder), input)]


def decide(greeting: Greeting, input: Input, scene: Scene) -> Outcome[Greeting]:
    here = scene.neighbourhood

    def tell(person: str, key: str) -> Tell:
        text = phrase(f"checkin.greeting.{key}", elder=here.name_of(greeting.elder))
        return Tell(person, text, Urgency.CHOSEN)

    match input:
        case WantsToRecord(by) if via := carers.by_call(here, by):
            text = phrase("checkin.greeting.record", elder=here.name_of(greeting.elder))
            choices = (Choice(RECORD), Choice("no", Phrase("choice.no_thanks")))
            call = Ask(by, "greeting", text, choices, scene.now + PATIENCE, Urgency.CHOSEN, via=via)
            return Outcome(replace(greeting, recording=by), call)
        case WantsToRecord(by) if not can_ring(here):
            return Outcome(greeting, Tell(by, Phrase("reach.gap.calls")))
        case WantsToRecord(by):
            return Outcome(greeting, tell(by, "needs_a_phone"))
        case Recorded(ref):
            by, id = greeting.recording or "", scene.case_id
            return Outcome(
                greeting, FetchGreeting(neighbourhood=here.id, case_id=id, by=by, ref=ref)
            )
        case Fetched(by, sound) if sound and by == greeting.recording:
            kept = replace(greeting, sound=sound, voice=by, recording=None)
            return Outcome(kept, Record("checkin.greeting_recorded"), tell(by, "kept"))
        # A key on a call starts the recording, so as an answer it can only come from a screen.
        case Fetched(by) | Undelivered(by) | Answer(by, _, "record") if by == greeting.recording:
            return Outcome(replace(greeting, recording=None), tell(by, "failed"))
        case Answer():
            return Outcome(replace(greeting, recording=None))
        case Discard(by):
            return Outcome(Greeting(elder=greeting.elder), tell(by, "removed"))
    return Outcome(greeting)
