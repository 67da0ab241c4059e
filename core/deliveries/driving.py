"""A driver's day: agreeing the evening before, setting off, and tapping through the stops."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from core.deliveries import recipients, telling
from core.deliveries.day import Fate, Phase, Run, Topic, Worry
from core.deliveries.draft import Draft, choice, if_coordinated
from core.deliveries.plan import Stop
from core.messages import Phrase, phrase
from core.questions import Choice

TO_ANSWER = timedelta(hours=3)
TO_FIND_ANOTHER = timedelta(minutes=45)
LONG_AT_A_STOP = timedelta(minutes=30)
CANNOT = Choice("no", Phrase("choice.cannot"))


def begin(draft: Draft, run: Run) -> None:
    eve = run.route.leaves.astimezone(draft.here.zone).date() - timedelta(days=1)
    draft.put(run, chase_at=datetime.combine(eve, draft.policy.confirm_at, draft.here.zone))


def on_silence(draft: Draft, run: Run) -> None:
    match run.phase:
        case Phase.UNASKED:
            ask_to_drive(draft, run, run.route.driver)
        case Phase.AGREED:
            chase_at = max(draft.now, run.route.leaves) + draft.patience
            run = draft.put(run, phase=Phase.REMINDED, chase_at=chase_at)
            _offer_to_leave(draft, run, phrase("delivery.time_to_go", route=run.name))
        case Phase.ASKED:
            draft.put(run, worry=Worry.NO_ANSWER, chase_at=None)
        case _:
            worry = Worry.NOT_STARTED if run.at_base else Worry.SILENT
            draft.put(run, worry=worry, chase_at=None)


def ask_to_drive(draft: Draft, run: Run, driver: str | None) -> None:
    if driver not in draft.here.people:
        lose_driver(draft, run, Worry.NO_DRIVER)
        return
    heard, leaves = draft.heard_at(run, driver), run.route.leaves
    chase_at = max(heard + draft.patience, min(heard + TO_ANSWER, leaves - TO_FIND_ANOTHER))
    route = replace(run.route, driver=driver)
    run = draft.put(run, route=route, phase=Phase.ASKED, worry=None, chase_at=chase_at)
    text = phrase("delivery.can_you", route=run.name, at=leaves, count=len(route.stops))
    draft.ask(driver, Topic.DRIVE.on(run.name), text, (Choice("yes"), CANNOT), run)


def lose_driver(draft: Draft, run: Run, worry: Worry) -> None:
    declined = (*run.declined, *filter(None, [run.route.driver]))
    route = replace(run.route, driver=None)
    draft.put(run, route=route, phase=Phase.UNASKED, worry=worry, declined=declined, chase_at=None)


def decline(draft: Draft, run: Run) -> None:
    thanks = if_coordinated(draft.here, Phrase("delivery.declined"))
    draft.tell(run.route.driver, phrase("enquiry.way_back", thanks=thanks))
    draft.record("declined", route=run.name)
    lose_driver(draft, run, Worry.DECLINED)


def agree(draft: Draft, run: Run) -> None:
    run = draft.put(run, phase=Phase.AGREED, worry=None, chase_at=run.route.leaves)
    draft.record("agreed", route=run.name)
    brief(draft, run, Phrase("delivery.thanks"))
    recipients.tell_times(draft, run)


def brief(draft: Draft, run: Run, news: Phrase) -> None:
    """Give a driver who has agreed the route as it now stands."""
    route = run.route
    if not (run.has_driver and route.stops):
        return
    stops = telling.itinerary(route, run.visits)
    if run.at_base:
        text = phrase(
            "delivery.route",
            news=news,
            route=run.name,
            start=route.start.name,
            at=route.leaves,
            stops=stops,
            link=telling.map_link(route.stops[0], run.visits.get(route.stops[0].id)),
        )
        _offer_to_leave(draft, run, text)
    else:
        draft.tell(route.driver, phrase("delivery.rest", news=news, stops=stops), run)
        _show_next_stop(draft, run)


def set_off(draft: Draft, run: Run) -> None:
    draft.record("left", route=run.name)
    _drive_on(draft, run, run.route.start)


def finish_stop(draft: Draft, run: Run, fate: Fate) -> None:
    stop = run.route.stops[0]
    draft.record(fate, route=run.name, stop=stop.id)
    recipients.tell_fate(draft, run, stop, fate)
    _drive_on(draft, run.past((stop,), fate), Stop(id=stop.id, name="", place=stop.place))


def give_more_time(draft: Draft, run: Run) -> None:
    draft.put(run, worry=None, chase_at=draft.now + 2 * draft.patience)


def _drive_on(draft: Draft, run: Run, start: Stop) -> None:
    route = replace(run.route, start=start, leaves=draft.now)
    run = draft.put(run, route=route, phase=Phase.DRIVING, worry=None)
    if route.stops:
        stop, visit = route.stops[0], run.visits.get(route.stops[0].id)
        expected = max(draft.now, visit.arrival if visit else draft.now)
        run = draft.put(run, chase_at=expected + timedelta(minutes=stop.minutes) + LONG_AT_A_STOP)
        _show_next_stop(draft, run)
        draft.check([run])


def _offer_to_leave(draft: Draft, run: Run, text: Phrase) -> None:
    choices, is_due = (choice("going", "leaving"), CANNOT), run.phase is Phase.REMINDED
    draft.ask(run.route.driver, Topic.LEAVE.on(run.name), text, choices, run, awaited=is_due)


def _show_next_stop(draft: Draft, run: Run) -> None:
    choices = choice("done", "delivered"), choice("no", "nobody_home")
    draft.ask(run.route.driver, Topic.STOP.on(run.name), telling.next_stop(run), choices, run)
