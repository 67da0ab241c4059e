"""A danger, such as gas or sparks, is put to people until one of them says they will see to it."""

from datetime import datetime, timedelta
from typing import ClassVar, Self

from msgspec.structs import replace

from core.cases import Answer, Case, Input, Left, Opened, Standing, State, Tick, Undelivered
from core.effects import Ask, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Role
from core.questions import Choice
from core.reach.ways import reachable
from core.repairs.policy import stewards

ASK_AGAIN = timedelta(minutes=10)
ROUNDS = 4
BUTTONS_LAST = timedelta(days=1)
MOST_VOLUNTEERS = 10
ON_IT = (
    Choice("going", Phrase("repair.choice.seeing_to_it")),
    Choice("no", Phrase("choice.cannot")),
)
SAFE = (Choice("fine", Phrase("repair.choice.safe_now")),)


class Hazard(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "hazard"
    listed: ClassVar[bool] = False
    vital = True

    reporter: str
    words: str
    asked: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()
    """They cannot, could not be reached, or have been asked by a call for help."""
    rounds: int = 0
    wake_at: datetime | None = None
    settled_by: str | None = None

    @property
    def is_alarm(self) -> bool:
        return self.wake_at is not None

    @property
    def hopeful(self) -> tuple[str, ...]:
        return tuple(id for id in self.asked if id not in self.passed)

    def standing(self) -> Standing:
        if self.wake_at is None:
            return Standing(state=State.DONE)
        return Standing(
            state=State.OPEN,
            people=(self.reporter, *self.asked),
            waiting_for=self.hopeful,
            wake_at=self.wake_at,
            urgent=self.rounds <= ROUNDS,
        )

    def terms(self, topic: str) -> object:
        return self.reporter if self.wake_at else None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        if self.settled_by is None:
            return Phrase("case.over")
        key = "safe" if self.settled_by == self.reporter else "in_hand"
        return phrase(f"repair.danger.{key}", name=neighbourhood.name_of(self.settled_by))

    def without(self, person: str) -> Self:
        return replace(self, words="") if person == self.reporter else self


def decide(hazard: Hazard, input: Input, scene: Scene) -> Outcome:
    match input:
        case Opened():
            return _begin(hazard, scene)
        case _ if hazard.wake_at is None:
            pass
        case Answer(person, _, "going" | "fine"):
            return _settle(hazard, person, scene)
        case Answer(person) | Undelivered(person) | Left(person) if person in hazard.hopeful:
            hazard = replace(hazard, passed=(*hazard.passed, person))
            if not hazard.hopeful and hazard.rounds <= ROUNDS:
                return _ask_more_widely(hazard, scene)
        case Tick() if hazard.rounds > ROUNDS:
            return Outcome(replace(hazard, words="", wake_at=None))
        case Tick():
            return _ask_more_widely(hazard, scene)
    return Outcome(hazard)


def _begin(hazard: Hazard, scene: Scene) -> Outcome:
    here = scene.neighbourhood
    people = [id for id in stewards(here) if id != hazard.reporter] or _volunteers(hazard, here)
    record = Record("repair.hazard", {"person": hazard.reporter, "told": people})
    if hazard.passed:  # a call for help has reached these already, and it does the chasing
        others = [id for id in people if id not in hazard.passed]
        return Outcome(replace(hazard, rounds=ROUNDS), record).then(_ask, others, scene)
    if not people:
        alone = Tell(hazard.reporter, Phrase("repair.danger.nobody"), Urgency.ALARM)
        return Outcome(replace(hazard, words=""), record, alone)
    text = phrase("repair.danger.told", names=map(here.name_of, people))
    until = scene.now + BUTTONS_LAST
    told = Ask(hazard.reporter, "safe", text, SAFE, until, Urgency.ALARM, awaited=False)
    return Outcome(hazard, record, told).then(_ask, people, scene)


def _ask_more_widely(hazard: Hazard, scene: Scene) -> Outcome[Hazard]:
    """In the end it goes back to whoever reported it, who is on the spot."""
    everyone = dict.fromkeys((*hazard.asked, *_volunteers(hazard, scene.neighbourhood)))
    people = [id for id in everyone if id not in hazard.passed]
    if people and hazard.rounds < ROUNDS:
        return _ask(hazard, people, scene)
    unanswered = replace(hazard, rounds=ROUNDS + 1, wake_at=scene.now + BUTTONS_LAST)
    news = Tell(hazard.reporter, Phrase("repair.danger.unanswered"), Urgency.ALARM)
    return Outcome(unanswered, news)


def _ask(hazard: Hazard, people: list[str], scene: Scene) -> Outcome[Hazard]:
    here, until = scene.neighbourhood, scene.now + BUTTONS_LAST
    reporter, name = here.people.get(hazard.reporter), here.name_of(hazard.reporter)
    home = reporter.home if reporter else None
    who = phrase("repair.person_at", name=name, home=home) if home else name
    text = phrase("repair.danger.ask", who=who, words=hazard.words)
    asked = tuple(dict.fromkeys((*hazard.asked, *people)))
    return Outcome(
        replace(hazard, asked=asked, rounds=hazard.rounds + 1, wake_at=scene.now + ASK_AGAIN),
        *(Ask(id, "hazard", text, ON_IT, until, Urgency.ALARM) for id in people),
    )


def _settle(hazard: Hazard, by: str, scene: Scene) -> Outcome:
    settled = replace(hazard, words="", wake_at=None, settled_by=by)
    news = settled.status(scene.neighbourhood, by)
    others = (id for id in (hazard.reporter, *hazard.hopeful) if id != by)
    return Outcome(settled, *(Tell(id, news, Urgency.ALARM) for id in others))


def _volunteers(hazard: Hazard, here: Neighbourhood) -> list[str]:
    others = (each.id for each in here.with_role(Role.VOLUNTEER) if each.id != hazard.reporter)
    return reachable(here, others)[:MOST_VOLUNTEERS]
