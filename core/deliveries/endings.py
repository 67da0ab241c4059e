"""How a route and a day end. No address is kept beyond that."""

from msgspec.structs import replace

from core.cases import State
from core.deliveries import recipients, telling
from core.deliveries.changes import Drop
from core.deliveries.day import Fate, Phase, Run
from core.deliveries.draft import Draft, first_rung
from core.deliveries.plan import Stop
from core.messages import Phrase, phrase, shortened

_FAILURES = (Fate.NOBODY_HOME, Fate.UNCONFIRMED, Fate.DISPUTED)
_NOWHERE = Stop(id=0, name="", place=(0, 0))


def dropping_all(run: Run) -> Drop:
    return Drop(run.name, tuple(stop.id for stop in run.route.stops))


def finish_runs(draft: Draft) -> None:
    for run in draft.day.live_runs:
        if not run.route.stops:
            if run.phase is Phase.DRIVING and not any(
                e.fate is Fate.DROPPED for e in run.handled[-1:]
            ):
                draft.tell(run.route.driver, Phrase("delivery.all_done"), run)
            elif run.phase is not Phase.UNASKED:
                draft.tell(run.route.driver, phrase("delivery.not_needed", route=run.name), run)
            _close(draft, run)


def finish_day(draft: Draft) -> None:
    day = draft.day
    if day.live_runs:
        return
    failed = [each for each in day.handled if each.fate in _FAILURES]
    all_dropped = all(each.fate is Fate.DROPPED for each in day.handled)
    _end(draft, State.MISSED if failed else State.CANCELLED if all_dropped else State.DONE)
    lines = [phrase(f"delivery.fate.{each.fate}", stop=each.name) for each in failed]
    lines = shortened(lines, telling.MOST_LINES)
    for person in first_rung(draft.here) if failed else ():
        draft.tell(person, phrase("delivery.summary", day=day.starts, stops=lines))


def run_out(draft: Draft) -> None:
    if draft.day.state is State.PROPOSED:
        draft.tell(draft.day.sender, phrase("delivery.plan_lapsed", day=draft.day.starts))
        call_off(draft, is_replaced=True)
    for run in draft.day.live_runs:
        _close(draft, replace(run.past(run.route.stops, Fate.UNCONFIRMED), decision=None))


def call_off(draft: Draft, is_replaced: bool) -> None:
    for run in draft.day.live_runs:
        if run.phase is not Phase.UNASKED:
            key = "delivery.replaced" if is_replaced else "delivery.not_needed"
            draft.tell(run.route.driver, phrase(key, route=run.name), run)
        expecting = tuple(stop for stop in run.route.stops if stop.id in run.told)
        for stop in expecting if is_replaced else ():
            draft.tell(stop.recipient, Phrase("delivery.replanned"))
        run = recipients.drop(draft, run, () if is_replaced else expecting)
        _close(draft, replace(run.past(run.route.stops, Fate.DROPPED), decision=None))
    _end(draft, State.CANCELLED)


def _close(draft: Draft, run: Run) -> None:
    route = replace(run.route, start=_NOWHERE)
    draft.put(
        run,
        route=route,
        phase=Phase.FINISHED,
        finding=None,
        worry=None,
        chase_at=None,
        told={},
        version=run.version + 1,
    )


def _end(draft: Draft, state: State) -> None:
    draft.change(state=state, proposals={}, reports=(), rulings={})
    draft.record("ended", state=state)
