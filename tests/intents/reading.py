"""Reads words as if on Monday 1 March 2027 at 15:00, in India."""

from datetime import datetime
from zoneinfo import ZoneInfo

from core.readings import Circumstances
from intents.reader import read

NOW = datetime(2027, 3, 1, 15, tzinfo=ZoneInfo("Asia/Kolkata"))


def readings(text, question=None, roster=None):
    names = {name.casefold() for name in roster or ()}
    knows = (lambda name: name.casefold() in names) if roster else None
    return read(text, Circumstances(now=NOW, question=question, knows_name=knows))


def reading(text, **circumstances):
    (only,) = readings(text, **circumstances)
    return only


def due(reading):
    return f"{reading.when.due:%a %H:%M}" if reading.when else None
