"""The TV stays off until a promise is kept. Whoever asked can end it, and the record says how."""

from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core.cases import Answer, Case, Input, Left, Opened, Standing, State, Tick
from core.effects import Ask, Errand, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.questions import Choice

LOCKS = "tv-locks"
PATIENCE = timedelta(hours=1)
LONGEST = timedelta(hours=24)
LOOK_EVERY = timedelta(minutes=1)
_AGREE = (Choice("yes", Phrase("choice.lock_yes")), Choice("no"))
_OVERRIDE = (Choice("override", Phrase("choice.lock_override")),)


class Lock(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "tv_lock"
    listed: ClassVar[bool] = False

    owner: str
    promise: str
    title: str
    tv: str
    """The sensor's case."""
    until: datetime
    state: State = State.PROPOSED
    look_at: datetime | None = None
    warned: bool = False

    def standing(self) -> Standing:
        if self.state not in (State.PROPOSED, State.OPEN):
            return Standing(state=self.state)
        wake_at = min(self.look_at or self.until, self.until)
        return Standing(state=self.state, people=(self.owner,), wake_at=wake_at, tags=(LOCKS,))

    def terms(self, topic: str) -> object:
        applies = self.state is (State.PROPOSED if topic == "lock" else State.OPEN)
        return (self.promise, self.tv) if applies else None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return phrase("lock.on" if self.state is State.OPEN else "lock.off", title=self.title)

    def owners(self) -> tuple[str, ...]:
        return (self.owner,)


class SwitchOff(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "switch_tv_off"

    neighbourhood: str
    lock: str
    tv: str


class Release(Input, frozen=True):
    why: str
    """`overridden`, or what became of the promise: `done`, `cancelled` or `missed`."""
    proof: str | None = None


class Unreachable(Input, frozen=True):
    pass


def decide(lock: Lock, input: Input, scene: Scene) -> Outcome:
    if lock.state is State.PROPOSED:
        return _while_proposed(lock, input, scene)
    if lock.state is not State.OPEN:
        return Outcome(lock)
    match input:
        case Answer():
            return _release(lock, Release("overridden"))
        case Release():
            return _release(lock, input)
        case Left() | Tick() if scene.now >= lock.until or isinstance(input, Left):
            return _release(lock, Release("ran_out"))
        case Tick():
            return _look(lock, scene)
        case Unreachable() if not lock.warned:
            told = Tell(lock.owner, Phrase("lock.unreachable"))
            return Outcome(replace(lock, warned=True), Record("lock.not_enforced"), told)
    return Outcome(lock)


def _while_proposed(lock: Lock, input: Input, scene: Scene) -> Outcome:
    match input:
        case Opened():
            text = phrase("lock.ask", title=lock.title)
            return Outcome(lock, Ask(lock.owner, "lock", text, _AGREE, lock.until))
        case Answer(choice="yes"):
            until, text = scene.now + LONGEST, phrase("lock.on", title=lock.title)
            locked = _look(replace(lock, state=State.OPEN, until=until), scene)
            return Outcome(
                locked.case,
                Record("lock.set", {"promise": lock.promise}),
                Ask(lock.owner, "override", text, _OVERRIDE, until, awaited=False),
                *locked.effects,
            )
        case Unreachable():
            return Outcome(lock)
    return Outcome(replace(lock, state=State.CANCELLED))


def _look(lock: Lock, scene: Scene) -> Outcome:
    errand = SwitchOff(neighbourhood=scene.neighbourhood.id, lock=scene.case_id, tv=lock.tv)
    return Outcome(replace(lock, look_at=scene.now + LOOK_EVERY), errand)


def _release(lock: Lock, release: Release) -> Outcome:
    kept = release.why == "done"
    facts = {"promise": lock.promise, "why": release.why, "proof": release.proof}
    key = "lock.overridden" if release.why == "overridden" else "lock.off"
    return Outcome(
        replace(lock, state=State.DONE if kept else State.CANCELLED),
        Record("lock.released", facts),
        Tell(lock.owner, phrase(key, title=lock.title)),
    )
