"""What drivers and coordinators say: road news, what-ifs, and a plan as a file."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace

from core.cases import Input
from core.deliveries import enquiries
from core.deliveries.changes import Change, Drop, HandOver, Leave, Reorder, Shift
from core.deliveries.day import LIVE_DAYS, Delivery, Run
from core.deliveries.decide import Proposed, Reassigned, Reopened, Reported
from core.deliveries.draft import may_decide
from core.deliveries.errands import ReadPlan
from core.deliveries.notices import Passage, Period, RoadNotice, Stretch
from core.deliveries.policy import DeliveryPolicy
from core.deliveries.prose import Prose
from core.effects import Effect, Send, Tell
from core.ids import keyed_id
from core.jobs import Files, Heard, cases_tagged
from core.messages import Phrase
from core.neighbourhoods import Neighbourhood
from core.people import Role
from core.reach.ways import if_reached
from core.readings import Assumption, Kind
from core.turns import File, Words

T = TypeVar("T")

WHAT_IFS = ("drop", "depart", "window", "reorder", "hand")
SHEETS = (".csv", ".tsv", ".xlsx", ".xls")
LONGEST_REPORT = 300
MINUTE = timedelta(minutes=1)
HALF_A_DAY = timedelta(hours=12)


def route(heard: Heard, files: Files, prose: Prose) -> Sequence[Effect] | None:
    body, me, here, command = (
        heard.turn.body,
        heard.person.id,
        files.neighbourhood,
        heard.reading.command,
    )
    if heard.group:
        return None
    is_coordinator = Role.COORDINATOR in heard.person.roles
    if isinstance(body, File) and body.name.casefold().endswith(SHEETS):
        if not (may_decide(me, here) and (is_coordinator or here.policy(DeliveryPolicy).map)):
            return None
        key, via = f"plan:{heard.turn.key}", heard.turn.sender
        return [ReadPlan(key=key, neighbourhood=here.id, person=me, via=via, file=body)]
    if not isinstance(body, Words):
        return None
    if not (command or files.tagged(LIVE_DAYS)):
        return None
    if answer := enquiries.route(heard, body.text, files, prose):
        return answer
    from_the_plan = prose.counts_from_the_plan(body.text)
    if from_the_plan and is_coordinator and _is_about_leaving(heard, files):
        command = "depart"
        heard = replace(heard, reading=replace(heard.reading, command=command, title=body.text))
    is_command = command in (*WHAT_IFS, "blocked", "reopened")
    if not is_command and (command or not prose.is_road_news(body.text)):
        return None
    # The secretary's "the main road is blocked" is more likely a repair.
    in_charge = may_decide(me, here) and (is_command or is_coordinator)
    live = sorted(cases_tagged(files, LIVE_DAYS, Delivery).items(), key=lambda each: each[1].starts)
    days = {
        id: day
        for id, day in live
        if in_charge
        or (command not in WHAT_IFS and any(r.route.driver == me for r in day.live_runs))
    }
    if not days:
        return [Tell(me, Phrase("delivery.none"))] if is_command and body.text[:1] == "/" else None
    if command in WHAT_IFS:
        return _what_if(heard, days, here, from_the_plan)
    if command == "reopened":
        return _reopened(heard, days)
    text = " ".join((heard.reading.title if command else body.text).split())[:LONGEST_REPORT]
    if not text:
        return [Tell(me, Phrase("delivery.how.blocked"))]
    notice = RoadNotice(
        id=f"{me}:{keyed_id(heard.turn.key)}",
        text=text,
        stretches=(Stretch(Passage.CLOSED, bearing=prose.bearing_in(text)),),
        periods=(Period(heard.turn.at),),
        seen=True,
    )
    return [Tell(me, Phrase("delivery.reported")), Send(next(iter(days)), Reported(notice))]


def _reopened(heard: Heard, days: dict[str, Delivery]) -> list[Effect]:
    road = set(_words(heard.reading.title))
    effects: list[Effect] = [
        Send(id, Reopened(ids))
        for id, day in days.items()
        if (
            ids := tuple(each.id for each in day.reports if road and road <= set(_words(each.text)))
        )
    ]
    answer = "delivery.reopened" if effects else "delivery.how.reopened"
    return [Tell(heard.person.id, Phrase(answer)), *effects]


def _is_about_leaving(heard: Heard, files: Files) -> bool:
    """A bare "15 minutes earlier" is, while a route waits for their decision."""
    reading, days = heard.reading, heard.cases(files, Delivery).values()
    if reading.kind is not Kind.NONE or reading.command:
        return False
    is_deciding = any(run.decision for day in days for run in day.live_runs)
    return reading.task.action == "leave" or (is_deciding and not reading.task.action)


def _what_if(
    heard: Heard, days: dict[str, Delivery], here: Neighbourhood, from_the_plan: bool
) -> list[Effect]:
    me = heard.person.id
    for id, day in days.items():
        match _meaning(heard, day, here, from_the_plan):
            case None:
                continue
            case Reassigned() as handed:
                asking = if_reached(here, handed.driver, Phrase("delivery.noted.ask"))
                return [Tell(me, asking), Send(id, handed)]
            case Input() as other:
                return [Send(id, other)]
    return [Tell(me, Phrase(f"delivery.how.{heard.reading.command}"))]


def _meaning(heard: Heard, day: Delivery, here: Neighbourhood, from_the_plan: bool) -> Input | None:
    text, runs = heard.reading.title, day.live_runs
    found = _named(text, ((s.name, (run, s)) for run in runs for s in run.route.stops))
    run, stop = found or (None, None)
    rest = [word for word in _words(text) if not stop or word not in _words(stop.name)]
    labels = [(run.name, run) for run in runs]
    labels += ((here.name_of(run.route.driver), run) for run in runs)
    named = _named(" ".join(rest), labels)
    meant = named or _only([each for each in runs if each.decision]) or _only(runs)
    clock = _moved if from_the_plan else _clock
    change: Change | None = None
    match heard.reading.command:
        case "drop" if run and stop:
            change = Drop(run.name, (stop.id,))
        case "depart" if meant and (at := clock(heard, meant.route.leaves)):
            change = Leave(meant.name, at)
        case "window" if run and stop and (at := clock(heard, stop.closes or run.route.leaves)):
            change = Shift(run.name, ((stop.id, at),))
        case "reorder" if run and stop:
            change = Reorder(run.name, stop.id)
        case "reorder" if meant:
            change = Reorder(meant.name)
        case "hand" if run and stop:
            if named and named is not run:
                change = HandOver(run.name, stop.id, named.name)
        case "hand":
            return _whole_route(text, runs, here)
    return Proposed(heard.person.id, change) if change else None


def _whole_route(text: str, runs: list[Run], here: Neighbourhood) -> Input | None:
    run = _named(text, ((run.name, run) for run in runs))
    # Nothing is shown first, so a shared surname is not enough.
    called = (person for word in _words(text) for person in here.named(word))
    driver = _named(text, ((person.name, person.id) for person in called))
    return Reassigned(run.name, driver) if run and run.at_base and driver else None


def _moved(heard: Heard, planned: datetime) -> datetime | None:
    """The reader counted "15 minutes earlier" from when it was said."""
    when = heard.reading.when
    return planned + MINUTE * round((when.due - heard.turn.at) / MINUTE) if when else None


def _clock(heard: Heard, near: datetime) -> datetime | None:
    """A bare clock time is on the plan's day, and "8" is whichever 8 is nearer the plan."""
    when = heard.reading.when
    if when is None or when.names_day:
        return when.due if when else None
    at = datetime.combine(near.astimezone(when.due.tzinfo).date(), when.due.timetz())
    either = (at - HALF_A_DAY, at + HALF_A_DAY) if when.assumed is Assumption.AM_OR_PM else ()
    return min((at, *either), key=lambda each: abs(each - near))


def _named(text: str, things: Iterable[tuple[str, T]]) -> T | None:
    """The one whose name the text fits best. A tie is no answer."""
    said = set(_words(text))
    fits = [(len(said & (name := set(_words(label)))), name <= said, it) for label, it in things]
    best = max((fit[:2] for fit in fits if fit[0]), default=None)
    return _only(list({id(fit[2]): fit[2] for fit in fits if fit[:2] == best}.values()))


def _only(things: list[T]) -> T | None:
    return things[0] if len(things) == 1 else None


def _words(text: str) -> list[str]:
    return re.findall(r"[\w\u0900-\u0963]+", text.casefold())
