"""A home that said yes finds that it cannot let the vendor in."""

from msgspec.structs import replace

from core.messages import Phrase, phrase
from core.repairs import booking, consent, planning
from core.repairs.draft import Draft
from core.repairs.repair import Plan, Span, Stage


def doubt(draft: Draft, plan: Plan, person: str, is_in_doubt: bool) -> None:
    others = tuple(id for id in plan.in_doubt if id != person)
    draft.change(plan=replace(plan, in_doubt=(*others, person) if is_in_doubt else others))


def cannot_let_in(draft: Draft, plan: Plan, person: str) -> None:
    """Until approval that is the home's own choice. After it, the committee decides on the date."""
    if draft.repair.stage is not Stage.BOOKED:
        consent.refuse(draft, plan, person)
        return
    shut = tuple(dict.fromkeys((*plan.shut, draft.home_of(person))))
    doubt(draft, replace(plan, shut=shut), person, is_in_doubt=False)
    draft.tell([person], Phrase("repair.already_approved"))


def move(draft: Draft, plan: Plan) -> None:
    start = plan.terms.when.start
    booking.call_off(draft, phrase("repair.why.shut", homes=draft.repair.labels(plan.shut)))
    day = Span(draft.midnight_after(start, 0), draft.midnight_after(start))
    draft.change(ruled_out=(*draft.repair.ruled_out, day))
    planning.propose(draft)


def keep(draft: Draft, plan: Plan) -> None:
    draft.tell(draft.people_of(plan.shut), about(draft, plan, "repair.visit_kept"))
    draft.tell([plan.terms.quote.vendor], about(draft, plan, "repair.may_be_shut"))
    draft.change(plan=replace(plan, shut=()))


def about(draft: Draft, plan: Plan, key: str) -> Phrase:
    return phrase(
        key,
        what=draft.repair.name(),
        vendor=draft.here.name_of(plan.terms.quote.vendor),
        start=plan.terms.when.start,
        homes=draft.repair.labels(plan.shut),
    )
