"""A seeded year of check-ins, with silence, refusals, failed messages and restarts.

    python -m benchmarks.checkins [--days 365] [--elders 200] [--volunteers 40] [--seed 1]

It runs the real engine, store, timers and outbox. The verdict is the oracle's, which sees only
what the phones received and what people did.
"""

import argparse
import asyncio
import heapq
import logging
import re
import sys
import time
from datetime import datetime, timedelta
from itertools import count
from random import Random
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from benchmarks.checkins_oracle import Elder, Oracle
from core.ports.channels import Refused, Trouble
from core.turns import Tap, Turn, Words
from doorstep.neighbourhood.roster_rows import rows_from_objects
from doorstep.rehearsal.stage import Stage

ZONE = ZoneInfo("Asia/Kolkata")
START = datetime(2027, 3, 1, 7, tzinfo=ZONE)
STEP = timedelta(minutes=10)
"""People act on a ten-minute grid, so that many turns share a commit as they would in life."""
WAYS = ("call", "call", "message", "call", "visit")


def roster(elders, volunteers):
    rows = [
        {"name": "Secretary", "roles": "secretary"},
        {"name": "Joint", "roles": "joint_secretary"},
    ]
    for n in range(volunteers):
        free = "Sat-Sun 08:00-18:00" if n % 8 == 7 else ""
        rows.append({"name": f"V{n}", "roles": "volunteer", "home": f"A-{n * 5}", "free": free})
    for n in range(elders):
        way = WAYS[n % len(WAYS)]
        son = "Son" + "".join(chr(ord("a") + int(digit)) for digit in str(n))
        rows.append({"name": son, "roles": "contact"})
        rows.append(
            {
                "name": f"E{n}",
                "home": f"A-{n}",
                "checkin": way,
                "checkin_at": f"{8 + n % 3:02}:00",
                "channel": "call" if way == "call" else "telegram",
                "contact": son,
            }
        )
    return rows


class Year:
    def __init__(self, stage, seed):
        self.stage, self.luck = stage, Random(seed)
        self.plans, self.order = [], count()
        self.codes, self.silent_until, self.answered = {}, {}, {}
        self.failures = self.restarts = 0

    async def run(self, days, elders, volunteers):
        stage = self.stage
        shown = await stage.admit(
            rows_from_objects(roster(elders, volunteers), stage.neighbourhood)
        )
        self.people = dict(stage.neighbourhood.people)
        self.ids = {person.name: id for id, person in self.people.items()}
        self.oracle = Oracle(
            {
                id: Elder(each.name, each.checkin, int(each.checkin_at[:2]))
                for id, each in self.people.items()
                if each.checkin
            },
            ZONE,
        )
        for message in shown:
            self.plan(0, message.to, Tap(message.buttons[0].data))
        await self.step()
        self.make_unreliable()
        while stage.now < START + timedelta(days=days):
            if self.luck.random() < 1 / (3 * 144):
                self.restart()
            await self.step()
            assert stage.install.engine.last_fault is None, "a rule raised an error"

    async def step(self):
        stage, turns = self.stage, []
        while self.plans and self.plans[0][0] <= stage.now:
            _, key, id, body, about = heapq.heappop(self.plans)
            sender = self.people[id].linked[0]
            turns.append(Turn(key=f"turn:{key}", sender=sender, at=stage.now, body=body))
            if about:
                self.oracle.acted(stage.now, *about)
        await stage.intake.submit(turns)
        shown = await stage.move_to(stage.now + STEP)
        # Ids are random, so the order within a moment is too. The dice must not depend on it.
        for message in sorted(shown, key=lambda m: (m.at, self.people[m.to].name, m.text)):
            if not message.edited:
                self.oracle.received(message)
                self.react(message)

    def restart(self):
        self.restarts += 1
        self.stage.restart()
        if self.luck.random() < 0.2:
            down = STEP * self.luck.randint(1, 30)
            self.oracle.was_down(self.stage.now, self.stage.now + down)
            self.stage.now += down

    def make_unreliable(self):
        phones, seed = self.stage.phones, self.luck.random()
        show = phones.show

        def unreliably(delivery):
            name = self.people[delivery.message.to].name
            dice = Random(f"{seed}{name}{delivery.now}").random()
            if dice < 0.015:
                self.failures += 1
                if dice < 0.01 and (message := delivery.message).topic == "assignment":
                    is_reminder = message.text.key != "checkin.visit.asked"
                    self.oracle.never_arrived(delivery.now, message.to, is_reminder)
                raise Refused() if dice < 0.01 else Trouble()
            return show(delivery)

        phones.show = unreliably

    def plan(self, steps, person, body, about=None):
        at = self.stage.now + STEP * steps
        heapq.heappush(self.plans, (at, next(self.order), person, body, about))

    def react(self, message):
        luck, me, text = self.luck, message.to, message.text
        buttons = {button.choice: Tap(button.data) for button in reversed(message.buttons)}
        if code := re.search(r"this code: (\d{6})", text):
            self.codes[me] = code[1]
        elif me in self.oracle.elders:
            self.as_the_elder(message, buttons)
        elif buttons and (named := re.search(r"\bE\d+", text)):
            elder, dice = self.ids[named[0]], luck.random()
            if "swap" in buttons and "Can you visit" in text:
                if dice < 0.95:
                    choice = "yes" if dice < 0.85 else "no" if dice < 0.92 else "swap"
                    about = (me, "swap") if choice == "swap" else None
                    self.plan(luck.randint(0, 3), me, buttons[choice], about)
            elif "ask for today's code" in text:
                self.as_the_visitor(me, elder, buttons, dice)
            elif "going" in buttons:
                if dice < 0.7:
                    self.plan(luck.randint(0, 2), me, buttons["going" if dice < 0.45 else "no"])
            elif dice < 0.7 and re.search("how you find|^How is|Do you vouch", text):
                answer = buttons["yes" if "Do you vouch" in text else "fine"]
                self.plan(luck.randint(0, 2), me, answer, (elder, "fine"))

    def as_the_elder(self, message, buttons):
        luck, me = self.luck, message.to
        if "Shall I pause" in message.text:
            self.plan(0, me, buttons["yes"], (me, "away"))
        if "skip" not in buttons or self.silent_until.get(me, START) > message.at:
            return
        if self.answered.get(me) == self.stage.now:  # two tries that came in one step
            return
        self.answered[me], dice = self.stage.now, luck.random()
        if dice < 0.02:
            self.silent_until[me] = message.at + timedelta(hours=luck.choice((2, 8, 30)))
        elif dice < 0.023:
            self.plan(0, me, buttons["help"], (me, "help"))
        elif dice < 0.03:
            self.plan(0, me, buttons["skip"], (me, "skip"))
        elif dice < 0.9:
            self.plan(0, me, buttons["fine"], (me, "fine"))
            if dice < 0.035:
                self.plan(3, me, Words("away until Friday"))

    def as_the_visitor(self, me, elder, buttons, dice):
        steps = self.luck.randint(3, 15)
        if dice < 0.9 and elder in self.codes:
            self.plan(steps, me, Words(self.codes.pop(elder)), (elder, "fine"))
        elif dice < 0.95 and "fine" in buttons:
            self.plan(steps, me, buttons["fine"])
        elif dice < 0.96 and "help" in buttons:
            self.plan(steps, me, buttons["help"])


async def simulate(days, elders, volunteers, seed):
    with TemporaryDirectory() as folder:
        stage = Stage(ZONE.key, START, database=f"sqlite:///{folder}/doorstep.db")
        year = Year(stage, seed)
        try:
            await year.run(days, elders, volunteers)
        finally:
            stage.close()
    equally_free = [id for id, p in year.people.items() if "volunteer" in p.roles and not p.free]
    return year, year.oracle.verdict(START.date(), days, equally_free)


def main():
    logging.disable(logging.WARNING)  # each failed send would be logged
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("days", 365), ("elders", 200), ("volunteers", 40), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    began = time.process_time()
    year, verdict = asyncio.run(simulate(**vars(parser.parse_args())))
    print(f"{year.failures:,} failed sends and {year.restarts} restarts")
    for ending, days in verdict.endings.most_common():
        print(f"{days:>8,} days: {ending}")
    print(f"{len(verdict.faults):>8,} faults", *verdict.faults[:10], sep="\n  ")
    for what, spread in verdict.spreads.items():
        print(f"Widest spread over any four weeks, {what}: {spread}")
    print(f"{time.process_time() - began:.0f} s of CPU")
    sys.exit(bool(verdict.faults))


if __name__ == "__main__":
    main()
