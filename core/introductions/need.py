"""Someone is looking for a neighbour. The need stands until it is met, dropped or a month old."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from core.cases import Answer, Case, Input, Left, Opened, Standing, State, Tick
from core.effects import Ask, Outcome, Record, Tell
from core.introductions.errands import Find
from core.introductions.wire import Fit, Propose, Received
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.questions import Choice

NEEDS = "introductions:need"
WANTED = "introductions.wanted"
ANSWERED = "introductions.peer_answered"
STANDS_FOR = timedelta(days=30)
OFFER_STANDS_FOR = timedelta(days=2)
LOOK_EVERY = timedelta(days=1)
LONGEST_NEED = 500
MOST_NEEDS = 5
LOOK, STOP = "look", "stop"


class Stage(StrEnum):
    OFFERED = "offered"  # overheard; nothing is done without a yes
    LOOKING = "looking"
    OVER = "over"


class Enquirer(Struct, frozen=True, kw_only=True):
    """Someone at another install, and what our side has answered them."""

    thread: str
    route: tuple[str, ...]
    who: str
    slots: tuple[datetime, ...]
    listing: str | None = None
    line: int = 0
    offered: tuple[datetime, ...] = ()


class Need(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "need"
    listed: ClassVar[bool] = False

    person: str
    words: str
    """What is searched for. Only its owner sees it."""
    told: str
    """What a neighbour may be told of it, which may be nothing."""
    until: datetime
    stage: Stage = Stage.LOOKING
    people_wanted: int = 1
    look_at: datetime | None = None
    reported: bool = False
    """Its owner has heard how the first search went."""
    referred: bool = False
    meeting: str | None = None
    passed_over: tuple[str, ...] = ()
    """People whose agent was not interested."""
    enquirer: Enquirer | None = None
    latest: Fit | Propose | None = None
    latest_route: tuple[str, ...] = ()

    def standing(self) -> Standing:
        if self.stage is Stage.OVER:
            return Standing(state=State.DONE)
        return Standing(
            state=State.OPEN if self.stage is Stage.LOOKING else State.PROPOSED,
            people=self.owners(),
            wake_at=min(self.until, self.look_at or self.until),
            tags=(NEEDS,) if self.stage is Stage.LOOKING else (),
        )

    def terms(self, topic: str) -> object:
        is_open = self.stage is (Stage.OFFERED if topic == LOOK else Stage.LOOKING)
        return self.words if is_open else None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        if self.stage is Stage.LOOKING:
            return phrase("intro.need.status", need=self.words)
        return Phrase("case.over")

    def owners(self) -> tuple[str, ...]:
        return () if self.enquirer else (self.person,)


class LookAgain(Input, frozen=True):
    pass


class Dropped(Input, frozen=True):
    pass


class Shown(Input, frozen=True):
    pass


class Progressed(Input, frozen=True):
    """Matching needs other cases, so it is done outside; this is the need as it left it."""

    need: Need


def decide(need: Need, input: Input, scene: Scene) -> Outcome:
    if need.stage is Stage.OVER:
        return Outcome(need)
    match input:
        case Opened() if need.stage is Stage.OFFERED:
            choices = (Choice("yes", Phrase("intro.choice.look")), Choice("no"))
            text = phrase("intro.need.offer", need=need.words)
            return Outcome(need, Ask(need.person, LOOK, text, choices, need.until, awaited=False))
        case Answer(topic="look", choice="yes") | Opened():
            if need.stage is Stage.OFFERED:
                need = replace(need, stage=Stage.LOOKING, until=scene.now + STANDS_FOR)
            looking = _look(need, scene)
            return Outcome(looking.case, Record(WANTED), *looking.effects)
        case Answer(topic="stop"):
            return Outcome(_over(need), Tell(need.person, Phrase("intro.need.stopped")))
        case Answer() | Dropped() | Left():
            return Outcome(_over(need))
        case Tick() if need.until <= scene.now:
            is_news = need.stage is Stage.LOOKING and not need.enquirer
            ended = Tell(need.person, phrase("intro.need.ended", need=need.words), silent=True)
            return Outcome(_over(need), ended if is_news else None)
        case Tick() | LookAgain():
            return _look(need, scene)
        case Shown():
            text = need.status(scene.neighbourhood, need.person)
            stop = (Choice("stop", Phrase("intro.choice.stop")),)
            return Outcome(need, Ask(need.person, STOP, text, stop, need.until, awaited=False))
        case Progressed(progressed):
            return Outcome(progressed)
        case Received(route, Fit() | Propose() as body):
            return Outcome(replace(need, latest=body, latest_route=route), Record(ANSWERED))
    return Outcome(need)


def _look(need: Need, scene: Scene) -> Outcome:
    find = Find(neighbourhood=scene.neighbourhood.id, needs=(scene.case_id,))
    return Outcome(replace(need, look_at=scene.now + LOOK_EVERY), find)


def _over(need: Need) -> Need:
    return Need(person=need.person, words="", told="", until=need.until, stage=Stage.OVER)
