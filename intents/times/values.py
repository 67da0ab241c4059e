"""The things that time words stand for, before they are put together."""

from datetime import date, datetime, timedelta
from enum import Enum, StrEnum, auto

from msgspec import Struct

from core.neighbourhoods import DateOrder

DAY = timedelta(days=1)
WEEK = timedelta(days=7)
Weekdays = tuple[int, ...]
"""In the order spoken; Monday is 0."""


class MuddleError(ValueError):
    """The words name a time that cannot be, so no other part of it is to be trusted."""


class Viewpoint(Struct, frozen=True):
    """Where in time the speaker stands, and which way they look."""

    now: datetime
    today: date
    past: bool
    dates: DateOrder


class Unit(StrEnum):
    SECOND = auto()
    MINUTE = auto()
    HOUR = auto()
    DAY = auto()
    WORKDAY = auto()
    WEEK = auto()
    WORKWEEK = auto()
    WEEKEND = auto()
    FORTNIGHT = auto()
    MONTH = auto()
    QUARTER = auto()
    YEAR = auto()


SECONDS = {Unit.SECOND: 1, Unit.MINUTE: 60, Unit.HOUR: 3600}
MONTHS = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.YEAR: 12}


class Relation(StrEnum):
    """What a preposition or postposition says about its time."""

    AT = auto()
    ON = auto()
    IN = auto()
    FOR = auto()
    FROM = auto()
    BETWEEN = auto()
    BY = auto()
    UNTIL = auto()
    BEFORE = auto()
    AFTER = auto()
    EXCEPT = auto()


class Edge(StrEnum):
    START = auto()
    MIDDLE = auto()
    END = auto()
    LATER = auto()
    REST = auto()


class Length(Struct, frozen=True):
    count: float
    unit: Unit
    is_stretch: bool = False
    """ "The next two hours" names the time until then, and "in two hours" its end."""
    and_days: int = 0
    """Months have no fixed number of days, so "a month and two days" keeps both."""

    def __neg__(self) -> "Length":
        return Length(-self.count, self.unit, and_days=-self.and_days)


class Clock(Struct, frozen=True):
    seconds: int
    """Since midnight. 24 hours is the midnight that ends a day."""
    settled: bool
    """False while it may be am or pm; `seconds` is then under 12 hours."""


class Days(Struct, frozen=True):
    first: date
    last: date
    due: date | None = None
    """The day picked as the deadline, where the words name no one day."""
    recurs: Unit | None = None
    """How often these words come round: "Friday" weekly, "the 5th" monthly."""
    from_now: bool = False
    """Counted from this moment: "in two days"."""
    part: "Part | None" = None
    """A part of the day named amid the days: "the first Monday evening of May"."""
    is_edge: bool = False
    """ "Before the end of May" allows its last day, as "before Friday" does not."""

    @property
    def size(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def is_month(self) -> bool:
        return self.first.day == 1 and 28 <= self.size <= 31


class Cycle(Struct, frozen=True):
    unit: Unit
    interval: int = 1
    weekdays: Weekdays = ()
    nth: int | None = None
    """Which of those weekdays in the month, or else which day of it; -1 is the last."""
    hours: tuple[int, ...] = ()


class Part(Enum):
    """A part of the day: the hours of its start, its default deadline and its end."""

    DAWN = (5, 6, 7)
    EARLY_MORNING = (6, 7, 9)
    MORNING = (8, 9, 12)
    BREAKFAST = (8, 8.5, 10)
    AFTER_BREAKFAST = (9, 10, 12)
    LATE_MORNING = (10, 11, 12)
    DAYTIME = (9, 15, 18)
    LUNCH = (12, 13, 14)
    EARLY_AFTERNOON = (12, 14, 15)
    AFTERNOON = (12, 15, 17)
    LATER_ON = (12, 18, 24)
    AFTER_LUNCH = (14, 15, 17)
    LATE_AFTERNOON = (15, 17, 18)
    AFTER_SCHOOL = (15, 16, 18)
    TEA = (16, 17, 18)
    CLOSE_OF_DAY = (17, 18, 24)
    EARLY_EVENING = (17, 18, 19)
    EVENING = (18, 19, 22)
    DINNER = (19, 20, 22)
    LATE_EVENING = (20, 21, 23)
    NIGHT = (20, 21, 24)
    AFTER_DINNER = (21, 21.5, 24)
    LATE_NIGHT = (22, 23, 24)
    BEDTIME = (21, 22, 24)

    def __init__(self, start: float, due: float, end: float) -> None:
        self.start, self.due, self.end = int(start * 3600), int(due * 3600), int(end * 3600)
        self.size = self.end - self.start

    def meets(self, other: "Part") -> bool:
        """As "tonight" and "after dinner" do."""
        return self.start < other.end and other.start < self.end
