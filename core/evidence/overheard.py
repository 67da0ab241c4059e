"""What is taken from a wearable's transcript. Nobody was talking to Doorstep, so little is."""

from collections.abc import Iterable

from msgspec.structs import replace

from core.readings import SURE, Kind, Reading


def worth_hearing(readings: Iterable[Reading]) -> tuple[Reading, ...]:
    """A call for help counts at once. A promise waits for a button. Nothing else is kept."""
    return tuple(
        each if each.kind is Kind.ALARM else replace(each, confidence=SURE / 2)
        for each in readings
        if each.kind is Kind.ALARM
        or (each.kind in (Kind.PROMISE, Kind.REMINDER) and each.confidence >= SURE and each.title)
    )
