"""The coordinator's plan, and what a check of it against the roads finds."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from core.deliveries.notices import Point


class Stop(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int
    """Its row in the sheet, since two stops may share a name."""
    name: str
    place: Point
    opens: datetime | None = None
    closes: datetime | None = None
    soft: bool = False
    """Arriving after `closes` needs nobody's decision."""
    minutes: float = 0
    address: str = ""
    phone: str = ""
    notes: str = ""
    recipient: str | None = None
    """Who lives there, if they are on the roster."""


class Route(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    start: Stop
    leaves: datetime
    stops: tuple[Stop, ...]
    driver: str | None = None
    """As the sheet names them; in a delivery day, their id."""


class Visit(Struct, frozen=True, omit_defaults=True):
    stop: int
    arrival: datetime
    """Never before the window opens: an early driver waits."""
    late_seconds: int = 0
    streets: tuple[str, ...] = ()
    """The way there, if it is a detour."""
    via: tuple[Point, ...] = ()
    """Points that hold a phone's own directions to the detour."""


class Snag(StrEnum):
    LATE = "late"
    CUT_OFF = "cut_off"
    UNSURE = "unsure"  # the notice is on the route, and does not say if the road is shut
    UNPLACED = "unplaced"
    UNCHECKED = "unchecked"


class Trouble(Struct, frozen=True, omit_defaults=True):
    snag: Snag
    stop: int | None = None
    late_seconds: int = 0
    notice: str = ""
    """The notice's id."""
    cause: str = ""
    reopens: datetime | None = None

    @property
    def is_doubt(self) -> bool:
        return self.snag in (Snag.UNSURE, Snag.UNPLACED)


class Impact(StrEnum):
    """From least to most."""

    NO_IMPACT = "no_impact"
    REROUTED = "rerouted"
    NEEDS_DECISION = "needs_decision"


class Verdict(Struct, frozen=True, omit_defaults=True):
    route: str
    visits: tuple[Visit, ...] = ()
    avoided: tuple[str, ...] = ()
    """The titles of the closures that it goes round."""
    troubles: tuple[Trouble, ...] = ()

    @property
    def impact(self) -> Impact:
        if self.troubles:
            return Impact.NEEDS_DECISION
        return Impact.REROUTED if self.avoided else Impact.NO_IMPACT

    @property
    def works(self) -> bool:
        """Every stop is reached in time. A doubtful notice is a question of its own."""
        return all(trouble.is_doubt for trouble in self.troubles)
