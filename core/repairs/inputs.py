"""What can happen to a repair, besides buttons and its timer."""

from datetime import datetime

from core.cases import Input
from core.repairs.repair import Quote, Repair, Span
from core.repairs.reports import Report


class Reported(Input, frozen=True):
    report: Report


class Quoted(Input, frozen=True):
    quote: Quote
    by: str


class Delayed(Input, frozen=True):
    until: datetime | None = None


class RunningLate(Input, frozen=True):
    """The vendor still means to come."""

    minutes: int


class VendorBusy(Input, frozen=True):
    """With another repair."""

    spans: tuple[Span, ...]


class NoShow(Input, frozen=True):
    person: str


class WorkDone(Input, frozen=True):
    by: str


class Working(Input, frozen=True):
    person: str


class StillBroken(Input, frozen=True):
    person: str


class ConsentWithdrawn(Input, frozen=True):
    person: str


class ReportWithdrawn(Input, frozen=True):
    person: str


class MustEnter(Input, frozen=True):
    home: str
    by: str


class Split(Input, frozen=True):
    home: str
    by: str


class Absorb(Input, frozen=True):
    other: Repair
    by: str


class Merged(Input, frozen=True):
    into: str


class RosterChanged(Input, frozen=True):
    """Someone's hours, home or roles may have changed, or the settings."""


class SpokeOfTheDay(Input, frozen=True):
    """Someone whose home has agreed to the visit wrote something about its day."""

    person: str
