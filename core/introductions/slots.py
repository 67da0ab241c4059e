"""How agents agree a time: an offer, and then an acceptance or a counter-offer."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import Annotated

from msgspec import Meta, Struct

from core.availability import Availability
from core.neighbourhoods import Neighbourhood

LENGTH = timedelta(minutes=30)
NOTICE = timedelta(hours=16)
"""A night's quiet hours may pass before a question is seen."""
AHEAD = timedelta(days=14)
MOST_OFFERED = 12
_STEP = timedelta(minutes=15)
_WAKING = Availability.daily(6 * 60, 22 * 60)
_USUAL = Availability.daily(10 * 60, 18 * 60)

Slot = Annotated[datetime, Meta(tz=True)]
Slots = Annotated[tuple[Slot, ...], Meta(max_length=MOST_OFFERED)]


class Accept(Struct, frozen=True, tag=True):
    slot: Slot


class Counter(Struct, frozen=True, tag=True):
    slots: Slots


def free_slots(
    people: Iterable[str], here: Neighbourhood, now: datetime, taken: Collection[datetime]
) -> list[datetime]:
    """When all of them could meet, best first. Someone who has given no hours fits in."""
    first, last = (each.astimezone(here.zone).date() for each in (now, now + AHEAD))
    known = {id: here.people[id].hours_from(first) for id in people}
    stated = [(hours, here.zone_of(id)) for id, hours in known.items() if hours]
    usual = _USUAL.starts(first, last, here.zone, LENGTH, _STEP)
    starts = _WAKING.starts(first, last, here.zone, LENGTH, _STEP) if stated else set(usual)
    for hours, zone in stated:
        starts &= hours.starts(first, last, zone, LENGTH, _STEP)
    return sorted(
        (
            start
            for start in starts
            if start >= now + NOTICE and all(abs(start - other) >= 2 * LENGTH for other in taken)
        ),
        key=lambda start: (start.astimezone(here.zone).date(), start not in usual, start),
    )


def offer(free: Iterable[datetime]) -> tuple[datetime, ...]:
    """A few slots, well apart, which do not give away a whole diary."""
    chosen: list[datetime] = []
    for slot in free:
        if len(chosen) < MOST_OFFERED and all(abs(slot - each) >= 8 * LENGTH for each in chosen):
            chosen.append(slot)
    return tuple(chosen)


def answer(offered: Iterable[datetime], free: list[datetime]) -> Accept | Counter:
    fitting = next((slot for slot in offered if slot in free), None)
    return Accept(fitting) if fitting else Counter(offer(free))


def slots_in(reply: Accept | Counter) -> tuple[datetime, ...]:
    return (reply.slot,) if isinstance(reply, Accept) else reply.slots
