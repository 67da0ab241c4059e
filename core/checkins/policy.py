"""The times of the ladder, which a neighbourhood can change."""

from typing import Annotated, ClassVar

from msgspec import Meta

from core.messages import Phrase, phrase
from core.neighbourhoods import General, Neighbourhood, Policy

Minutes = Annotated[int, Meta(ge=1, le=12 * 60)]

# 112 works in India, in Europe, and from most mobile phones elsewhere.
EMERGENCY_NUMBERS = {"US": "911", "CA": "911", "MX": "911", "GB": "999", "AU": "000", "NZ": "111"}


class CheckInTimes(Policy, frozen=True):
    """Minutes are counted from the elder's check-in time, unless said otherwise."""

    section: ClassVar[str] = "checkins"

    tries: Annotated[int, Meta(ge=1, le=8)] = 4
    unanswered_responders: Minutes = 40
    unanswered_contact: Minutes = 60
    visit_reminder: Minutes = 60
    visit_secretary: Minutes = 180
    visit_joint_secretary: Minutes = 300
    visit_contact: Minutes = 420
    going: Annotated[int, Meta(ge=1, le=60)] = 15
    """How long "I'm going" holds the ladder."""
    repeat: Annotated[int, Meta(ge=5, le=60)] = 60
    """Between repeats of the last rung."""
    emergency_number: str | None = None

    def __post_init__(self) -> None:
        if not self.visit_secretary <= self.visit_joint_secretary <= self.visit_contact:
            raise ValueError("a visit's ladder goes secretary, joint secretary, contact, in order")
        if self.unanswered_responders > self.unanswered_contact:
            raise ValueError("the responders are asked before the contact")

    def in_plain_words(self) -> Phrase:
        spans = {
            name: span(getattr(self, name))
            for name in self.__struct_fields__
            if name not in ("tries", "emergency_number")
        }
        return phrase("checkin.ladder", tries=self.tries, **spans)


def span(minutes: int) -> Phrase:
    if minutes % 60:
        return phrase("time.minutes", count=minutes)
    return phrase("time.hours", count=minutes // 60)


def emergency_number(neighbourhood: Neighbourhood) -> str:
    chosen = neighbourhood.policy(CheckInTimes).emergency_number
    return chosen or EMERGENCY_NUMBERS.get(neighbourhood.policy(General).country or "", "112")
