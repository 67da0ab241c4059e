"""How a promise ends: done on someone's word, witnessed, sensed, missed or cancelled."""

from datetime import timedelta

from msgspec.structs import replace

from core.cases import Proof, State
from core.effects import Ask, Outcome, Record, Send, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.promises import schedule, tracking
from core.promises.promise import Cancel, Next, Promise, Sensed, Step
from core.questions import Choice
from core.reach.ways import can_be_reached

WITNESS_PATIENCE = timedelta(days=3)
UNDO = Choice("undo")
CONFIRM = (Choice("yes", Phrase("choice.it_is_done")), Choice("no", Phrase("choice.not_yet")))


def said_done(promise: Promise, scene: Scene) -> Outcome:
    late = promise.state is State.MISSED
    promise, successor = tracking.start_successor(promise, scene)
    promise = replace(promise, state=State.DONE, proof=Proof.SAID, next=None, touched_at=scene.now)
    record = Record("promise.done", {"proof": Proof.SAID, "late": late})
    thanks = phrase(
        "promise.done_late" if late else "promise.done", title=promise.called(scene.neighbourhood)
    )
    known = promise.made_to in scene.neighbourhood.people
    choices = [UNDO]
    # If it was made in private, the other person hears of it only if the owner says so.
    if known and not promise.shared:
        name = scene.neighbourhood.name_of(promise.made_to)
        thanks = phrase("promise.offer_witness", done=thanks, name=name)
        choices.insert(0, Choice("ask_witness"))
    offer = tracking.offer(promise, "said_done", thanks, scene, *choices)
    done = Outcome(promise, record, offer, successor)
    return done.then(ask_witness, scene) if known and promise.shared else done


def offer_undo(promise: Promise, scene: Scene) -> Outcome:
    text = phrase("promise.ask_undo", title=promise.called(scene.neighbourhood))
    return Outcome(promise, tracking.offer(promise, "said_done", text, scene, UNDO))


def undo(promise: Promise, scene: Scene) -> Outcome:
    here = scene.neighbourhood
    reopened = _reopen(promise, phrase("promise.undone", title=promise.called(here)), scene)
    if not (promise.asking_witness and promise.made_to):
        return reopened
    title = promise.called(here, promise.made_to)
    news = phrase("promise.undone_theirs", name=here.name_of(promise.owner), title=title)
    return reopened.also(Tell(promise.made_to, news, silent=True))


def ask_witness(promise: Promise, scene: Scene) -> Outcome[Promise]:
    if promise.made_to is None:
        return Outcome(promise)
    until = scene.now + WITNESS_PATIENCE
    name = scene.neighbourhood.name_of(promise.owner)
    text = phrase(
        "promise.witness", name=name, title=promise.called(scene.neighbourhood, promise.made_to)
    )
    return Outcome(
        replace(promise, shared=True, asking_witness=True, next=Next(Step.LAPSE, until)),
        Ask(promise.made_to, "witness", text, CONFIRM, until),
    )


def check_with_witness(promise: Promise, witness: str, scene: Scene) -> Outcome:
    """The witness typed that it is done; only their button makes it so."""
    name = scene.neighbourhood.name_of(promise.owner)
    text = phrase(
        "promise.confirm", name=name, title=promise.called(scene.neighbourhood, promise.made_to)
    )
    return Outcome(promise, Ask(witness, "confirm", text, CONFIRM, scene.now + WITNESS_PATIENCE))


def witnessed(promise: Promise, witness: str, scene: Scene) -> Outcome:
    promise, successor = tracking.start_successor(promise, scene)
    name = scene.neighbourhood.name_of(witness)
    return Outcome(
        replace(promise, state=State.DONE, proof=Proof.WITNESSED, asking_witness=False, next=None),
        Record("promise.done", {"proof": Proof.WITNESSED, "witness": witness}),
        Tell(
            promise.owner,
            phrase("promise.witnessed", name=name, title=promise.called(scene.neighbourhood)),
            silent=True,
        ),
        successor,
    )


def sensed(promise: Promise, sensing: Sensed, scene: Scene) -> Outcome:
    promise, successor = tracking.start_successor(promise, scene)
    promise = replace(promise, state=State.DONE, proof=Proof.SENSED, next=None)
    text = phrase("proof.done", title=promise.title, how=sensing.how)
    wrong = Choice("no", Phrase("choice.sensed_wrong"))
    name = scene.neighbourhood.name_of(promise.owner)
    return Outcome(
        promise,
        Record("promise.done", {"proof": Proof.SENSED, **sensing.facts}),
        replace(
            tracking.offer(promise, "sensed", text, scene, wrong),
            urgency=Urgency.REPLY,
            silent=True,
        ),
        tracking.tell_asker(promise, phrase("proof.done_theirs", name=name, title=promise.title)),
        successor,
    )


def sensed_wrongly(promise: Promise, scene: Scene) -> Outcome:
    reopened = _reopen(promise, phrase("proof.reopened", title=promise.title), scene)
    name = scene.neighbourhood.name_of(promise.owner)
    news = phrase("proof.reopened_theirs", name=name, title=promise.title)
    return Outcome(reopened.case, *reopened.effects, tracking.tell_asker(promise, news))


def disputed(promise: Promise, witness: str, scene: Scene) -> Outcome:
    if promise.state is not State.DONE:
        return Outcome(promise)
    name = scene.neighbourhood.name_of(witness)
    return _reopen(
        promise,
        phrase("promise.disputed", name=name, title=promise.called(scene.neighbourhood)),
        scene,
    )


def _reopen(promise: Promise, text: Phrase, scene: Scene) -> Outcome:
    promise = replace(promise, proof=None, asking_witness=False, round=promise.round + 1)
    promise = tracking.set_going(promise, scene)
    if promise.due and promise.due <= scene.now:
        # The owner may be asleep: the day to answer starts when they can be told.
        told_at = scene.neighbourhood.awake_at(promise.owner, scene.now)
        promise = replace(promise, next=schedule.next_miss(promise, told_at, scene))
    choices = (tracking.DONE, tracking.LATER, tracking.way_out(promise))
    return Outcome(
        promise, Record("promise.reopened"), tracking.offer(promise, "due", text, scene, *choices)
    )


def miss(promise: Promise, scene: Scene) -> Outcome:
    rest = Next(Step.REST, scene.now + schedule.CAN_BE_DONE_LATE)
    if promise.successor:
        rest = Next(Step.REST, scene.now + timedelta(days=1))  # or a habit's misses would pile up
    promise = replace(promise, state=State.MISSED, next=rest)
    text = phrase("promise.missed", title=promise.called(scene.neighbourhood))
    later = Choice("later", Phrase("choice.new_time"))
    choices = (tracking.DONE, later, tracking.way_out(promise))
    told = tracking.offer(promise, "missed", text, scene, *choices)
    return Outcome(promise, Record("promise.missed"), None if promise.reminder else told)


def cancel(promise: Promise, scene: Scene, quietly: bool = False) -> Outcome:
    """Cancelling one occurrence of a repeat stops those after it too."""
    stop_series = Send(promise.successor, Cancel(quietly=True)) if promise.successor else None
    if promise.state in (State.DONE, State.CANCELLED):
        return Outcome(promise, stop_series)
    if quietly and promise.state is State.MISSED:
        return Outcome(replace(promise, next=None), stop_series)
    name = scene.neighbourhood.name_of(promise.owner)
    key = "promise.cancelled_repeat" if promise.repeat else "promise.cancelled"
    told = Tell(promise.owner, phrase(key, title=promise.called(scene.neighbourhood)))
    news = phrase(
        "promise.cancelled_theirs",
        name=name,
        title=promise.called(scene.neighbourhood, promise.made_to),
    )
    return Outcome(
        replace(promise, state=State.CANCELLED, next=None),
        Record("promise.cancelled"),
        None if quietly else told,
        None if quietly else tracking.tell_asker(promise, news),
        stop_series,
    )


def withdraw(promise: Promise, scene: Scene) -> Outcome:
    if promise.asked_by is None:
        return Outcome(promise)
    here, title = scene.neighbourhood, promise.called(scene.neighbourhood, promise.asked_by)
    news = phrase("promise.withdrawn_theirs", name=here.name_of(promise.asked_by), title=title)
    told = phrase("promise.withdrawn", name=here.name_of(promise.owner), title=title)
    if not can_be_reached(here, promise.owner):
        told = phrase("reach.dropped", name=here.name_of(promise.owner), title=title)
    ended = cancel(replace(promise, state=State.OPEN), scene, quietly=True)
    return ended.also(Tell(promise.owner, news, silent=True), Tell(promise.asked_by, told))


def someone_left(promise: Promise, person: str, scene: Scene) -> Outcome:
    if person != promise.owner:
        promise = replace(promise, requested_by=promise.asker)
        resting = None if promise.asking_witness else promise.next
        alone = replace(promise, asked_by=None, made_to=None, shared=False, asking_witness=False)
        if promise.state is State.PROPOSED:
            return cancel(promise if promise.asked_by else alone, scene, quietly=True)
        return Outcome(replace(alone, next=resting))
    if promise.state is State.DONE:
        return Outcome(replace(promise, asking_witness=False, next=None))
    ended = cancel(promise, scene, quietly=True)
    name = scene.neighbourhood.name_of(person)
    news = phrase(
        "promise.owner_left", name=name, title=promise.called(scene.neighbourhood, promise.made_to)
    )
    return Outcome(ended.case, *ended.effects, tracking.tell_asker(promise, news))
