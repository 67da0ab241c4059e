"""A repair's state."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from core.cases import PUBLIC, Case, Proof, Standing, State
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import SECRETARIES, Role
from core.repairs.money import Money
from core.repairs.places import Place
from core.repairs.reports import Fault, Report, Scope

LIVE = "repairs"
"""Tags every repair that is open, or closed so lately that it could reopen."""


def month_tag(moment: datetime) -> str:
    return f"repairs:{moment:%Y-%m}"


class Stage(Enum):
    QUOTING = "quoting"
    SCHEDULING = "scheduling"
    CONSENT = "consent"
    APPROVAL = "approval"
    BOOKED = "booked"
    CONFIRMING = "confirming"
    CLOSED = "closed"
    DROPPED = "dropped"


PLANNING = (Stage.QUOTING, Stage.SCHEDULING, Stage.CONSENT, Stage.APPROVAL)


class Obstacle(Enum):
    """Why the committee must step in."""

    SILENCE = "silence"
    NO_VENDOR = "no_vendor"
    NO_WINDOW = "no_window"
    TOO_MANY_TRIES = "too_many_tries"
    NO_APPROVER = "no_approver"


class Home(Struct, frozen=True, kw_only=True, omit_defaults=True):
    key: str
    label: str
    enter: bool = False
    any_time: bool = False
    """For this repair only."""
    firm: bool = False
    """It has refused a time, so it is never asked for an exception."""
    says_fixed: bool = False
    confirmed: bool = False


class Quote(Struct, frozen=True):
    vendor: str
    price: Money | None
    """None when the work is under contract."""

    @property
    def amount(self) -> Decimal:
        return self.price.amount if self.price else Decimal(0)

    def cost(self) -> str | Phrase:
        return str(self.price) if self.price else Phrase("repair.under_contract")


class Span(Struct, frozen=True, array_like=True):
    start: datetime
    end: datetime


class Terms(Struct, frozen=True):
    """What every consent and approval is a yes to."""

    when: Span
    quote: Quote
    homes: tuple[str, ...]
    exceptions: tuple[str, ...]
    """The homes for which this is outside their usual hours."""


class Plan(Struct, frozen=True, omit_defaults=True):
    terms: Terms
    agreed: dict[str, str] = {}
    """The homes that have said yes, and who said it for each."""
    approvers: tuple[str, ...] = ()
    in_doubt: tuple[str, ...] = ()
    """People who have said something about the visit's day, and are asked if it still suits."""
    shut: tuple[str, ...] = ()
    """Homes that cannot let the vendor in after all. The committee is asked about them."""

    def homes_to_ask(self) -> list[str]:
        """Exceptions first: the others need not be troubled with a time that may be refused."""
        missing = [home for home in self.terms.homes if home not in self.agreed]
        exceptions = set(self.terms.exceptions)
        return [home for home in missing if home in exceptions] or missing


class Result(Enum):
    DONE = "done"
    DELAYED = "delayed"
    MISSED = "missed"
    FAILED = "failed"  # said to be done, and it was not


class Visit(Struct, frozen=True):
    """What became of an approved visit."""

    quote: Quote
    result: Result
    at: datetime
    spent: Decimal = Decimal(0)


class Asked(Struct, frozen=True, array_like=True):
    person: str
    topic: str
    bound_to: str
    awaited: bool


class Repair(Case, frozen=True, kw_only=True, dict=True):
    kind: ClassVar[str] = "repair"
    overseers = (*SECRETARIES, Role.COMMITTEE)
    shared_events = (
        "repair.opened",
        "repair.proposed",
        "repair.booked",
        "repair.called_off",
        "repair.work_done",
        "repair.closed",
        "repair.reopened",
    )

    fault: Fault
    opened_at: datetime
    reports: tuple[Report, ...] = ()
    homes: tuple[Home, ...] = ()
    split_off: tuple[str, ...] = ()
    """Homes that a person has said do not belong here."""
    stage: Stage = Stage.QUOTING
    quotes: tuple[Quote, ...] = ()
    """The first is the one proposed."""
    passed: tuple[str, ...] = ()
    """Vendors who declined, or whose quote was turned down."""
    ruled_out: tuple[Span, ...] = ()
    not_before: datetime | None = None
    tries: int = 0
    plan: Plan | None = None
    sequence: int = 0
    """Rises with every invitation or cancellation, so that calendars keep the newest."""
    visits: tuple[Visit, ...] = ()
    obstacle: Obstacle | None = None
    round: int = 0
    """Rises with every new wait, which voids the questions of the one before."""
    reminders: int = 0
    wake_at: datetime | None = None
    ended_at: datetime | None = None
    asked: tuple[Asked, ...] = ()
    involved: tuple[str, ...] = ()
    doers: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()

    @property
    def is_alarm(self) -> bool:
        return self.stage in PLANNING and any(report.hazard for report in self.reports)

    @property
    def is_open(self) -> bool:
        return self.stage not in (Stage.CLOSED, Stage.DROPPED)

    @property
    def is_private(self) -> bool:
        return self.fault.scope is Scope.FLAT

    @property
    def reporters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(report.person for report in self.reports))

    @property
    def waiting_for(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.person for each in self.asked if each.awaited))

    @property
    def unconfirmed(self) -> list[str]:
        return [home.key for home in self.homes if not home.confirmed]

    @property
    def title(self) -> str:
        """What was said in private is not shown to the other homes."""
        shown = (r.part or r.text for r in self.reports if r.group or self.is_private)
        place = self.fault.place
        made_up = f"{self.fault.category} {place.spot_said} {place.said}"
        return " ".join(next(shown, made_up).split())[:120]

    @property
    def words(self) -> str:
        """The first report, for those who must act on it."""
        return " ".join(self.reports[0].text.split())[:400] if self.reports else self.title

    def home(self, key: str) -> Home | None:
        return next((home for home in self.homes if home.key == key), None)

    def spent_on(self, vendor: str) -> Decimal:
        """A quote is for the whole job, so coming back costs only what it has been raised by."""
        return sum((each.spent for each in self.visits if each.quote.vendor == vendor), Decimal(0))

    def labels(self, keys: Iterable[str]) -> list[str]:
        wanted = set(keys)
        return [home.label for home in self.homes if home.key in wanted]

    def with_homes(self, keys: Iterable[str], **changes: bool) -> Self:
        wanted = set(keys)
        homes = (replace(home, **changes) if home.key in wanted else home for home in self.homes)
        return replace(self, homes=tuple(homes))

    def name(self) -> Phrase:
        if self.is_private and self.homes:
            fault = replace(self.fault, place=Place()).name()
            return phrase("repair.fault_at", fault=fault, place=self.homes[0].label)
        return self.fault.name()

    def standing(self) -> Standing:
        state = {Stage.CLOSED: State.DONE, Stage.DROPPED: State.CANCELLED}
        proof = None
        if self.stage in (Stage.CONFIRMING, Stage.CLOSED):
            proof = Proof.SAID if self.unconfirmed else Proof.WITNESSED
        tags = [month_tag(self.opened_at)]
        if self.wake_at:
            tags += [LIVE, *self.involved]
        if self.is_open and not self.is_private:
            tags.append(PUBLIC)
        return Standing(
            state=state.get(self.stage, State.OPEN),
            title=self.title,
            people=self.reporters,
            waiting_for=self.waiting_for,
            doers=self.doers,
            due=self.plan.terms.when.start if self.plan else None,
            proof=proof,
            wake_at=self.wake_at,
            tags=tuple(tags),
        )

    def terms(self, topic: str) -> object:
        return self._terms_by_topic.get(topic)

    @cached_property
    def _terms_by_topic(self) -> dict[str, str]:
        """Every open question is checked after every input, and there is one for each resident."""
        return {each.topic: each.bound_to for each in self.asked}

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        from core.repairs.card import status  # it reads this module's types

        return status(self, neighbourhood, reader)

    def owners(self) -> tuple[str, ...]:
        return self.reporters if self.is_private and len(self.reporters) == 1 else ()

    def without(self, person: str) -> Self:
        return replace(self, reports=tuple(each for each in self.reports if each.person != person))
