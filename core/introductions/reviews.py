"""Afterwards, each is asked how it went. The answer goes only into their own notes."""

from msgspec.structs import replace

from core.cases import Answer, Input, Tick
from core.effects import Ask, Outcome, Send, Tell
from core.introductions.meeting import REVIEW, REVIEW_FOR, Meeting, Stage
from core.introductions.profile import Memory, Remembered, Verdict, profile_id
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.questions import Choice

_CHOICES = (
    Choice("yes", Phrase("intro.choice.well"), Verdict.WELL.value),
    Choice("no", Phrase("intro.choice.not_met"), Verdict.NOT_MET.value),
    Choice("not_again", Phrase("intro.choice.not_again"), Verdict.NOT_AGAIN.value),
)


def begin(meeting: Meeting, scene: Scene) -> Outcome:
    until, here = scene.now + REVIEW_FOR, scene.neighbourhood
    questions = [
        Ask(id, REVIEW, phrase("intro.review", names=meeting.others(id, here)), _CHOICES, until)
        for id in meeting.neighbours
    ]
    return Outcome(replace(meeting, stage=Stage.REVIEWING, wait_until=until), *questions)


def decide(meeting: Meeting, input: Input, scene: Scene) -> Outcome:
    if meeting.stage is Stage.REVIEWING and isinstance(input, Tick):
        return Outcome(replace(meeting, stage=Stage.OVER))
    if not isinstance(input, Answer):
        return Outcome(meeting)
    me, verdict = input.person, Verdict(input.value)
    verdicts = {**meeting.verdicts, me: verdict}
    stage = Stage.OVER if len(verdicts) == len(meeting.neighbours) else Stage.REVIEWING
    my_line = next((party.line for party in meeting.parties[1:] if party.id == me), "")
    memories = [
        Memory(
            person=party.id,
            name=meeting.name_of(party.id, scene.neighbourhood),
            at=meeting.at,
            verdict=verdict,
            their_line=party.line,
            my_line=my_line,
        )
        for party in meeting.parties
        if party.id != me
    ]
    return Outcome(
        replace(meeting, verdicts=verdicts, stage=stage),
        *(Send(profile_id(me), Remembered(memory)) for memory in memories),
        Tell(me, Phrase("intro.not_again")) if verdict is Verdict.NOT_AGAIN else None,
    )
