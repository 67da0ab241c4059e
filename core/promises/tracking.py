"""Starting a promise, nudging it and moving it."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from core import ids
from core.cases import State
from core.effects import Ask, Effect, Outcome, Record, Start, Tell
from core.jobs import Scene
from core.messages import Moment, Phrase, Urgency, phrase
from core.promises import schedule
from core.promises.promise import Next, Promise, Step
from core.promises.repeats import Repeat
from core.questions import Choice
from core.readings import Assumption, When

LATE = timedelta(minutes=5)

DONE, ON_IT, LATER = (Choice(name, sayable=True) for name in ("done", "on_it", "later"))
CHANGE, CANCEL = Choice("change"), Choice("no", Phrase("choice.cancel"))
NOT_A_PROMISE = Choice("no", Phrase("choice.not_a_promise"))
SKIP = Choice("skip", Phrase("choice.skip_this"))
KEEP_BOTH = Choice("keep_both")


def offer(promise: Promise, topic: str, text: Phrase, scene: Scene, *choices: Choice) -> Ask:
    """Buttons for the owner that need no answer."""
    until = schedule.buttons_last_until(promise, scene)
    return Ask(promise.owner, topic, text, choices, until, awaited=False)


def way_out(promise: Promise) -> Choice:
    """Someone who cannot manage today seldom means to stop a repeat for good."""
    return SKIP if promise.repeat else CANCEL


def described(promise: Promise, key: str, scene: Scene) -> Phrase:
    """The task and its time, with whatever was assumed to get there."""
    assumption = None
    if promise.assumed and promise.due:
        assumption = phrase(f"promise.assumed.{promise.assumed.value}", due=promise.due)
    elif promise.due is None and promise.next:
        waits = "trigger" if promise.trigger_place else "no_time"
        assumption = phrase(f"promise.assumed.{waits}", at=promise.next.at)
    return phrase(
        key, task=promise.timing(promise.called(scene.neighbourhood)), assumption=assumption
    )


def set_going(promise: Promise, scene: Scene) -> Promise:
    promise = replace(promise, state=State.OPEN, touched_at=scene.now, wants_time=False)
    return replace(promise, next=schedule.next_nudge(promise, scene))


def track(promise: Promise, scene: Scene) -> Outcome:
    promise = set_going(promise, scene)
    tracked = Record("promise.tracked", {"title": promise.title, "due": promise.due})
    if promise.repeat and promise.repeat.counts_from:
        return Outcome(promise, tracked)
    key = "promise.reminder_noted" if promise.reminder else "promise.noted"
    undo = CANCEL if promise.reminder or promise.asked_by else NOT_A_PROMISE
    noted = offer(promise, "noted", described(promise, key, scene), scene, DONE, CHANGE, undo)
    return Outcome(promise, tracked, noted)


def show(promise: Promise, scene: Scene, key: str = "promise.already") -> Outcome:
    text = phrase(key, task=promise.timing(promise.called(scene.neighbourhood)))
    promise = replace(promise, touched_at=scene.now)
    return Outcome(promise, offer(promise, "shown", text, scene, DONE, CHANGE, CANCEL))


def move(promise: Promise, when: When, scene: Scene, said_again: bool = False) -> Outcome:
    if promise.repeat and promise.due and when.assumed is Assumption.HOUR:
        # "Make it Tuesdays" keeps the habit's hour.
        zone = schedule.zone_of(promise, scene)
        usual = schedule.on_day(when.due, 0, promise.due.astimezone(zone).time(), zone)
        when = replace(when, due=usual, assumed=promise.assumed) if usual > scene.now else when
    due = schedule.moved_to(promise, when, scene)
    if due == promise.due and not when.repeat and promise.state is State.OPEN:
        return show(replace(promise, wants_time=False), scene)
    earlier = None
    if said_again and promise.due and promise.due > scene.now:
        rule = promise.repeat.rule if promise.repeat else None
        earlier = When(start=promise.due, due=promise.due, repeat=rule)
    moved = replace(
        promise,
        due=due,
        assumed=when.assumed,
        repeat=Repeat(when.repeat, due, when.skip) if when.repeat else promise.repeat,
        earlier=earlier,
        trigger=None,
        trigger_place=None,
    )
    return amended(moved, scene)


def amended(promise: Promise, scene: Scene) -> Outcome:
    promise = set_going(replace(promise, on_it=False, round=promise.round + 1), scene)
    theirs = promise.timing(promise.called(scene.neighbourhood, promise.made_to))
    last = KEEP_BOTH if promise.earlier else CANCEL
    name = scene.neighbourhood.name_of(promise.owner)
    return Outcome(
        promise,
        Record("promise.amended", {"title": promise.title, "due": promise.due}),
        offer(
            promise, "noted", described(promise, "promise.moved", scene), scene, DONE, CHANGE, last
        ),
        tell_asker(promise, phrase("promise.moved_theirs", name=name, task=theirs)),
    )


def keep_both(promise: Promise, scene: Scene) -> Outcome:
    when, promise = promise.earlier, replace(promise, earlier=None)
    if when is None or when.due <= scene.now:
        return show(promise, scene)
    repeat = Repeat(when.repeat, when.due) if when.repeat else None
    twin = replace(promise, due=when.due, assumed=None, repeat=repeat, origin=None, successor=None)
    shown = show(promise, scene, "promise.kept")
    return Outcome(shown.case, Start(twin), *shown.effects)


def ask_for_time(promise: Promise, scene: Scene) -> Outcome:
    promise = replace(promise, wants_time=True, touched_at=scene.now)
    choices = [
        Choice("time", Phrase("promise.time_choice", {"at": Moment(at)}), at.isoformat())
        for at in schedule.later_times(promise, scene)
    ]
    text = phrase("promise.when", title=promise.called(scene.neighbourhood))
    return Outcome(promise, offer(promise, "time", text, scene, *choices, CANCEL))


def snooze(promise: Promise, until: When, scene: Scene) -> Outcome:
    """Snoozing to a time before the deadline moves the nudge, and leaves the deadline."""
    if promise.due is None or promise.reminder or not scene.now < until.due < promise.due:
        return move(promise, until, scene)
    promise = replace(
        promise, next=Next(Step.SNOOZED, until.due.astimezone(UTC)), touched_at=scene.now
    )
    task = promise.timing(promise.called(scene.neighbourhood))
    text = phrase("promise.snoozed", at=until.due, task=task)
    return Outcome(promise, offer(promise, "shown", text, scene, DONE, CHANGE, CANCEL))


def wake(promise: Promise, scene: Scene) -> Outcome:
    promise = set_going(promise, scene)
    text = phrase("promise.woken", task=promise.timing(promise.called(scene.neighbourhood)))
    ask = offer(promise, "alert", text, scene, DONE, ON_IT, LATER)
    return Outcome(promise, replace(ask, urgency=Urgency.CHOSEN, send_by=promise.due))


def pick_time(promise: Promise, value: str, scene: Scene) -> Outcome:
    at = datetime.fromisoformat(value)
    if at <= scene.now:
        return ask_for_time(promise, scene)
    return move(promise, When(start=at, due=at), scene)


def on_it(promise: Promise, scene: Scene) -> Outcome:
    if promise.next and promise.next.step in (Step.NOTE, Step.ALERT, Step.SNOOZED):
        promise = set_going(replace(promise, on_it=True), scene)
    text = phrase("promise.on_it", title=promise.called(scene.neighbourhood))
    return Outcome(promise, Record("promise.on_it"), offer(promise, "on_it", text, scene, DONE))


def nudge(promise: Promise, due: datetime, scene: Scene) -> Outcome:
    """The quiet note or the alert: only the later one, if both have fallen due."""
    alert = scene.now >= due - schedule.ALERT_BEFORE
    title = promise.called(scene.neighbourhood)
    text = phrase("promise.alert" if alert else "promise.note", title=title, due=due)
    choices = (DONE, ON_IT, LATER) if alert else (DONE, ON_IT)
    ask = offer(promise, "alert" if alert else "note", text, scene, *choices)
    after = Next(Step.ASK, due) if alert else Next(Step.ALERT, due - schedule.ALERT_BEFORE)
    urgency = Urgency.CHOSEN if alert and not promise.assumed else Urgency.ROUTINE
    return Outcome(
        replace(promise, next=after, touched_at=scene.now),
        replace(ask, urgency=urgency, silent=not alert, send_by=after.at),
    )


def ask_if_done(promise: Promise, planned: datetime, scene: Scene, key: str = "") -> Outcome:
    kind = "reminder" if promise.reminder else "promise"
    moment = "now"
    if scene.now - planned > LATE:
        moment = "past" if promise.touched_at > planned else "late"  # "late" blames an outage
    key = key or f"promise.due.{kind}_{moment if promise.due else 'undated'}"
    text = phrase(key, title=promise.called(scene.neighbourhood), due=promise.due)
    choices = (DONE, LATER) if promise.reminder else (DONE, LATER, way_out(promise))
    promise, successor = start_successor(promise, scene)
    ask = offer(promise, "due", text, scene, *choices)
    chosen = promise.due is not None
    return Outcome(
        replace(promise, next=schedule.next_miss(promise, scene.now, scene), touched_at=scene.now),
        replace(
            ask,
            urgency=Urgency.CHOSEN if chosen else Urgency.ROUTINE,
            awaited=not promise.reminder,
        ),
        successor,
    )


def start_successor(promise: Promise, scene: Scene) -> tuple[Promise, Effect | None]:
    if promise.repeat is None or promise.due is None or promise.successor:
        return promise, None
    start = max(promise.due, scene.now)
    due = promise.repeat.after(start, schedule.zone_of(promise, scene))
    if due is None:
        return promise, None
    successor = Promise(
        owner=promise.owner,
        title=promise.title,
        task=promise.task,
        state=State.OPEN,
        touched_at=scene.now,
        due=due,
        repeat=replace(promise.repeat, counts_from=start + (due - start) / 2),
        reminder=promise.reminder,
        asked_by=promise.asked_by,
        made_to=promise.made_to,
        shared=promise.shared,
        requested_by=promise.requested_by,
        taken_on=promise.taken_on,
    )
    id = ids.keyed_id(scene.case_id, "successor")
    return replace(promise, successor=id), Start(successor, id)


def tell_asker(promise: Promise, text: Phrase) -> Tell | None:
    return Tell(promise.asked_by, text) if promise.asked_by else None
