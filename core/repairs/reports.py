"""What one person reported: their own words, and the fault that those describe."""

from datetime import datetime
from enum import Enum

from msgspec import Struct

from core.messages import Phrase, phrase
from core.people import Person
from core.repairs.places import Place, home_key
from core.turns import File

SUPPLIES = ("water", "power", "gas", "internet")
_NAMED = (
    *SUPPLIES,
    *("plumbing", "sewage", "lift", "streetlight", "fire"),
    *("garbage", "road", "building", "security", "pests"),
)
"""The categories that have a phrase of their own."""
OUTAGE = "outage"
LONGEST_READ = 1000


class Scope(Enum):
    FLAT = "flat"  # private
    HOMES = "homes"  # shared, and mended by going into the homes
    COMMON = "common"


class Fault(Struct, frozen=True, kw_only=True, omit_defaults=True):
    category: str
    scope: Scope
    place: Place
    signs: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    is_mains: bool = False
    """The service itself has failed, and not some equipment beside it."""
    room: str | None = None
    may_be_shared: bool = False
    """A flat has lost a supply, and its neighbours may have too."""
    said_also: bool = False
    trades: tuple[str, ...] = ()
    """The beginnings of the words for the trades that mend it."""

    def name(self) -> Phrase:
        """Holds none of the reporter's words but the place, so it is fit for anyone to read."""
        known = self.category in _NAMED
        fault = Phrase(f"repair.fault.{self.category}" if known else "repair.fault.other")
        place = self.place
        if place.blocks or place.said:
            block = place.said or phrase("repair.block", block=place.blocks[0].title())
            fault = phrase("repair.fault_at", fault=fault, place=block)
        spot = place.spot_said
        return phrase("repair.spot_in", fault=fault, spot=spot) if spot else fault


class Report(Struct, frozen=True, kw_only=True, omit_defaults=True):
    person: str
    home: str
    at: datetime
    text: str
    part: str = ""
    """The words about this fault, if the text says other things too."""
    fault: Fault
    hazard: bool = False
    group: str | None = None
    forwarded: bool = False
    ref: str | None = None
    photo: File | None = None


def home_of(person: Person) -> str:
    """Someone with no home on the roster answers for themselves."""
    return home_key(person.home or "") or person.id
