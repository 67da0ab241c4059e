"""Which rule answers each thing that can happen to a repair."""

from msgspec.structs import replace

from core.cases import Answer, Input, Opened, Tick, Undelivered
from core.effects import Card, Outcome
from core.jobs import Scene
from core.messages import phrase
from core.people import Role
from core.repairs import (
    approval,
    asking,
    booking,
    card,
    closing,
    consent,
    digest,
    inputs,
    joining,
    obstacles,
    planning,
    quotes,
    shut_doors,
    visit,
)
from core.repairs.draft import Draft
from core.repairs.policy import recorders_for, stewards
from core.repairs.repair import PLANNING, Obstacle, Quote, Repair, Stage


def decide(repair: Repair, input: Input, scene: Scene) -> Outcome:
    draft, remind = Draft(repair, scene), False
    # After "seen to", the committee's question comes back only with the next reminder.
    if isinstance(input, Answer) and input.choice != obstacles.SEEN_TO.name:
        draft.ask_afresh(input.topic)
    plan = repair.plan
    if repair.stage in PLANNING and plan and plan.terms.when.start <= scene.now:
        planning.lapse(draft, plan)
        if isinstance(input, (Tick, Answer)):
            return _settle(draft, repair, remind)
    match input:
        case Opened():
            _open(draft)
        case Tick():
            remind = _on_timer(draft)
        case Answer():
            _on_answer(draft, input)
        case _:
            _on_news(draft, input)
    return _settle(draft, repair, remind)


def _open(draft: Draft) -> None:
    draft.record("opened", category=draft.repair.fault.category)
    draft.effects.append(digest.next_digest(draft.now, draft.here))
    if draft.repair.homes:  # split from another
        planning.propose(draft)
    else:
        (report,) = draft.repair.reports
        draft.change(reports=())
        joining.reported(draft, report)


def _on_timer(draft: Draft) -> bool:
    repair = draft.repair
    if not repair.is_open:
        draft.change(wake_at=None)
        return False
    if repair.plan and repair.stage is Stage.BOOKED:
        visit.overdue(draft, repair.plan)
        return True
    return obstacles.on_silence(draft)


def _on_answer(draft: Draft, answer: Answer) -> None:
    plan, person = draft.repair.plan, answer.person
    match answer.topic.partition(":")[0], answer.choice:
        case "quote", "contract":
            quotes.take(draft, Quote(answer.value, None), person)
        case "quote", _:
            quotes.pass_over(draft, answer.value)
        case "compare", _:
            quotes.prefer(draft, answer.value)
        case "hours", _:
            consent.any_time(draft, person)
        case "consent", "yes" if plan:
            consent.agree(draft, plan, person)
        case "consent" | "withdraw", _ if plan:
            consent.refuse(draft, plan, person)
        case "away", "no" if plan:
            shut_doors.cannot_let_in(draft, plan, person)
        case "away", _ if plan:
            shut_doors.doubt(draft, plan, person, is_in_doubt=False)
        case "move", "move" if plan:
            shut_doors.move(draft, plan)
        case "move", _ if plan:
            shut_doors.keep(draft, plan)
        case "approve", "yes" if plan:
            approval.approve(draft, plan, person)
        case "approve", _ if plan:
            quotes.turn_down(draft, plan)
        case "visit", "done":
            visit.done(draft, person)
        case "visit", _ if plan:
            visit.delayed(draft, plan, None)
        case "fixed", "cancel":
            _on_news(draft, inputs.ReportWithdrawn(person))
        case "fixed", "yes" | "done":
            closing.confirm(draft, person)
        case "fixed", _:
            closing.still_broken(draft, person)
        case "obstacle", choice:
            obstacles.decided(draft, choice, person)


def _on_news(draft: Draft, input: Input) -> None:
    repair, plan = draft.repair, draft.repair.plan
    match input:
        case inputs.Reported(report):
            joining.reported(draft, report)
        case inputs.StillBroken(person):
            closing.still_broken(draft, person)
        case _ if not repair.is_open:
            pass
        case inputs.Quoted(quote, by):
            quotes.take(draft, quote, by)
        case inputs.Delayed(until) if plan:
            visit.delayed(draft, plan, until)
        case inputs.RunningLate(minutes) if plan:
            visit.running_late(draft, plan, minutes)
        case inputs.VendorBusy(spans):
            draft.change(ruled_out=(*repair.ruled_out, *spans))
            joining.carry_on(draft)
        case inputs.NoShow(person) if plan and repair.stage is Stage.BOOKED:
            visit.no_show(draft, plan, person)
        case inputs.WorkDone(by) if visit.vendor_at_work(repair):
            visit.done(draft, by)
        case inputs.Working(person) if repair.stage is Stage.CONFIRMING:
            closing.confirm(draft, person)
        case inputs.Working(person):  # no work has been done, so words alone do not end it
            draft.mark([draft.home_of(person)], says_fixed=True)
            draft.ask_afresh(f"fixed:{person}")
        case inputs.ConsentWithdrawn(person) if plan:
            shut_doors.cannot_let_in(draft, plan, person)
        case inputs.SpokeOfTheDay(person) if plan:
            shut_doors.doubt(draft, plan, person, is_in_doubt=True)
            draft.ask_afresh(f"away:{person}")
        case inputs.ReportWithdrawn(person):
            draft.tell([person], phrase("repair.report_withdrawn", what=repair.name()))
            joining.leave(draft, draft.home_of(person))
        case inputs.MustEnter(home, by):
            joining.must_enter(draft, home, by)
        case inputs.Split(home, by):
            joining.split(draft, home, by)
        case inputs.Absorb(other, by):
            joining.absorb(draft, other, by)
        case inputs.Merged(into):
            draft.record("merged_into", case=into)
            closing.drop(draft, tell=False)
        case inputs.RosterChanged():
            _follow_the_roster(draft)
        case Undelivered(topic=str()) if repair.waiting_for == (input.person,):
            if repair.obstacle is None and repair.stage is not Stage.BOOKED:
                draft.change(obstacle=Obstacle.SILENCE)


def _follow_the_roster(draft: Draft) -> None:
    vendors = {vendor.id for vendor in draft.here.with_role(Role.VENDOR)}
    repair, plan = draft.repair, draft.repair.plan
    if plan and repair.stage is Stage.BOOKED and plan.terms.quote.vendor not in vendors:
        booking.call_off(draft, phrase("repair.why.vendor_left"))
        planning.propose(draft)
    for home in repair.homes:
        if draft.repair.is_open and not draft.living_in(home.key):
            joining.moved_out(draft, home.key)
    if plan := draft.repair.plan:
        consent.lapse_with_those_who_left(draft, plan)
    joining.carry_on(draft)


def _settle(draft: Draft, before: Repair, remind: bool) -> Outcome:
    """Bring the questions, the timer and the card into line with the repair as it now is."""
    questions, here = asking.open_questions(draft), draft.here
    already = set(draft.repair.asked)
    for asked, ask in questions.items():
        if asked not in already:
            draft.effects.append(ask)
        elif remind and asked.awaited and _is_reminded(draft, asked.topic):
            again = replace(ask, text=phrase("repair.reminder", question=ask.text))
            draft.effects.append(ask if draft.repair.stage is Stage.BOOKED else again)
    repair, plan = draft.repair, draft.repair.plan
    if plan and repair.wake_at and repair.stage in PLANNING:
        draft.change(wake_at=min(repair.wake_at, plan.terms.when.start))
    vendors = [each.vendor for each in repair.quotes[: None if repair.stage in PLANNING else 1]]
    doers = _doers(draft)
    involved = (*draft.affected, *stewards(here), *vendors, *doers, *(q.person for q in questions))
    draft.change(
        asked=tuple(questions),
        involved=tuple(dict.fromkeys(involved)),
        doers=doers,
        cards=card.groups_for(repair, here),
    )
    shown = card.status(draft.repair, here, "")
    has_changed = shown != card.status(before, here, "")
    for group in draft.repair.cards:
        if has_changed or group not in before.cards:
            draft.effects.append(Card(group, shown))
    return Outcome(draft.repair, *draft.effects)


def _is_reminded(draft: Draft, topic: str) -> bool:
    """Once it is with the committee, or with the homes for want of one, nobody else is pressed."""
    return (
        draft.repair.obstacle is None
        or topic.startswith(("obstacle", "approve"))
        or (topic.startswith("fixed") and not stewards(draft.here))
    )


def _doers(draft: Draft) -> tuple[str, ...]:
    """Whose bare "done" could mean this repair."""
    repair, here = draft.repair, draft.here
    if repair.stage is Stage.CONFIRMING:
        return tuple(draft.people_of(repair.unconfirmed))
    vendor = here.people.get(visit.vendor_at_work(repair) or "")
    if vendor is None:
        return ()
    return (vendor.id, *recorders_for(vendor, here))
