"""Judges a simulated year from the outside: from what phones showed, and what people did.

It imports nothing of Doorstep, and has its own copy of the promised times.
"""

import re
from collections import Counter, defaultdict
from datetime import datetime, time, timedelta
from typing import NamedTuple

DAY = timedelta(days=1)
SOMEONE_TOLD_WITHIN = {
    "call": timedelta(minutes=40),
    "message": timedelta(minutes=40),
    "visit": timedelta(hours=3),
}
RETRIES = timedelta(minutes=1)
FOUR_WEEKS = 28


class Elder(NamedTuple):
    name: str
    way: str
    hour: int


class Verdict(NamedTuple):
    endings: Counter
    faults: list[str]
    spreads: dict[str, int]


class Turns:
    """Counted in two ways, which differ over a turn that is swapped or never arrives.

    As dealt, it counts on its first day, and the visit that makes it up does not count again.
    As taken, it counts on the day that it is made up, which no rota can choose.
    """

    def __init__(self):
        self._dealt, self._taken, self._made_up = [], [], set()
        self._owed = defaultdict(list)

    def offered(self, day, who):
        self._taken.append((day, who))
        owed = self._owed[who, day.weekday() >= 5]
        owed[:] = [since for since in owed if since > day - DAY * FOUR_WEEKS]
        if owed and owed[-1] < day and (day, who) not in self._made_up:
            self._made_up.add((day, who))
            del owed[0]
        else:
            self._dealt.append((day, who))

    def handed_back(self, day, who):
        self._taken.remove((day, who))
        self._owed[who, day.weekday() >= 5].append(day)

    def spreads(self, *among):
        found = {}
        for how, turns in (("dealt", self._dealt), ("taken", self._taken)):
            weekends = [(day, who) for day, who in turns if day.weekday() >= 5]
            found[f"all turns as {how}"] = _spread(turns, *among)
            found[f"weekend turns as {how}"] = _spread(weekends, *among)
        return found


class Oracle:
    def __init__(self, elders, zone):
        self.elders, self.zone = elders, zone
        self._ids = {elder.name: id for id, elder in elders.items()}
        self._fine, self._alerts = defaultdict(list), defaultdict(list)
        self._away, self._help, self._down = set(), [], []
        self.turns = Turns()

    def acted(self, at, person, what):
        day = self._day(at)
        if what == "swap":
            self.turns.handed_back(day, person)
            return
        if what == "help":
            self._help.append((person, at))
            return
        if what != "away":
            self._fine[person, day].append(at)
        if what == "skip":
            self._away.add((person, day + DAY))
        if what == "away":  # until Friday
            days = (4 - day.weekday()) % 7 or 7
            self._away.update((person, day + DAY * n) for n in range(days))

    def never_arrived(self, at, volunteer, is_reminder):
        if not is_reminder:
            self.turns.offered(self._day(at), volunteer)
        self.turns.handed_back(self._day(at), volunteer)

    def was_down(self, start, end):
        self._down.append((start, end))

    def received(self, message):
        named = re.search(r"\bE\d+", message.text)
        if named is None or message.to in self.elders:
            return
        elder, day = self._ids[named[0]], self._day(message.at)
        if any(b.choice == "going" for b in message.buttons) or "did not run" in message.text:
            self._alerts[elder, day].append(message.at)
        if "Can you visit" in message.text:
            self.turns.offered(day, message.to)

    def verdict(self, first, days, equally_free):
        endings, faults = Counter(), []
        for id, elder in self.elders.items():
            for day in (first + DAY * n for n in range(days)):
                ending = self._ending(id, elder, day)
                endings[ending or "nobody knew"] += 1
                faults += [] if ending else [f"{elder.name} ({elder.way}) on {day}"]
        for id, at in self._help:
            if not self._heard_help(id, at):
                faults.append(f"{self.elders[id].name}'s call for help at {at}")
        return Verdict(endings, faults, self.turns.spreads(equally_free, first, days))

    def _ending(self, id, elder, day):
        due = datetime.combine(day, time(elder.hour), self.zone)
        patience = SOMEONE_TOLD_WITHIN[elder.way]
        limit = due + patience
        for start, end in self._down:  # nothing can be sent meanwhile, and then she gets her time
            if start <= limit and end >= due:
                limit = max(limit, end + patience * (start <= due))
        if any(at <= limit for at in self._fine[id, day]):
            return "confirmed"
        if (id, day) in self._away:
            return "away"
        alerts = self._alerts[id, day]
        if any(at <= limit + RETRIES for at in alerts):
            return "a person alerted on time"
        return None

    def _heard_help(self, id, at):
        return any(at <= alert <= at + RETRIES for alert in self._alerts[id, self._day(at)])

    def _day(self, moment):
        return moment.astimezone(self.zone).date()


def _spread(turns, volunteers, first, days):
    """Between the most and the least asked, in the worst window."""
    by_day = defaultdict(Counter)
    for day, who in turns:
        by_day[(day - first).days][who] += 1
    widest = 0
    for start in range(max(1, days - FOUR_WEEKS + 1)):
        window = sum((by_day[n] for n in range(start, start + FOUR_WEEKS)), Counter())
        counts = [window[id] for id in volunteers]
        widest = max(widest, max(counts) - min(counts))
    return widest
