"""Who lives here, and where they can be reached."""

from datetime import date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from core.availability import Availability

PHONE_CHANNELS = ("whatsapp", "sms", "call")
CHANNELS = ("telegram", *PHONE_CHANNELS, "web")
"""Those that a person can choose to be reached on."""
PHONE = "phone"
"""Stands for all of those at once: the number on the roster."""
CIRCLE = "circle"
"""The channel of a group that Doorstep hosts by relaying."""
LISTENING_CHANNELS = ("alexa",)
"""They answer when spoken to, but nothing can be sent to them."""

# Events that the engine records, each with the fact "person".
PERSON_SAVED = "person.saved"
PERSON_REMOVED = "person.removed"
WALKED_IN = "person.walked_in"


class Address(Struct, frozen=True, array_like=True, order=True):
    """A number, a chat or a device. It may serve a household, so it is not a person."""

    channel: str
    id: str

    def __str__(self) -> str:
        return f"{self.channel}:{self.id}"

    def spelt_out(self) -> "tuple[Address, ...]":
        if self.channel != PHONE:
            return (self,)
        return tuple(Address(channel, self.id) for channel in PHONE_CHANNELS if self.id)


class Claim(Struct, frozen=True, array_like=True):
    """An address that waits to become a person's. A `PHONE` with no id takes their number away."""

    way: Address
    ref: str = ""


class Role(StrEnum):
    RESIDENT = "resident"
    VOLUNTEER = "volunteer"
    SECRETARY = "secretary"
    JOINT_SECRETARY = "joint_secretary"
    COMMITTEE = "committee"
    VENDOR = "vendor"
    COORDINATOR = "coordinator"
    DRIVER = "driver"
    CONTACT = "contact"


SECRETARIES = (Role.SECRETARY, Role.JOINT_SECRETARY)


class QuietHours(Struct, frozen=True):
    start: time = time(22)
    end: time = time(7)

    def release(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """The first moment, from this one on, when the person may be disturbed."""
        local = moment.astimezone(zone)
        clock = local.time()
        overnight = self.start > self.end
        if overnight and clock >= self.start:
            return datetime.combine(local.date() + timedelta(days=1), self.end, zone)
        if clock < self.end and (overnight or clock >= self.start):
            return datetime.combine(local.date(), self.end, zone)
        return moment


class RosterRow(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the secretary's sheet says about someone."""

    name: str
    phone: str | None = None
    home: str | None = None
    language: str | None = None
    roles: tuple[Role, ...] = (Role.RESIDENT,)
    channel: str | None = None
    free: str | None = None
    checkin: str | None = None
    checkin_at: str | None = None
    contact: str | None = None
    responders: tuple[str, ...] = ()
    key_holder: tuple[str, ...] = ()
    trades: tuple[str, ...] = ()


class Person(RosterRow, frozen=True, kw_only=True, omit_defaults=True):
    """A roster row, with what the person has since linked and chosen."""

    id: str
    linked: tuple[Address, ...] = ()
    channel_order: tuple[str, ...] = ()
    opted_out: tuple[str, ...] = ()
    availability: Availability | None = None
    availability_from: str | None = None
    """The `free` words that it was read from."""
    zone: str | None = None
    quiet: QuietHours | None = None
    chosen: tuple[str, ...] = ()
    """Roster columns that they have set themselves, and that an import therefore leaves alone."""
    heard: bool = False
    """They have written or rung from the number on the roster."""
    claims: tuple[Claim, ...] = ()
    unchecked: tuple[Address, ...] = ()
    """Addresses that a secretary gave before they were heard from."""

    @property
    def is_known(self) -> bool:
        return self.heard or bool(self.linked)

    @property
    def name_and_home(self) -> str:
        return f"{self.name} ({self.home})" if self.home else self.name

    def has_role(self, *roles: Role) -> bool:
        return any(role in roles for role in self.roles)

    def reached_by(self, way: Address) -> "Person":
        """A phone or an account takes the place of the old one. A home may have many devices."""
        if way.channel == PHONE:
            linked = tuple(at for at in self.linked if at.id != self.phone or at.id == way.id)
            return replace(self, phone=way.id or None, linked=linked, heard=self.is_known)
        if way.channel in LISTENING_CHANNELS:
            return replace(self, linked=tuple(dict.fromkeys((*self.linked, way))))
        return replace(self, linked=(way, *(at for at in self.linked if at.channel != way.channel)))

    def claim_at(self, address: Address) -> Claim | None:
        waiting = (claim for claim in self.claims if address in claim.way.spelt_out())
        return next(waiting, None) if self.claims and address not in self.addresses() else None

    def as_claimed(self) -> "Person":
        """With only the addresses that are waiting."""
        person = replace(self, phone=None, linked=())
        for claim in self.claims:
            person = person.reached_by(claim.way)
        return person

    def is_free_on(self, day: date) -> bool:
        """Someone who has not said when they are free is taken to be free."""
        hours = self.hours_from(day)
        return hours is None or hours.is_free_on(day)

    def hours_from(self, day: date) -> Availability | None:
        """None if they are not known. "Tomorrow 10 to 12" says nothing of the days after it."""
        hours = self.availability
        is_over = hours and hours.dated and not hours.weekly and max(hours.dated).day < day
        return None if is_over else hours

    def addresses(self) -> tuple[Address, ...]:
        """Everywhere that words from this person may come from."""
        if self.phone is None:
            return self.linked
        return (*self.linked, *Address(PHONE, self.phone).spelt_out())

    def routes(self) -> list[Address]:
        """Where to send, best first."""
        order = self.channel_order or (self.channel,)
        closed = (*self.opted_out, *LISTENING_CHANNELS)
        usable = [route for route in self.addresses() if route.channel not in closed]
        return sorted(
            usable, key=lambda route: order.index(route.channel) if route.channel in order else 99
        )


class Group(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A chat that several people share. It has its own id because its address can change."""

    id: str
    address: Address
    title: str = ""
    open: bool = False
    """Its members may join the neighbourhood with no invitation."""
