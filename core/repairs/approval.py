"""Only the committee can spend, and only once every home to be entered has agreed."""

from msgspec.structs import replace

from core.repairs import booking
from core.repairs.draft import Draft
from core.repairs.policy import committee, stewards
from core.repairs.repair import Obstacle, Plan, Stage


def seek(draft: Draft) -> None:
    plan = draft.repair.plan
    assert plan is not None
    if plan.homes_to_ask():
        return
    if len(plan.approvers) >= approvals_needed(draft, plan):
        booking.book(draft, plan)
    else:
        draft.keep_waiting(Stage.APPROVAL, None if approvers(draft, plan) else Obstacle.NO_APPROVER)


def approve(draft: Draft, plan: Plan, person: str) -> None:
    draft.change(plan=replace(plan, approvers=(*plan.approvers, person)))
    draft.record("approved", terms=plan.terms)
    draft.wait(Stage.APPROVAL)
    seek(draft)


def approvals_needed(draft: Draft, plan: Plan) -> int:
    cap = draft.policy.spending_cap
    return 2 if cap is not None and plan.terms.quote.amount > cap else 1


def approvers(draft: Draft, plan: Plan) -> list[str]:
    """Who is asked next. Nobody approves twice, or approves their own quote."""
    here, vendor, name = draft.here, plan.terms.quote.vendor, draft.policy.second_approver
    named = [person.id for person in here.named(name)] if name else []
    if not plan.approvers:
        return committee(here, but=vendor)
    if name and set(named).isdisjoint(plan.approvers):
        second = named if len(named) == 1 else []
    else:
        second = stewards(here)
    return [id for id in second if id != vendor and id not in plan.approvers]
