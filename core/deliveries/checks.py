"""What follows from a check on the map: nothing, a detour, or a what-if's result."""

from msgspec.structs import replace

from core.deliveries import decisions, driving, recipients, telling
from core.deliveries.changes import Change, Drop, HandOver, Leave
from core.deliveries.day import Phase, Run, Topic
from core.deliveries.draft import Draft, choice
from core.deliveries.errands import Checked, Finding, Proposal
from core.deliveries.plan import Route, Snag
from core.effects import Tell
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice


def on_checked(draft: Draft, checked: Checked) -> None:
    runs, proposal = draft.day.runs, checked.query.proposal
    current = {name for name, seen in checked.query.versions.items() if runs[name].version == seen}
    if proposal is None:
        for finding in checked.findings:
            if finding.verdict.route in current:
                _adopt(draft, runs[finding.verdict.route], finding)
    elif len(current) < len(checked.query.versions):  # the roads or the route changed meanwhile
        propose(draft, proposal.by, proposal.change)
    elif not all(finding.verdict.works for finding in checked.findings):
        _refuse(draft, proposal, checked)
    elif proposal.routes:
        _apply(draft, proposal, checked)
    else:
        _show(draft, replace(proposal, routes=checked.routes), checked)


def propose(draft: Draft, by: str, change: Change) -> None:
    names = [change.route, *([change.to] if isinstance(change, HandOver) else [])]
    runs = [draft.day.runs[name] for name in names]
    if any(run.phase is Phase.FINISHED for run in runs):
        draft.tell(by, Phrase("delivery.refused.finished"))
    elif isinstance(change, Leave | HandOver) and not all(run.at_base for run in runs):
        draft.tell(by, Phrase("delivery.refused.has_left"))
    elif isinstance(change, Leave) and change.at < draft.now:
        draft.tell(by, Phrase("delivery.refused.past"))
    else:
        draft.query(runs, Proposal(by, change))
        return
    ask_again(draft, by, change)


def approve(draft: Draft, proposal: Proposal) -> None:
    """The exact routes that were shown are checked once more, since time has passed."""
    draft.query([draft.day.runs[route.name] for route in proposal.routes], proposal)


def ask_again(draft: Draft, by: str, change: Change) -> None:
    draft.change(proposals={who: p for who, p in draft.day.proposals.items() if who != by})
    if (run := draft.day.runs[change.route]).decision:
        decisions.ask(draft, run, by)


def _adopt(draft: Draft, run: Run, finding: Finding, news: Phrase | None = None) -> None:
    verdict, before = finding.verdict, run
    if run.finding is None or run.finding.verdict.impact is not verdict.impact:
        draft.record("checked", route=run.name, impact=verdict.impact, avoided=len(verdict.avoided))
    if any(trouble.snag is Snag.UNCHECKED for trouble in verdict.troubles):
        finding = Finding(replace(verdict, visits=tuple(run.visits.values())))
    run = draft.put(run, finding=finding)
    if run.troubles and run.at_base and not news:
        return  # nothing is applied until someone has decided
    ways = {stop: visit.via for stop, visit in before.visits.items()}
    has_moved = any(visit.via != ways.get(visit.stop, ()) for visit in verdict.visits)
    if not run.troubles:
        run = draft.put(run, warned=False)
    if not news and verdict.avoided and (has_moved or (before.troubles and not run.troubles)):
        news = phrase("delivery.rerouted", closures=verdict.avoided)
    elif not news and not run.troubles and (has_moved or before.warned):
        news = Phrase("delivery.clear")
    if news:
        driving.brief(draft, run, news)
    recipients.tell_times(draft, run)


def _refuse(draft: Draft, proposal: Proposal, checked: Checked) -> None:
    routes = {name: run.route for name, run in draft.day.runs.items()}
    routes |= {route.name: route for route in checked.routes}
    verdicts = [finding.verdict for finding in checked.findings]
    reasons = [line for v in verdicts for line in telling.troubles(routes[v.route], v.troubles)]
    change = telling.change(proposal.change, draft.day.runs, draft.here)
    text = phrase("delivery.refused.fails", change=change, reasons=reasons)
    draft.effects.append(Tell(proposal.by, text, Urgency.REPLY))
    ask_again(draft, proposal.by, proposal.change)


def _show(draft: Draft, proposal: Proposal, checked: Checked) -> None:
    draft.change(proposals=draft.day.proposals | {proposal.by: proposal})
    lines = []
    for route, finding in zip(checked.routes, checked.findings, strict=True):
        visits = {visit.stop: visit for visit in finding.verdict.visits}
        stops = telling.itinerary(route, visits, addresses=False)
        stops += telling.troubles(route, finding.verdict.troubles)
        key = "delivery.result" if stops else "delivery.result_empty"
        lines.append(phrase(key, route=route.name, stops=stops))
    change = telling.change(proposal.change, draft.day.runs, draft.here)
    text = phrase("delivery.would_work", change=change, first=lines[0], second=(*lines[1:],))
    choices = choice("yes", "approve"), Choice("no")
    draft.ask(proposal.by, Topic.APPROVE.on(proposal.by), text, choices, is_reply=True)


def _apply(draft: Draft, proposal: Proposal, checked: Checked) -> None:
    change = proposal.change
    what = telling.change(change, draft.day.runs, draft.here)
    news = phrase("delivery.changed", name=draft.here.name_of(proposal.by), change=what)
    draft.record("changed", by=proposal.by, change=change)
    draft.change(proposals={})
    unaware: list[str] = []
    for route, finding in zip(checked.routes, checked.findings, strict=True):
        run = draft.day.runs[route.name]
        if isinstance(change, Drop):
            dropped = tuple(stop for stop in run.route.stops if stop.id in change.stops)
            unaware += (stop.name for stop in dropped if not stop.recipient)
            run = recipients.drop(draft, run, dropped)
        _adopt(draft, _onto(draft, run, route, isinstance(change, Leave)), finding, news)
    key = "delivery.applied_but" if unaware else "delivery.applied"
    draft.effects.append(Tell(proposal.by, phrase(key, names=unaware), Urgency.REPLY))


def _onto(draft: Draft, run: Run, route: Route, is_new_time: bool) -> Run:
    route = replace(route, driver=run.route.driver)  # who may have changed during the check
    run = draft.put(run, route=route, version=run.version + 1)
    if is_new_time and run.phase is not Phase.UNASKED:  # the driver's yes was for the old time
        driving.ask_to_drive(draft, run, route.driver)
    return draft.day.runs[run.name]
