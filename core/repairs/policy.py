"""The settings for repairs, and who does what."""

from datetime import timedelta
from decimal import Decimal
from typing import Annotated, ClassVar

from msgspec import Meta

from core.neighbourhoods import Neighbourhood, Policy
from core.people import SECRETARIES, Person, Role
from core.reach.secretary import in_charge
from core.reach.ways import can_be_reached
from core.repairs.reports import Fault, home_of

STEWARDS = (Role.COMMITTEE, *SECRETARIES)
_OUTSIDERS = {Role.VENDOR, Role.CONTACT}

Hours = Annotated[int, Meta(ge=1, le=336)]


class RepairPolicy(Policy, frozen=True):
    section: ClassVar[str] = "repairs"

    spending_cap: Decimal | None = None
    """Above this, a second person must approve too."""
    second_approver: str | None = None
    """A name. With none, any other member of the committee, or a secretary."""
    visit_minutes: Annotated[int, Meta(ge=15, le=600)] = 60
    notice_hours: Hours = 3
    remind_hours: Hours = 4
    confirm_hours: Hours = 12
    search_days: Annotated[int, Meta(ge=1, le=60)] = 14
    reopen_days: Annotated[int, Meta(ge=1, le=90)] = 7

    def __post_init__(self) -> None:
        cap = self.spending_cap
        if cap is not None and not (Decimal(cap).is_finite() and cap >= 0):
            raise ValueError("spending_cap must be an amount of 0 or more")

    @property
    def visit(self) -> timedelta:
        return timedelta(minutes=self.visit_minutes)


def _ids(people: list[Person]) -> list[str]:
    return [person.id for person in people]


def stewards(here: Neighbourhood) -> list[str]:
    return _ids(here.with_role(*STEWARDS))


def is_steward(person: Person) -> bool:
    return person.has_role(*STEWARDS)


def committee(here: Neighbourhood, but: str | None = None) -> list[str]:
    """With no committee, the secretary decides. `but` keeps a vendor from their own approval."""
    for roles in ((Role.COMMITTEE,), SECRETARIES):
        if members := [id for id in _ids(here.with_role(*roles)) if id != but]:
            return members
    return []


def recorders_for(vendor: Person, here: Neighbourhood) -> list[str]:
    """Who rings a vendor who cannot be written to, and records the answers."""
    if vendor.channel != "call" and can_be_reached(here, vendor.id):
        return []
    return [person.id for person in in_charge(here, besides=vendor.id)]


def is_resident(person: Person) -> bool:
    """A son abroad may have his mother's flat on the roster."""
    return not _OUTSIDERS.issuperset(person.roles)


def residents(here: Neighbourhood) -> dict[str, list[Person]]:
    """Who answers for each home."""
    homes: dict[str, list[Person]] = {}
    for person in here.people.values():
        if not person.home or is_resident(person):
            homes.setdefault(home_of(person), []).append(person)
    return homes


def vendors_for(fault: Fault, here: Neighbourhood) -> list[str]:
    stems = [fault.category, *fault.trades]
    return [
        vendor.id
        for vendor in here.with_role(Role.VENDOR)
        if not vendor.trades
        or any(stem in trade.casefold() for trade in vendor.trades for stem in stems)
    ]
