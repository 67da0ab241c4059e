"""Words that are small talk, except from someone who has promised the thing they speak of."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from msgspec import Struct

from core.cases import State
from core.effects import Effect, Send
from core.jobs import Files, Heard, Job, circumstances_of
from core.promises import following_up, making
from core.promises.promise import HeldUp, OnIt, Promise, SaidDone
from core.readings import Circumstances, Kind, Task
from core.turns import Words


class Progress(Enum):
    HELD_UP = auto()  # "I won't be able to call the plumber"
    ON_IT = auto()
    DID = auto()  # "visited Lata": a past tense that is usually just chat


class News(Struct, frozen=True):
    progress: Progress
    task: Task


class PromiseNews(Job):
    """Offered a reading only after every job that could make more of it."""

    def __init__(self, read: Callable[[str, Circumstances], News | None]) -> None:
        self._read = read

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading, words, me = heard.reading, heard.turn.body, heard.person.id
        if heard.group or reading.kind not in (Kind.NONE, Kind.PROMISE) or reading.command:
            return None
        mine = {
            id: promise
            for id, promise in heard.cases(files, Promise).items()
            if promise.owner == me and (promise.is_owed or promise.state is State.PROPOSED)
            if following_up.counts_yet(promise, files)
        }
        if not mine or not isinstance(words, Words):
            return None
        circumstances = circumstances_of(heard.turn, files.neighbourhood, heard.person)
        news = self._read(words.text, circumstances)
        if news is None or (id := _meant(news, mine, heard, files)) is None:
            return None
        if mine[id].state is State.PROPOSED:
            return making.buttons_again(id, heard, files)
        inputs = {Progress.HELD_UP: HeldUp(), Progress.ON_IT: OnIt(), Progress.DID: SaidDone(me)}
        return [Send(id, inputs[news.progress])]


def _stems(task: Task) -> set[str]:
    """With the words of the setback taken out, a verb is not always told from a thing."""
    return {task.action, *task.objects} - {""}


def _meant(news: News, mine: dict[str, Promise], heard: Heard, files: Files) -> str | None:
    """A promise is closed only by its own words; its buttons may be shown on less."""
    if said := _stems(news.task):
        fits = said.__eq__ if news.progress is Progress.DID else said.issubset
        found = [id for id, promise in mine.items() if fits(_stems(promise.task))]
        return min(found, key=lambda id: following_up.soonest(mine[id], files), default=None)
    if news.progress is Progress.DID:
        return None
    if heard.turn.about in mine:
        return heard.turn.about
    recent = following_up.just_mentioned(mine, files)
    return max(reversed(recent), key=lambda id: mine[id].touched_at, default=None)
