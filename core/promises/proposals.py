"""A promise that waits for its owner's button: someone's request, or an unsure reading."""

from datetime import UTC, timedelta

from msgspec.structs import replace

from core.cases import State
from core.effects import Ask, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.promises import schedule, tracking
from core.promises.promise import Next, Promise, Step
from core.questions import Choice
from core.reach.ways import if_reached
from core.readings import Task

PATIENCE = timedelta(hours=24)
LEAST_PATIENCE = timedelta(minutes=30)


def propose(promise: Promise, scene: Scene) -> Outcome:
    start, asleep = scene.now, None
    if promise.asked_by:  # the question waits for their quiet hours to end
        quiet = scene.neighbourhood.quiet_hours_of(promise.owner)
        start = quiet.release(start, schedule.zone_of(promise, scene)).astimezone(UTC)
    if promise.due and scene.now < promise.due <= start:
        start, asleep = scene.now, _news(promise, "asleep", scene)
    until = start + PATIENCE
    if promise.due and promise.due > start:
        until = max(min(until, promise.due), start + LEAST_PATIENCE)
    promise = replace(
        promise, next=Next(Step.LAPSE, until), round=promise.round + 1, unreached=bool(asleep)
    )
    if promise.asked_by:
        name = scene.neighbourhood.name_of(promise.asked_by)
        text = phrase("promise.request", name=name, task=promise.timing())
        choices = (Choice("yes", Phrase("choice.will_do")), Choice("no", Phrase("choice.cannot")))
    else:
        text = phrase("promise.unsure", task=promise.timing())
        choices = (Choice("yes", Phrase("choice.track")), tracking.NOT_A_PROMISE)
    return Outcome(
        promise,
        Record("promise.proposed", {"asked_by": promise.asked_by}),
        Ask(promise.owner, "track", text, choices, until),
        asleep,
    )


def tell_of_asking(promise: Promise, here: Neighbourhood) -> Tell:
    assert promise.asked_by is not None
    task = promise.timing(promise.called(here, promise.asked_by))
    text = phrase("promise.request_sent", name=here.name_of(promise.owner), task=task)
    return Tell(promise.asked_by, if_reached(here, promise.owner, text))


def accept(promise: Promise, scene: Scene) -> Outcome:
    tracked = tracking.track(promise, scene)
    if promise.asked_by is None:
        return tracked
    name = scene.neighbourhood.name_of(promise.owner)
    news = phrase(
        "promise.request_accepted",
        name=name,
        task=promise.timing(promise.called(scene.neighbourhood, promise.made_to)),
    )
    confirm = replace(
        tracking.offer(
            promise, "confirm", news, scene, Choice("done", Phrase("choice.it_is_done"))
        ),
        person=promise.asked_by,
    )
    return Outcome(tracked.case, *tracked.effects, confirm)


def not_reached(promise: Promise, scene: Scene) -> Outcome:
    """The question stands: news of a hang-up can overtake her key, and she may ring back."""
    news = None if promise.unreached else _news(promise, "unreachable", scene)
    return Outcome(replace(promise, unreached=True), news)


def drop(promise: Promise, why: str, scene: Scene) -> Outcome:
    """`why` is `declined` or `unanswered`. Whoever asked always hears, but of silence only once."""
    news = None if promise.unreached and why == "unanswered" else _news(promise, why, scene)
    # Words that were never a promise are not kept.
    if promise.asked_by is None:
        promise = replace(promise, title="", task=Task(), trigger=None)
    return Outcome(
        replace(promise, state=State.CANCELLED, next=None),
        Record("promise.not_tracked", {"why": why}),
        news,
    )


def _news(promise: Promise, why: str, scene: Scene) -> Tell | None:
    here = scene.neighbourhood
    name, title = here.name_of(promise.owner), promise.called(here, promise.made_to)
    return tracking.tell_asker(promise, phrase(f"promise.request_{why}", name=name, title=title))
