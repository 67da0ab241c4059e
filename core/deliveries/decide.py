"""A delivery day's rules, input by input."""

import msgspec
from msgspec.structs import replace

from core.cases import Answer, Input, Left, Opened, State, Tick, Undelivered
from core.deliveries import checks, decisions, driving, endings, recipients, telling
from core.deliveries.changes import Change
from core.deliveries.day import LINGERS, Delivery, Fate, Phase, Run, Topic, Worry
from core.deliveries.draft import Draft, choice
from core.deliveries.errands import Checked
from core.deliveries.notices import Passage, RoadNotice
from core.deliveries.plan import Snag
from core.deliveries.weekly import following
from core.effects import Outcome, Start
from core.jobs import Scene
from core.messages import Phrase, phrase, shortened
from core.questions import Choice

PLANNED = "delivery.planned"
MOST_REPORTS = 50


class RoadsChanged(Input, frozen=True):
    pass


class Reported(Input, frozen=True):
    notice: RoadNotice


class Reopened(Input, frozen=True):
    reports: tuple[str, ...]


class Proposed(Input, frozen=True):
    by: str
    change: Change


class Reassigned(Input, frozen=True):
    route: str
    driver: str


class CalledOff(Input, frozen=True):
    is_replaced: bool = False


def decide(day: Delivery, input: Input, scene: Scene) -> Outcome:
    draft, actor = Draft(day, scene), None
    match input:
        case Answer():
            actor = input.person
            _on_answer(draft, input)
        case _ if not day.is_live:
            pass
        case Opened() if day.state is State.PROPOSED:
            _offer_plan(draft)
        case Opened():
            _begin(draft)
        case Tick() if draft.now >= day.due + LINGERS:
            endings.run_out(draft)
        case Tick():
            for run in day.live_runs:
                if run.chase_at and run.chase_at <= draft.now:
                    driving.on_silence(draft, run)
        case Checked(query):
            actor = query.proposal.by if query.proposal else None
            checks.on_checked(draft, input)
        case RoadsChanged():
            draft.check(day.live_runs)
        case Reported(notice):
            draft.change(reports=(*day.reports, notice)[-MOST_REPORTS:])
            draft.check(day.live_runs)
        case Reopened(ids):
            draft.change(reports=tuple(each for each in day.reports if each.id not in ids))
            draft.check(day.live_runs)
        case Proposed(by, change):
            checks.propose(draft, by, change)
        case Reassigned(route, driver):
            _reassign(draft, day.runs[route], driver)
        case CalledOff(is_replaced):
            endings.call_off(draft, is_replaced)
        case Undelivered():
            _on_undelivered(draft, input)
        case Left(person):
            _on_left(draft, person)
    if draft.day.state is State.OPEN:
        endings.finish_runs(draft)
        for run in draft.day.runs.values():
            decisions.review(draft, run, actor)
        endings.finish_day(draft)
    return Outcome(draft.day, *draft.effects)


def _offer_plan(draft: Draft) -> None:
    lines = [
        phrase(
            "delivery.plan_line",
            route=run.name,
            driver=draft.here.name_of(run.route.driver),
            at=run.route.leaves,
            count=len(run.route.stops),
        )
        for run in draft.day.live_runs
    ]
    lines += [
        phrase(
            "delivery.plan_reordered",
            route=name,
            stops=[stop.name for stop in draft.day.runs[name].route.stops],
        )
        for name in draft.day.reordered
    ]
    routes = shortened(lines, telling.MOST_LINES)
    text = phrase("delivery.plan", day=draft.day.starts, routes=routes)
    choices = choice("yes", "once"), choice("weekly", "weekly"), Choice("no")
    draft.ask(draft.day.sender, Topic.PLAN, text, choices, is_reply=True)


def _begin(draft: Draft) -> None:
    draft.change(state=State.OPEN)
    for run in draft.day.live_runs:
        driving.begin(draft, run)
    draft.record("planned", routes=len(draft.day.runs))
    draft.check(draft.day.live_runs)


def _on_answer(draft: Draft, answer: Answer) -> None:
    topic, _, subject = answer.topic.partition(":")
    day, is_no = draft.day, answer.choice == "no"
    match topic:
        case Topic.PLAN if is_no:
            draft.tell(answer.person, Phrase("delivery.plan_dropped"))
            endings.call_off(draft, is_replaced=True)
        case Topic.PLAN:
            draft.tell(answer.person, Phrase("delivery.plan_started"))
            if answer.choice == "weekly":
                routes = tuple(run.route for run in day.live_runs)
                draft.effects.append(Start(following(routes, draft.here.zone)))
            _begin(draft)
        case Topic.DRIVE | Topic.LEAVE if is_no:
            driving.decline(draft, day.runs[subject])
        case Topic.DRIVE | Topic.LEAVE:
            (driving.agree if topic == Topic.DRIVE else driving.set_off)(draft, day.runs[subject])
            decisions.remind_driver(draft, draft.day.runs[subject])
        case Topic.STOP:
            driving.finish_stop(
                draft, day.runs[subject], Fate.NOBODY_HOME if is_no else Fate.DELIVERED
            )
        case Topic.RECEIPT:
            recipients.on_receipt(draft, answer.person, int(subject), not is_no)
        case Topic.APPROVE if is_no:
            draft.tell(answer.person, Phrase("delivery.unchanged"))
            checks.ask_again(draft, answer.person, day.proposals[subject].change)
        case Topic.APPROVE:
            checks.approve(draft, day.proposals[subject])
        case Topic.DECIDE:
            _on_decision(draft, day.runs[subject], answer)


def _on_decision(draft: Draft, run: Run, answer: Answer) -> None:
    draft.record("decided", route=run.name, choice=answer.choice)
    match answer.choice:
        case "try":
            checks.propose(draft, answer.person, msgspec.json.decode(answer.value, type=Change))
            return
        case "cancel":
            checks.propose(draft, answer.person, endings.dropping_all(run))
            return
        case "ask":
            _reassign(draft, run, answer.value)
        case "on_it":
            driving.give_more_time(draft, run)
        case "retry":
            draft.check([draft.put(run, decision=None, finding=None)])
        case "open" | "closed":
            ruling = Passage(answer.choice)
            doubts = (t for t in run.troubles if t.is_doubt)
            ids = (t.notice for t in doubts if ruling is Passage.OPEN or t.snag is Snag.UNSURE)
            draft.change(rulings=draft.day.rulings | dict.fromkeys(ids, ruling))
            if run.decision:  # they need not be told that they have settled it
                others = tuple(each for each in run.decision.asked if each != answer.person)
                draft.put(run, decision=replace(run.decision, asked=others))
            draft.check(draft.day.live_runs)
    draft.tell(answer.person, Phrase(f"delivery.noted.{answer.choice}"))


def _reassign(draft: Draft, run: Run, driver: str) -> None:
    if run.phase is not Phase.UNASKED and run.route.driver != driver:
        draft.tell(run.route.driver, phrase("delivery.not_needed", route=run.name), run)
    driving.ask_to_drive(draft, run, driver)


def _on_undelivered(draft: Draft, failed: Undelivered) -> None:
    topic, _, subject = (failed.topic or "").partition(":")
    run = draft.day.runs.get(subject)
    if run and topic == Topic.DECIDE:
        decisions.on_undelivered(draft, run)
    elif run and topic == Topic.DRIVE and run.phase is Phase.ASKED:
        driving.on_silence(draft, run)


def _on_left(draft: Draft, person: str) -> None:
    if draft.day.state is State.PROPOSED:
        if person == draft.day.sender:
            endings.call_off(draft, is_replaced=True)
        return
    for run in draft.day.live_runs:
        if run.decision and person in run.decision.asked:
            run = draft.put(run, decision=replace(run.decision, climbs_at=draft.now))
        if theirs := tuple(stop for stop in run.route.stops if stop.recipient == person):
            run = draft.put(run.past(theirs, Fate.DROPPED))
            driving.brief(draft, run, Phrase("delivery.one_fewer"))
            draft.check([run])
        if run.route.driver == person:
            driving.lose_driver(draft, draft.day.runs[run.name], Worry.NO_DRIVER)
