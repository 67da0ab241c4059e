"""Reads English promises, reminders, requests, replies and commands by rule."""

import re
from datetime import datetime, time, timedelta

from core.readings import Assumption, Circumstances, Kind, Reading, Reply, Task, When

_DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_TIME = re.compile(
    rf"(?:\b(?:on |by )?(?P<every>every )?(?P<day>today|tomorrow|day|{'|'.join(_DAYS)})\b ?)?"
    r"(?:\b(?:at|by) (?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>am|pm)?"
    r"|\bin (?P<minutes>\d+) minutes?)?$",
    re.I,
)
_PAST = {"paid": "pay", "took": "take", "called": "call", "returned": "return", "fixed": "fix"}
_FILLER = {"the", "a", "to", "my", "it", "do", "your", "i"}
_OPENINGS = [
    (Kind.PROMISE, 0.95, re.compile(r"(?:ok )?i(?:'ll| will) (?P<task>.+)", re.I)),
    (Kind.PROMISE, 0.6, re.compile(r"i need to (?P<task>.+)", re.I)),
    (Kind.REMINDER, 0.95, re.compile(r"remind me to (?P<task>.+)", re.I)),
    (Kind.REQUEST, 0.9, re.compile(r"(?:(?P<who>\w+), )?can (?:you|someone) (?P<task>.+)", re.I)),
    (Kind.DONE, 0.9, re.compile(rf"(?P<task>(?:{'|'.join(_PAST)}) .+)|done$", re.I)),
]


def read(text: str, circumstances: Circumstances) -> tuple[Reading, ...]:
    words, when = _take_time(text.strip().rstrip("?.!"), circumstances.now)
    first, _, rest = words.lower().lstrip("/").partition(" ")
    if first in ("list", "help", "cancel", "snooze"):
        return (Reading(command=first, task=_task(f"do {rest}"), when=when),)
    if words.lower() in ("yes", "no"):
        return (Reading(kind=Kind.REPLY, reply=Reply(first)),)
    if words.lower() == "i'm home":
        return (Reading(command="arrived", place="home"),)
    words, trigger, _ = words.partition(" when I get home")
    for kind, confidence, opening in _OPENINGS:
        if found := opening.match(words.lstrip("/")):
            title = found["task"] or ""
            reading = Reading(
                kind=kind,
                confidence=confidence,
                title=title,
                task=_task(title),
                when=when,
                person=found.groupdict().get("who"),
                trigger=trigger.strip() or None,
                place="home" if trigger else None,
            )
            return (reading,)
    return (Reading(when=when, task=_task(f"do {words}")),)


def _task(title: str) -> Task:
    action, *objects = title.lower().split() or [""]
    action = "" if action in _FILLER else _PAST.get(action, action)
    return Task(action, tuple(word for word in objects if word not in _FILLER))


def _take_time(text: str, now: datetime) -> tuple[str, When | None]:
    found = _TIME.search(text)
    if not found or not found[0].strip():
        return text, None
    rest = text[: found.start()].strip()
    if found["minutes"]:
        due = now + timedelta(minutes=int(found["minutes"]))
        return rest, When(start=due, due=due)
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
    return rest, When(
        start=due,
        due=due,
        assumed=None if found["hour"] else Assumption.HOUR,
        names_day=bool(found["day"]),
        repeat=repeat if found["every"] else None,
    )
