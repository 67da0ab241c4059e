"""What words might mean. A reading proposes; it carries no authority."""

from collections.abc import Callable
from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from core.neighbourhoods import DateOrder

SURE = 0.8
"""Below this confidence, the person is asked before anything is tracked."""


class Kind(StrEnum):
    PROMISE = "promise"
    REMINDER = "reminder"
    REQUEST = "request"
    REPORT = "report"
    ALARM = "alarm"
    NEED = "need"
    DONE = "done"
    REPLY = "reply"
    NONE = "none"


class Reply(StrEnum):
    YES = "yes"
    NO = "no"
    CONDITIONAL = "conditional"
    UNSURE = "unsure"


class Assumption(StrEnum):
    """What had to be supplied to get a deadline from the words."""

    HOUR = "hour"  # only a day was named
    PART_OF_DAY = "part_of_day"  # "in the morning"
    AM_OR_PM = "am_or_pm"  # "at 7"
    DAY = "day"  # "next week", "this weekend"


class When(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    start: datetime
    """Start of the time that the words name."""
    due: datetime
    """The deadline after defaults; for a repeat, its first occurrence."""
    end: datetime | None = None
    """End of the named time, where it is a range, a day or a part of one."""
    assumed: Assumption | None = None
    names_day: bool = True
    """False for a bare clock time, which keeps the day of whatever it amends."""
    repeat: str | None = None
    """An RFC 5545 RRULE, counted from `due`."""
    skip: tuple[date, ...] = ()


class Task(Struct, frozen=True, gc=False, array_like=True):
    """A task's content words as stems, so that "paid the bill" meets "pay the bill"."""

    action: str = ""
    """The verb; empty for one that fits any task, such as "do" or "finish"."""
    objects: tuple[str, ...] = ()
    """The other content words, in order. Pronouns, times and filler are left out."""


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    kind: Kind = Kind.NONE
    confidence: float = 1.0
    title: str = ""
    """The task, fault or need in the speaker's words; for a command, the words after it."""
    task: Task = Task()
    when: When | None = None
    trigger: str | None = None
    """An event that stands in for a time, in the speaker's words: "when I get home"."""
    reply: Reply | None = None
    command: str | None = None
    """Something asked of Doorstep itself, by slash or in plain words: "list", "cancel"."""
    person: str | None = None
    """Another person, as named: who is asked, promised, said to be done, or in trouble."""
    place: str | None = None
    """Where a fault is, or the place reached or awaited ("home")."""
    category: str | None = None
    hazard: bool = False
    unread: bool = False
    """It sounds like an intention that the rules could not make out."""
    uneasy: bool = False
    """It touches on illness or danger, though not enough to be an alarm."""

    @property
    def is_small_talk(self) -> bool:
        return self.kind is Kind.NONE and not (self.command or self.when or self.unread)


class Circumstances(Struct, frozen=True, kw_only=True):
    """What a reader may know besides the words."""

    now: datetime
    """When the words were sent, in the speaker's zone."""
    language: str | None = None
    dates: DateOrder = "dmy"
    question: str | None = None
    """The message that these words answer."""
    knows_name: Callable[[str], bool] | None = None
    may_guess: bool = True
    is_history: bool = False
    """Nobody can be asked or alerted, so guesses and calls for help may be left as talk."""


Reader = Callable[[str, Circumstances], tuple[Reading, ...]]
"""Gives at least one reading, and several when a message says several things."""
