"""Repetitions add up over several goes, until the promise is kept."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Standing, State
from core.effects import Effect, Favour, Outcome, Record, Send, Start, Tell
from core.evidence import exhibits
from core.evidence.signals import Pose
from core.evidence.vault import Kept
from core.exercise.counting import Exercise, count
from core.jobs import Files, Scene, cases_tagged
from core.messages import Phrase, Urgency, phrase
from core.people import Address
from core.promises.following_up import counts_yet
from core.promises.promise import Promise, Sensed
from core.turns import File

ReadExercise = Callable[[str], Exercise | None]

FILMED = "exercise.filmed"


class FindPoses(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "find_poses"

    via: Address
    clip: File


class Tally(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "tally"
    listed: ClassVar[bool] = False

    owner: str
    promise: str
    so_far: int = 0

    def standing(self) -> Standing:
        return Standing(state=State.DONE)

    def owners(self) -> tuple[str, ...]:
        return (self.owner,)


class Counted(Input, frozen=True):
    times: int
    wanted: int
    title: str


def owed(person: str, read: ReadExercise, files: Files) -> Iterator[tuple[str, str, Exercise]]:
    """Each exercise promise's id, title and meaning; today's before one that was missed."""
    promises = cases_tagged(files, person, Promise).items()
    for id, promise in sorted(promises, key=lambda pair: pair[1].state is not State.OPEN):
        is_due = promise.owner == person and promise.is_owed and counts_yet(promise, files)
        if is_due and (exercise := read(promise.title)):
            yield id, promise.title, exercise


def credit(
    person: str, poses: Sequence[Pose], clip: Kept | None, read: ReadExercise, files: Files
) -> list[Effect]:
    if clip and files.get(exhibits.exhibit_id(clip)):
        again = Tell(person, Phrase("exercise.same_clip"), Urgency.REPLY)
        return [again, *exhibits.register(clip, person, "")]
    effects: list[Effect] = []
    moves, about = set(), ""
    for promise, title, exercise in owed(person, read, files):
        if exercise.move not in moves and (times := count(exercise.move, poses)):
            id, about = ids.keyed_id("tally", promise), promise
            effects += [
                Start(Tally(owner=person, promise=promise), id),
                Send(id, Counted(times, exercise.times, title)),
            ]
        moves.add(exercise.move)
    if clip is None:
        return effects
    none = Tell(person, Phrase("exercise.none"), Urgency.REPLY)
    return [*(effects or [none]), *exhibits.register(clip, person, about)]


def decide(tally: Tally, input: Input, scene: Scene) -> Outcome:
    if not isinstance(input, Counted):
        return Outcome(tally)
    total = tally.so_far + input.times
    record = Record("exercise.counted", {"promise": tally.promise, "times": input.times})
    if total >= input.wanted:
        sensed = Sensed(phrase("exercise.counted", total=total), {"repetitions": total})
        return Outcome(replace(tally, so_far=0), record, Send(tally.promise, sensed))
    text = phrase("exercise.so_far", total=total, wanted=input.wanted, title=input.title)
    return Outcome(replace(tally, so_far=total), record, Tell(tally.owner, text, Urgency.REPLY))
