"""An approved visit: its work order, and invitations that follow the plan."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct, to_builtins

from core.messages import Attachment, Phrase, phrase
from core.repairs.draft import Draft
from core.repairs.policy import committee
from core.repairs.repair import Plan, Quote, Span, Stage


class WorkOrder(Struct, frozen=True, kw_only=True):
    number: str
    neighbourhood: str
    issued: datetime
    what: Phrase
    reported: str
    vendor: str
    when: Span
    homes: list[str]
    cost: str | Phrase
    approvers: list[str]


def book(draft: Draft, plan: Plan) -> None:
    draft.wait(Stage.BOOKED)
    draft.change(wake_at=plan.terms.when.end, tries=0)
    draft.record("booked", terms=plan.terms, approvers=plan.approvers)
    send_order(draft, plan, plan.approvers)
    news = describe(draft, plan, "repair.booked")
    _invite(draft, plan, draft.people_of(plan.terms.homes), news)
    if (vendor := plan.terms.quote.vendor) not in draft.people_of(plan.terms.homes):
        _invite(draft, plan, [vendor], describe(draft, plan, "repair.for_calendar"), silent=True)
    if not draft.repair.visits:
        passed_over = (quote.vendor for quote in draft.repair.quotes if quote.vendor != vendor)
        draft.tell(passed_over, phrase("repair.not_chosen", what=draft.repair.name()), silent=True)
    others = (home.key for home in draft.repair.homes if home.key not in plan.terms.homes)
    draft.tell(
        (id for id in draft.people_of(others) if id not in plan.approvers), news, silent=True
    )


def send_order(draft: Draft, plan: Plan, also_to: Iterable[str] = ()) -> None:
    draft.change(sequence=draft.repair.sequence + 1)
    repair, here, terms = draft.repair, draft.here, plan.terms
    order = WorkOrder(
        number=f"{draft.id[-6:].upper()}-{repair.sequence}",
        neighbourhood=here.name,
        issued=draft.now,
        what=phrase("repair.heading", what=repair.name()),
        reported=repair.words,
        vendor=here.name_of(terms.quote.vendor),
        when=terms.when,
        homes=repair.labels(terms.homes),
        cost=_cost(draft, terms.quote),
        approvers=[here.name_of(id) for id in plan.approvers],
    )
    attachment = Attachment("work_order", to_builtins(order))
    text = describe(draft, plan, "repair.work_order")
    draft.tell([terms.quote.vendor, *also_to], text, attachment=attachment)


def call_off(draft: Draft, why: Phrase, tell_committee: bool = True) -> None:
    """End the approved visit, if there is one. Its consents and approvals end with it."""
    plan = draft.repair.plan
    if plan and draft.repair.stage is Stage.BOOKED:
        invited = [*draft.people_of(plan.terms.homes), plan.terms.quote.vendor]
        news = uninvite(draft, plan, invited, why)
        # A home that is not entered was told of the visit too, and would wait for it.
        others = draft.affected
        others += committee(draft.here) if tell_committee else []
        draft.tell((id for id in others if id not in invited), news)
        draft.record("called_off", terms=plan.terms)
        draft.change(plan=None)


def uninvite(draft: Draft, plan: Plan, people: Iterable[str], why: Phrase) -> Phrase:
    draft.change(sequence=draft.repair.sequence + 1)
    start = plan.terms.when.start
    news = phrase("repair.called_off", what=draft.repair.name(), start=start, why=why)
    _invite(draft, plan, people, news, cancelled=True)
    return news


def free_the_time(draft: Draft, plan: Plan) -> None:
    """The work was done early, so the visit leaves people's calendars."""
    draft.change(sequence=draft.repair.sequence + 1)
    news = describe(draft, plan, "repair.done_early")
    _invite(draft, plan, draft.people_of(plan.terms.homes), news, cancelled=True, silent=True)


def describe(draft: Draft, plan: Plan, key: str) -> Phrase:
    """A phrase with the terms in full, so that nobody says yes to what they were not shown."""
    terms = plan.terms
    homes = draft.repair.labels(terms.homes)
    return phrase(
        key,
        what=draft.repair.name(),
        vendor=draft.here.name_of(terms.quote.vendor),
        start=terms.when.start,
        end=terms.when.end,
        cost=_cost(draft, terms.quote),
        entry=phrase("repair.entering", homes=homes) if homes else phrase("repair.no_entry"),
    )


def _cost(draft: Draft, quote: Quote) -> str | Phrase:
    is_return = draft.repair.spent_on(quote.vendor) > 0
    return phrase("repair.in_all", cost=quote.cost()) if is_return else quote.cost()


def _invite(
    draft: Draft,
    plan: Plan,
    people: Iterable[str],
    text: Phrase,
    cancelled: bool = False,
    silent: bool = False,
) -> None:
    vendor = draft.here.name_of(plan.terms.quote.vendor)
    event = {
        "uid": draft.id,
        "sequence": draft.repair.sequence,
        "start": plan.terms.when.start,
        "end": plan.terms.when.end,
        "summary": phrase("repair.event", what=draft.repair.name(), vendor=vendor),
        "place": draft.here.name,
        "cancelled": cancelled,
    }
    draft.tell(people, text, silent=silent, attachment=Attachment("calendar", to_builtins(event)))
