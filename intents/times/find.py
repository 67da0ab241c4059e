"""Finds the time that a sentence names."""

import re
from datetime import datetime, time, timedelta

from msgspec import Struct

from core.readings import Assumption, Circumstances, When

_DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_TIME = re.compile(
    rf"(?:\b(?:on |by )?(?P<every>every )?(?P<day>today|tomorrow|day|{'|'.join(_DAYS)})\b ?)?"
    r"(?:\b(?:at|by) (?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>am|pm)?"
    r"|\bin (?P<minutes>\d+) minutes?)?",
    re.I,
)


class Found(Struct, frozen=True):
    when: When
    spans: tuple[tuple[int, int], ...]


def find_time(text: str, circumstances: Circumstances, past: bool = False) -> Found | None:
    found = next((each for each in _TIME.finditer(text) if each[0].strip()), None)
    if not found:
        return None
    now, spans = circumstances.now, (found.span(),)
    if found["minutes"]:
        due = now + timedelta(minutes=int(found["minutes"]))
        return Found(When(start=due, due=due), spans)
    day = (found["day"] or "today").lower()
    ahead = (_DAYS.index(day) - now.weekday()) % 7 if day in _DAYS else int(day == "tomorrow")
    hour = int(found["hour"] or 18)
    if hour < 12 and (found["half"] == "pm" or (not found["half"] and hour < 8)):
        hour += 12
    clock = time(hour % 24, int(found["minute"] or 0) % 60)
    due = datetime.combine(now.date() + timedelta(days=ahead), clock, now.tzinfo)
    if due <= now:
        due += timedelta(days=7 if day in _DAYS else 1)
    repeat = f"FREQ=WEEKLY;BYDAY={day[:2].upper()}" if day in _DAYS else "FREQ=DAILY"
    when = When(
        start=due,
        due=due,
        assumed=None if found["hour"] else Assumption.HOUR,
        names_day=bool(found["day"]),
        repeat=repeat if found["every"] else None,
    )
    return Found(when, spans)
