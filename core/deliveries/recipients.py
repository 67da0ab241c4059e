"""What the person at a stop hears. It is never about anyone else's stop."""

from datetime import timedelta

from msgspec.structs import replace

from core.cases import State
from core.deliveries.day import Fate, Run, Topic
from core.deliveries.draft import Draft, first_rung, if_coordinated
from core.deliveries.plan import Stop
from core.messages import Phrase, phrase
from core.questions import Choice


def tell_times(draft: Draft, run: Run) -> None:
    """Once the route has a driver and works, and again when a time moves."""
    if not run.has_driver or run.troubles:
        return
    told, visits = dict(run.told), run.visits
    for stop in run.route.stops:
        if stop.recipient and (visit := visits.get(stop.id)):
            last = told.get(stop.id)
            if not last or abs(visit.arrival - last) >= timedelta(
                minutes=draft.policy.moved_minutes
            ):
                told[stop.id] = visit.arrival
                key = "delivery.moved" if last else "delivery.expected"
                draft.tell(stop.recipient, phrase(key, at=visit.arrival))
    draft.put(run, told=told)


def tell_fate(draft: Draft, run: Run, stop: Stop, fate: Fate) -> None:
    driver = draft.here.name_of(run.route.driver)
    if fate is Fate.DELIVERED:
        text, choices = phrase("delivery.arrived", driver=driver), (Choice("yes"), Choice("no"))
        draft.ask(stop.recipient, Topic.RECEIPT.on(stop.id), text, choices, awaited=False)
    else:
        told = if_coordinated(draft.here, Phrase("delivery.will_be_told"))
        draft.tell(stop.recipient, phrase("delivery.missed_you", driver=driver, told=told))


def drop(draft: Draft, run: Run, stops: tuple[Stop, ...]) -> Run:
    for stop in stops:
        draft.tell(stop.recipient, phrase("delivery.not_coming", day=draft.day.starts))
    return draft.put(run.past(stops, Fate.DROPPED))


def on_receipt(draft: Draft, person: str, stop: int, has_arrived: bool) -> None:
    fate = Fate.RECEIVED if has_arrived else Fate.DISPUTED
    for run in draft.day.runs.values():
        if any(each.stop == stop for each in run.handled):
            handled = (
                replace(each, fate=fate) if each.stop == stop else each for each in run.handled
            )
            draft.put(run, handled=tuple(handled))
            draft.record(fate, route=run.name, stop=stop)
            driver, name = draft.here.name_of(run.route.driver), draft.here.name_of(person)
            for coordinator in () if has_arrived else first_rung(draft.here):
                draft.tell(coordinator, phrase("delivery.disputed", name=name, driver=driver), run)
    sorry = if_coordinated(draft.here, Phrase("delivery.will_look"))
    draft.tell(person, Phrase("delivery.thanks") if has_arrived else sorry)
    if not has_arrived and draft.day.state is State.DONE:
        draft.change(state=State.MISSED)
