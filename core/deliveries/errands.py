"""The slow work that deliveries need, and what comes back from it."""

from datetime import datetime
from typing import ClassVar, Self

from msgspec import Struct

from core.cases import Input
from core.deliveries.changes import Change
from core.deliveries.notices import Point, RoadNotice
from core.deliveries.plan import Route, Snag, Trouble, Verdict
from core.deliveries.policy import DeliveryPolicy
from core.effects import Errand, Favour
from core.people import Address
from core.turns import File


class ReadPlan(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "read_delivery_plan"

    via: Address
    file: File


class Validators(Struct, frozen=True, omit_defaults=True):
    """What lets a feed answer "nothing has changed"."""

    etag: str = ""
    modified: str = ""


class PollFeed(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "poll_road_feed"

    key: str
    neighbourhood: str
    case_id: str
    url: str
    zone: str
    policy: DeliveryPolicy
    validators: Validators
    known: tuple[RoadNotice, ...]
    """So that a model reads each notice only once."""


class Polled(Input, frozen=True):
    notices: tuple[RoadNotice, ...] | None
    """None if the feed has not changed."""
    validators: Validators = Validators()
    updated: datetime | None = None
    unreadable: int = 0
    may_rest: bool = False
    """It dates only its changes, so a quiet day is no fault."""


class PollFailed(Input, frozen=True):
    cause: str


class Proposal(Struct, frozen=True):
    """A change that someone wants to see or, once `routes` are set, has seen."""

    by: str
    change: Change
    routes: tuple[Route, ...] = ()


class Query(Struct, frozen=True):
    versions: dict[str, int]
    """The routes to check. An answer about an older version of one is out of date."""
    proposal: Proposal | None = None


class CheckRoutes(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "check_delivery_routes"

    key: str
    neighbourhood: str
    case_id: str
    policy: DeliveryPolicy
    now: datetime
    query: Query
    routes: dict[str, Route]
    at_base: tuple[str, ...]
    """The routes among them that have not set off, so can still swap stops or times."""
    notices: tuple[RoadNotice, ...]

    def unanswered(self, cause: str) -> "Checked":
        findings = (Finding.unchecked(name, cause) for name in self.query.versions)
        return Checked(self.query, tuple(findings))


class Sketch(Struct, frozen=True):
    """Enough to draw a route's trouble over the map."""

    path: tuple[Point, ...]
    closed: tuple[tuple[Point, ...], ...]
    stops: tuple[Point, ...]
    failing: tuple[Point, ...]


class Picture(Struct, frozen=True):
    """The data of a `route_map` attachment."""

    policy: DeliveryPolicy
    sketch: Sketch


class Finding(Struct, frozen=True, omit_defaults=True):
    verdict: Verdict
    options: tuple[Change, ...] = ()
    """Changes that were tried and work, best first."""
    sketch: Sketch | None = None

    @classmethod
    def unchecked(cls, route: str, cause: str) -> Self:
        return cls(Verdict(route, troubles=(Trouble(Snag.UNCHECKED, cause=cause),)))


class Checked(Input, frozen=True):
    query: Query
    findings: tuple[Finding, ...]
    routes: tuple[Route, ...] = ()
    """As a proposal would leave them."""
