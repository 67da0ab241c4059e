"""Only a home can let someone in."""

from msgspec.structs import replace

from core.messages import phrase
from core.repairs import approval, booking, planning
from core.repairs.draft import Draft
from core.repairs.repair import Plan, Span, Stage


def agree(draft: Draft, plan: Plan, person: str) -> None:
    home = draft.home_of(person)
    agreed = replace(plan, agreed=plan.agreed | {home: person})
    draft.change(plan=agreed)
    if set(agreed.homes_to_ask()) - set(plan.homes_to_ask()):  # the exceptions are settled
        draft.wait(Stage.CONSENT)
    draft.record("consented", home=home, terms=plan.terms)
    approval.seek(draft)


def refuse(draft: Draft, plan: Plan, person: str) -> None:
    """That time is not offered again, and the home's usual hours stay as they are."""
    home, when = draft.home_of(person), plan.terms.when
    if home not in plan.terms.exceptions:
        # It was within their usual hours, so an hour later would be no better.
        when = Span(draft.midnight_after(when.start, 0), draft.midnight_after(when.start))
        draft.change(tries=draft.repair.tries + 1)
    agreed = {each: by for each, by in plan.agreed.items() if each != home}
    draft.change(ruled_out=(*draft.repair.ruled_out, when), plan=replace(plan, agreed=agreed))
    draft.mark([home], firm=True)
    draft.record("refused", home=home, terms=plan.terms)
    draft.tell([person], phrase("repair.refusal_noted"))
    planning.propose(draft)


def lapse_with_those_who_left(draft: Draft, plan: Plan) -> None:
    """A yes is one person's, and does not pass to whoever lives there next."""
    homes = (home for home in plan.terms.homes if home in plan.agreed)
    lapsed = [home for home in homes if plan.agreed[home] not in draft.people_of([home])]
    if not lapsed:
        return
    if draft.repair.stage is Stage.BOOKED:
        booking.call_off(draft, phrase("repair.why.moved_out", homes=draft.repair.labels(lapsed)))
        planning.propose(draft)
    else:
        agreed = {home: by for home, by in plan.agreed.items() if home not in lapsed}
        draft.change(plan=replace(plan, agreed=agreed, approvers=()))
        draft.wait(Stage.CONSENT)


def any_time(draft: Draft, person: str) -> None:
    draft.mark([draft.home_of(person)], any_time=True)
    planning.propose(draft)
