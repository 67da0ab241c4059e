"""A promise's state."""

from datetime import UTC, datetime
from enum import Enum
from typing import ClassVar

from msgspec import Struct

from core import ids
from core.cases import ANNOUNCED, Case, Input, Proof, Standing, State
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.promises.repeats import Repeat
from core.readings import Assumption, Task, When


class Step(Enum):
    """What the promise's timer does next."""

    NOTE = "note"
    ALERT = "alert"
    SNOOZED = "snoozed"  # a nudge at a time that the owner asked for
    ASK = "ask"
    MISS = "miss"
    LAPSE = "lapse"  # a question that nobody answered runs out
    REST = "rest"  # the promise stops being one of its owner's live cases


class Next(Struct, frozen=True, array_like=True):
    step: Step
    at: datetime


def finished_tag(owner: str, task: Task) -> str:
    """Finds someone's finished promises to do this, so that an import does not bring one back."""
    return f"finished:{ids.keyed_id(owner, task.action, *sorted(task.objects))}"


def said_done_tag(owner: str, moment: datetime) -> str:
    return f"said done:{owner}:{moment.astimezone(UTC).date()}"


class Promise(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "promise"
    shared_events = (
        "promise.proposed",
        "promise.tracked",
        "promise.amended",
        "promise.done",
        "promise.reopened",
        "promise.cancelled",
    )

    owner: str
    title: str
    task: Task
    state: State
    touched_at: datetime
    next: Next | None = None
    due: datetime | None = None
    assumed: Assumption | None = None
    trigger: str | None = None
    trigger_place: str | None = None
    repeat: Repeat | None = None
    successor: str | None = None
    reminder: bool = False
    asked_by: str | None = None
    made_to: str | None = None
    """Who can witness it."""
    shared: bool = False
    """`made_to` knows of it: they asked for it, or it was said in their group."""
    requested_by: str | None = None
    """Someone who asked for it and has left. The title is still their words."""
    taken_on: bool = False
    """It answers what `made_to` asked of a whole group."""
    announced: bool = False
    """It was made in a group that the secretary has opened to everyone."""
    origin: str | None = None
    """The message it was made in, so that an edit of that message finds it."""
    on_it: bool = False
    wants_time: bool = False
    earlier: When | None = None
    """The time it had before it was said again, in case both were meant."""
    proof: Proof | None = None
    unreached: bool = False
    """Whoever asked has heard that the request did not get through."""
    asking_witness: bool = False
    round: int = 0
    """Rises when it is moved or reopened, so that old buttons never come back to life."""

    @property
    def is_owed(self) -> bool:
        return self.state in (State.OPEN, State.MISSED)

    @property
    def asker(self) -> str | None:
        """Whose words the title is, if not the owner's."""
        return self.requested_by or self.asked_by or (self.made_to if self.taken_on else None)

    @property
    def can_be_undone(self) -> bool:
        return self.state is State.DONE and self.proof is Proof.SAID

    def is_quoted(self) -> bool:
        """Not while it may still turn out to have been small talk."""
        return self.state is not State.PROPOSED or self.asked_by is not None

    def standing(self) -> Standing:
        other = self.made_to if self.shared else None
        waiting_for: tuple[str, ...] = ()
        if self.state in (State.PROPOSED, State.OPEN):
            waiting_for = (self.owner,)
        elif self.asking_witness and other:
            waiting_for = (other,)
        tags = self._tags_while_live() if self.next else self._tags_at_rest()
        return Standing(
            state=self.state,
            title=self.title,
            people=(self.owner, other) if other else (self.owner,),
            waiting_for=waiting_for,
            doers=(self.owner,) if self.is_owed else (),
            due=self.due,
            proof=self.proof,
            wake_at=self.next.at if self.next else None,
            tags=(*tags, said_done_tag(self.owner, self.touched_at))
            if self.can_be_undone
            else tags,
        )

    def _tags_while_live(self) -> tuple[str, ...]:
        return (ANNOUNCED,) if self.announced and self.state is State.OPEN else ()

    def _tags_at_rest(self) -> tuple[str, ...]:
        by_task = finished_tag(self.owner, self.task)
        return (by_task, self.origin) if self.origin else (by_task,)

    def terms(self, topic: str) -> object:
        match topic:
            case "track":
                applies = self.state is State.PROPOSED
            case "witness" | "said_done":
                applies = self.can_be_undone
            case "sensed":
                applies = self.proof is Proof.SENSED
            case "confirm":
                return self.title if self.is_owed or self.proof is Proof.SAID else None
            case _:
                applies = self.is_owed
        return (self.title, self.round) if applies else None

    def owners(self) -> tuple[str, ...]:
        return (self.owner, self.asker) if self.asker else (self.owner,)

    def called(self, neighbourhood: Neighbourhood, reader: str | None = None) -> str | Phrase:
        """The title, for the owner by default. A request's "me" is the asker, so it is quoted."""
        if self.made_to is None or not (self.asked_by or self.taken_on):
            return self.title
        if reader == self.made_to:
            return phrase("promise.title_quoted", title=self.title)
        name = neighbourhood.name_of(self.made_to)
        return phrase("promise.title_for", title=self.title, name=name)

    def timing(self, called: str | Phrase = "") -> Phrase:
        """The task with its time, as every message names it."""
        title = called or self.title
        if self.due and self.repeat and not self.successor:
            every = self.repeat.describe()
            return phrase("promise.task_repeats", title=title, due=self.due, every=every)
        if self.due:
            return phrase("promise.task_due", title=title, due=self.due)
        if self.trigger:
            return phrase("promise.task_trigger", title=title, trigger=self.trigger)
        return phrase("as_is", text=title)

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        state = "witnessed" if self.proof is Proof.WITNESSED else self.state.value
        title = self.called(neighbourhood, reader)
        if reader == self.owner:
            return phrase(f"promise.status.{state}", task=self.timing(title), title=title)
        name = neighbourhood.name_of(self.owner)
        if self.is_owed:  # a miss is the owner's own business
            return phrase("promise.status.owed", name=name, task=self.timing(title))
        status = phrase(f"promise.status.{state}", task=self.timing(title), title=title)
        return phrase("promise.status.theirs", name=name, status=status)


class Reschedule(Input, frozen=True):
    when: When
    said_again: bool = False


class Reword(Input, frozen=True):
    """The message that made the promise was edited."""

    edited: Promise | None


class Restated(Input, frozen=True):
    """Said again with no new time, or mentioned in a way that needs its buttons."""


class SaidDone(Input, frozen=True):
    by: str


class WantsToUndo(Input, frozen=True):
    pass


class Sensed(Input, frozen=True):
    """A device has shown it done. Whoever sends this has checked the device and the time."""

    how: Phrase
    facts: dict[str, object]


class Cancel(Input, frozen=True):
    quietly: bool = False


class Withdraw(Input, frozen=True):
    """Whoever asked for it no longer wants it."""


class Snooze(Input, frozen=True):
    until: When | None = None


class HeldUp(Input, frozen=True):
    """The owner says that they cannot do it, or have not yet."""


class OnIt(Input, frozen=True):
    pass


class Triggered(Input, frozen=True):
    pass
