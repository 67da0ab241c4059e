"""Where a repair stands and whose turn it is, for the group's card and for "any update?"."""

from collections.abc import Sequence

from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.repairs.policy import stewards
from core.repairs.repair import Obstacle, Repair, Stage


def status(repair: Repair, here: Neighbourhood, reader: str) -> Phrase:
    """Only those in the repair see which homes are awaited: nobody is shamed in public."""
    step = _step(repair, here, named=reader in repair.involved)
    if repair.obstacle and not stewards(here):
        step = phrase("repair.step.nobody_in_charge")
    elif repair.obstacle is Obstacle.SILENCE:
        is_theirs = repair.stage is Stage.APPROVAL
        step = phrase(f"repair.step.{'overdue' if is_theirs else 'stuck_waiting'}", step=step)
    elif repair.obstacle:
        step = phrase("repair.step.stuck")
    return phrase("repair.status", what=repair.name(), count=len(repair.homes), step=step)


def _step(repair: Repair, here: Neighbourhood, named: bool) -> Phrase:
    def homes(keys: Sequence[str]) -> list[str] | Phrase:
        return repair.labels(keys) if named else phrase("repair.homes", count=len(keys))

    if plan := repair.plan:
        terms, vendor = plan.terms, here.name_of(plan.terms.quote.vendor)
        return phrase(
            f"repair.step.{repair.stage.value}",
            homes=homes(plan.homes_to_ask()),
            vendor=vendor,
            start=terms.when.start,
            cost=terms.quote.cost(),
        )
    match repair.stage:
        case Stage.CONFIRMING:
            vendor = here.name_of(repair.visits[-1].quote.vendor)
            return phrase("repair.step.confirming", vendor=vendor, homes=homes(repair.unconfirmed))
        case Stage.CLOSED if repair.unconfirmed:
            return phrase("repair.step.closed_unconfirmed", homes=homes(repair.unconfirmed))
    return Phrase(f"repair.step.{repair.stage.value}")


def groups_for(repair: Repair, here: Neighbourhood) -> tuple[str, ...]:
    """Where it was reported or, if only in private, the neighbourhood's one group."""
    if repair.is_private:
        return ()
    chats = [group.id for group in here.chats()]
    said_in = {*repair.cards, *(report.group for report in repair.reports)}
    return tuple(id for id in chats if id in said_in or len(chats) == 1)
