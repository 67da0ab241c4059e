"""Homes join a repair at any stage, and leave it when a person says so."""

from msgspec.structs import replace

from core.effects import Start
from core.messages import phrase
from core.reach.ways import can_be_reached
from core.repairs import booking, card, closing, planning
from core.repairs.draft import Draft
from core.repairs.repair import PLANNING, Home, Repair, Stage
from core.repairs.reports import Report, Scope

MOST_REPORTS_A_PERSON = 20


def reported(draft: Draft, report: Report) -> None:
    repair, person = draft.repair, report.person
    is_new = repair.home(report.home) is None
    reopens = repair.stage is Stage.CLOSED or (repair.stage is Stage.CONFIRMING and not is_new)
    draft.record("reported", person=person, text=report.text)
    # The ledger has every one; the case keeps only enough to link and show.
    if sum(each.person == person for each in repair.reports) < MOST_REPORTS_A_PERSON:
        draft.change(reports=(*repair.reports, report))
    if not is_new:
        closing.still_broken(draft, person)
        return
    _widen(draft, report)
    home = _home(draft, report, may_enter=repair.stage in PLANNING)
    draft.change(homes=(*repair.homes, home))
    if reopens:
        closing.still_broken(draft, person)
        return
    carry_on(draft)
    if report.group in card.groups_for(draft.repair, draft.here):
        return  # the card there says it all
    if repair.homes:
        draft.tell([person], phrase("repair.joined", status=draft.repair.status(draft.here, "")))
    else:
        key = "repair.noted_private" if repair.is_private else "repair.noted"
        draft.tell([person], phrase(key, status=draft.repair.status(draft.here, person)))


def must_enter(draft: Draft, home: str, by: str) -> None:
    label = draft.repair.labels([home])
    booking.call_off(draft, phrase("repair.why.another_home", homes=label))
    draft.mark([home], enter=True)
    if any(can_be_reached(draft.here, id) for id in draft.people_of([home])):
        draft.tell([by], phrase("repair.will_ask_home", homes=label))
    else:
        draft.tell([by], phrase("reach.cannot", names=label))
    planning.propose(draft)


def split(draft: Draft, home: str, by: str) -> None:
    """The home's reports become a repair of their own, and never rejoin by themselves."""
    repair = draft.repair
    reports = tuple(each for each in repair.reports if each.home == home)
    leaving = tuple(each for each in repair.homes if each.key == home)
    fault = reports[0].fault if reports else repair.fault
    own = Repair(
        fault=fault,
        opened_at=draft.now,
        reports=reports,
        homes=tuple(
            Home(key=home, label=h.label, enter=fault.scope is not Scope.COMMON) for h in leaving
        ),
        split_off=tuple(each.key for each in repair.homes if each.key != home),
    )
    draft.record("split", home=home)
    news = phrase("repair.split", what=repair.name(), homes=repair.labels([home]))
    draft.tell([by, *draft.people_of([home])], news)
    draft.change(split_off=(*repair.split_off, home))
    leave(draft, home)
    draft.effects.append(Start(own))


def absorb(draft: Draft, other: Repair, by: str) -> None:
    repair = draft.repair
    for report in other.reports:
        _widen(draft, report)
    may_enter = repair.stage in PLANNING and draft.repair.fault.scope is not Scope.COMMON
    joining = [
        replace(home, enter=home.enter and may_enter, confirmed=False)
        for home in other.homes
        if repair.home(home.key) is None
    ]
    homes = (*repair.homes, *joining)
    apart = {*repair.split_off, *other.split_off} - {home.key for home in homes}
    reports = sorted((*repair.reports, *other.reports), key=lambda report: report.at)
    draft.change(reports=tuple(reports), homes=homes, split_off=tuple(sorted(apart)))
    draft.record("merged")
    carry_on(draft)
    news = phrase("repair.merged", status=draft.repair.status(draft.here, ""))
    draft.tell([by, *draft.people_of(home.key for home in other.homes)], news)


def leave(draft: Draft, home: str) -> None:
    repair, plan = draft.repair, draft.repair.plan
    rest = tuple(each for each in repair.homes if each.key != home)
    if not rest:
        closing.drop(draft, tell=False)
        return
    leavers = draft.people_of([home])
    draft.change(homes=rest, reports=tuple(each for each in repair.reports if each.home != home))
    if plan and repair.stage is Stage.BOOKED and home in plan.terms.homes:
        # One door fewer needs no new yes, but the vendor must know not to knock at it.
        homes = tuple(each for each in plan.terms.homes if each != home)
        smaller = replace(plan, terms=replace(plan.terms, homes=homes))
        draft.change(plan=smaller)
        booking.uninvite(draft, plan, leavers, phrase("repair.why.not_your_home"))
        booking.send_order(draft, smaller)
    closing.close_if_all_confirmed(draft)
    carry_on(draft)


def moved_out(draft: Draft, home: str) -> None:
    """Nobody on the roster lives there now. A reporter whose home was corrected stays in."""
    for report in draft.repair.reports:
        if report.home == home and report.person in draft.here.people:
            moved = replace(report, home=draft.home_of(report.person))
            draft.change(reports=(*draft.repair.reports, moved))
            if draft.repair.home(moved.home) is None:
                new = _home(draft, moved, may_enter=draft.repair.stage in PLANNING)
                draft.change(homes=(*draft.repair.homes, new))
    leave(draft, home)


def carry_on(draft: Draft) -> None:
    if draft.repair.stage in PLANNING:
        planning.propose(draft)


def _widen(draft: Draft, report: Report) -> None:
    """A second home makes a flat's fault a shared one."""
    repair = draft.repair
    if repair.is_private and repair.homes and repair.home(report.home) is None:
        shared = report.fault if report.fault.scope is not Scope.FLAT else repair.fault
        scope = Scope.COMMON if shared.scope is Scope.COMMON else Scope.HOMES
        draft.change(fault=replace(shared, scope=scope, room=None, may_be_shared=False))


def _home(draft: Draft, report: Report, may_enter: bool) -> Home:
    """After approval, a new home is entered only if the vendor or the committee asks for it."""
    person, enter = draft.here.people[report.person], draft.must_enter_for(report.person)
    return Home(key=report.home, label=person.home or person.name, enter=enter and may_enter)
