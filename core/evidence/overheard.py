"""What is taken from a wearable's transcript. Nobody was talking to Doorstep, so little is."""

import re
from datetime import datetime

from msgspec.structs import replace

from core import ids
from core.jobs import circumstances_of
from core.neighbourhoods import Neighbourhood
from core.people import Person
from core.readings import SURE, Kind, Reader
from core.turns import Turn, Words

_ANYONE = re.compile(r"(unknown|unidentified|speaker|[\W\d_])*((?<=[\W_])[a-z])?", re.IGNORECASE)


def is_one_voice(label: str) -> bool:
    """ "Unknown" is everyone, and "speaker_1" may be someone else in the next conversation."""
    return not _ANYONE.fullmatch(label)


def overheard(
    sensor_id: str, text: str, wearer: Person, here: Neighbourhood, read: Reader, now: datetime
) -> Turn | None:
    """A call for help counts at once. A promise waits for a button. Nothing else is kept."""
    addresses = wearer.routes() or wearer.addresses()
    if not addresses:
        return None
    key = f"overheard:{ids.keyed_id(sensor_id, text, f'{now:%F %H}')}"
    turn = Turn(key=key, sender=addresses[0], at=now, body=Words(text), speaker=wearer.id)
    readings = read(text, circumstances_of(turn, here, wearer))
    if alarms := tuple(each for each in readings if each.kind is Kind.ALARM):
        # A promise that is repeated within the hour counts once; a call for help never merges.
        return replace(turn, key=f"overheard:{ids.new_secret()}", body=Words(text, alarms))
    promises = tuple(
        replace(each, confidence=SURE / 2)
        for each in readings
        if each.kind in (Kind.PROMISE, Kind.REMINDER) and each.confidence >= SURE
        if each.task.action or each.task.objects
    )
    return replace(turn, body=Words(text, promises)) if promises else None
