"""A sensor's own life: paired by a button, heard, lost sight of, removed."""

from datetime import timedelta

from msgspec.structs import replace

from core.cases import Answer, Input, Left, Opened, State, Tick
from core.effects import Ask, Outcome, Record, Tell
from core.evidence.sensor import SIGNALLED, Offered, Rewatch, Sensor, Unpair
from core.evidence.signals import Event, Signal
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.questions import Choice

PATIENCE = timedelta(days=3)
BRIEF_OUTAGE = timedelta(minutes=10)
PAIR = (Choice("yes", Phrase("choice.sensor_pair")), Choice("no"))
WHAT_COUNTS = (
    Choice("yes", Phrase("choice.sensor_on"), Event.ON.value),
    Choice("yes", Phrase("choice.sensor_off"), Event.OFF.value),
    Choice("no"),
)


def decide(sensor: Sensor, input: Input, scene: Scene) -> Outcome:
    name, owner = sensor.name, sensor.owner
    match input:
        case Opened():
            until = scene.now + PATIENCE
            text = phrase("sensor.pair", name=name, use=Phrase(f"sensor.use.{sensor.use}"))
            return Outcome(replace(sensor, wake_at=until), Ask(owner, "pair", text, PAIR, until))
        case Answer(_, "pair", "yes"):
            hint = phrase(f"sensor.hint.{sensor.use}", name=name)
            return Outcome(
                replace(sensor, state=State.OPEN, wake_at=None),
                Record("sensor.paired", {"name": name, "use": sensor.use, "from": sensor.provider}),
                Tell(owner, phrase("sensor.paired", name=name, hint=hint)),
            )
        case Answer(_, "pair") | Unpair() | Left() if sensor.state is not State.CANCELLED:
            told = Tell(owner, phrase("sensor.status.removed", name=name))
            return _remove(sensor, told if isinstance(input, Answer) else None)
        case Tick() if sensor.state is State.PROPOSED:
            return _remove(sensor, None)
    return _while_paired(sensor, input, scene) if sensor.state is State.OPEN else Outcome(sensor)


def _while_paired(sensor: Sensor, input: Input, scene: Scene) -> Outcome:
    match input:
        case Signal(Event.OFFLINE) if not sensor.offline:
            return Outcome(replace(sensor, offline=True, wake_at=scene.now + BRIEF_OUTAGE))
        case Signal(event, at) if event is not Event.OFFLINE:
            last_on = max(at, sensor.last_on or at) if event is Event.ON else sensor.last_on
            last_parcel = at if event is Event.PARCEL else sensor.last_parcel
            heard = replace(sensor, last_on=last_on, last_parcel=last_parcel)
            return Outcome(
                replace(heard, offline=False, wake_at=None),
                Record(SIGNALLED, {"sensor": sensor, "signal": input}, kept=False),
            )
        case Tick():
            told = Tell(sensor.owner, phrase("sensor.offline", name=sensor.name))
            return Outcome(replace(sensor, wake_at=None), told)
        case Offered(watch, person, question):
            others = (each for each in sensor.watches if each.promise != watch.promise)
            until = scene.now + PATIENCE
            return Outcome(
                replace(sensor, watches=(*others, watch)),
                Ask(person, watch.promise, question, WHAT_COUNTS, until, awaited=False),
            )
        case Answer(person, promise, "yes", value):
            watches = tuple(
                replace(each, event=Event(value), since=scene.now)
                if each.promise == promise
                else each
                for each in sensor.watches
            )
            return Outcome(
                replace(sensor, watches=watches),
                Record("sensor.named_as_proof", {"promise": promise, "event": value}),
                Tell(person, phrase("proof.agreed", name=sensor.name)),
            )
        case Answer(_, promise):
            watches = tuple(each for each in sensor.watches if each.promise != promise)
            return Outcome(replace(sensor, watches=watches))
        case Rewatch(watches):
            return Outcome(replace(sensor, watches=watches))
    return Outcome(sensor)


def _remove(sensor: Sensor, told: Tell | None) -> Outcome:
    removed = replace(sensor, state=State.CANCELLED, wake_at=None, watches=(), last_on=None)
    return Outcome(removed, Record("sensor.removed"), told)
