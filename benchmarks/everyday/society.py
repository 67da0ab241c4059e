"""A society that has lived with all five jobs for some months, through the real engine."""

import csv
import random
from datetime import timedelta
from itertools import product

from msgspec.structs import replace

from core import ids
from core.effects import Save
from core.evidence.sensor import Use
from core.turns import Tap, Words
from doorstep.neighbourhood.roster_rows import rows_from_objects
from doorstep.rehearsal import roads
from doorstep.rehearsal.sensors import Pretend, add_sensor

USUAL_HOMES = 300
ZONE = "Asia/Kolkata"
FIRST = [a + b for a, b in product(("Ka", "Ni", "Su", "Ra", "De", "Mo"), "vlrnmstjdp")]
NAMES = [f"{first}ita {last}kar" for last, first in product(FIRST, FIRST)]
CHORES = ("pay the gas bill", "return the drill", "post the minutes", "book the hall", "buy paint")
WHEN = ("tomorrow", "by Friday", "at 7 pm", "on Sunday morning", "in 3 days")
FAULTS = ("No water in", "The lift is stuck in", "Power cut in", "The drain is overflowing in")
SKILLS = ("I teach maths", "I love gardening", "I repair bicycles", "I am a tailor", "I play chess")
NEEDS = ("a maths tutor", "help with my garden", "someone to mend a bicycle", "a chess partner")
VENDORS = {"Pipeworks": "plumbing", "Liftcare": "lift", "Allfix": ""}
AGREEABLE = ("fine", "yes", "going")


def roster(homes):
    """Of every 300 homes, 20 are an elder's and 12 a volunteer's. A tower has 50."""
    for n, name in enumerate(NAMES[:homes]):
        row = {"name": name, "phone": f"+9198000{n:05}", "home": f"{tower(n)}-{101 + n % 50}"}
        row |= {"channel": ("telegram", "whatsapp")[n % 2], "free": "Mon-Sun 10:00-18:00"}
        if n % 15 == 14:
            way = ("call", "message", "visit")[n // 15 % 3]
            row |= {"checkin": way, "checkin_at": "09:00", "contact": NAMES[n - 1]}
        elif n % 25 == 7 or n % 75 == 8:
            row["roles"] = "volunteer"
        elif n % 150 == 1:
            row["roles"] = "driver"
        elif n < 6:
            row["roles"] = "committee" if n else "secretary, coordinator"
        yield row
    for name, trade in VENDORS.items():
        yield {"name": name, "roles": "vendor", "trades": trade}


def tower(n):
    return f"{'ABCDEF'[n // 50 % 6]}{n // 300 or ''}"


def write_roster(path, rows):
    rows = list(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        sheet = csv.DictWriter(file, dict.fromkeys(key for row in rows for key in row))
        sheet.writeheader()
        sheet.writerows(rows)


def delivery_plan(homes):
    lines = ["route,stop,address,from,until,minutes,driver"]
    for route in range(homes // 150):
        lines.append(f"R{route},Pantry,1 Elm Street,11:00,,,{NAMES[route * 150 + 1]}")
        for n in range(route * 150 + 20, route * 150 + 30):
            lines.append(f"R{route},{NAMES[n]},{(1, 40)[n % 2]} Elm Street,11:00,16:00,4,")
    return "\n".join(lines)


class Society:
    def __init__(self, stage, homes):
        self.stage, self.homes, self.times = stage, homes, max(1, homes // USUAL_HOMES)
        self._rng = random.Random(homes)

    def words(self, n, text, in_group=False):
        return self.stage.turn(NAMES[n], Words(text), in_group, ids.new_secret())

    async def take(self, turns):
        """A hundred at a time, as a platform hands them over."""
        for start in range(0, len(turns), 100):
            await self.stage.intake.submit(turns[start : start + 100])
        return await self.stage.move_to(self.stage.now)

    def taps(self, shown, choices=AGREEABLE):
        people = self.stage.neighbourhood.people
        for message in shown:
            buttons = {button.choice: button.data for button in reversed(message.buttons)}
            choice = next((each for each in choices if each in buttons), None)
            if choice and message.to in people and not message.edited:
                yield self.stage.turn(people[message.to].name, Tap(buttons[choice]))

    async def agree(self, shown, choices=AGREEABLE):
        """Everyone says yes to what they are asked, and to what follows from that."""
        for _ in range(5):
            shown = await self.take(list(self.taps(shown, choices)))

    async def found(self):
        stage = self.stage
        rows = rows_from_objects(list(roster(self.homes)), stage.neighbourhood)
        await self.agree(await stage.admit(rows))
        (group,) = stage.neighbourhood.groups.values()
        await stage.apply([Save(replace(group, open=True)), roads.use_map("sample")])
        await self.agree(await stage.say(NAMES[0], "/circle Volunteers"))
        await self.agree(await stage.say(NAMES[0], f"/circle Stairs: {', '.join(NAMES[1:9])}"))
        cards = [self.words(n, f"/about {self._rng.choice(SKILLS)}") for n in self._some(60)]
        await self.agree(await self.take(cards))
        for n in range(10, self.homes, 60):
            await self.agree(await add_sensor(stage, Pretend(f"porch {n}", NAMES[n], Use.PORCH)))

    async def live_a_day(self, day):
        """From seven one morning to seven the next."""
        stage, pick, dawn = self.stage, self._rng.choice, self.stage.now
        await self.agree(await stage.move_to(dawn + timedelta(hours=2, minutes=5)))
        turns = [
            self.words(n, f"I'll {pick(CHORES)} {pick(WHEN)}", in_group=n % 2 == 0)
            for n in self._some(8)
        ]
        if day % 3 == 0:
            for n in self._some(1):
                fault = f"{pick(FAULTS)} Tower {tower(n)}"
                turns += (self.words(n // 50 * 50 + k, fault, True) for k in (10, 11, 12))
            turns += (self.words(n, f"/need {pick(NEEDS)}") for n in self._some(1))
        await self.agree(await self.take(turns), ("yes",))
        if day % 7 == 0:
            plan = delivery_plan(self.homes).encode()
            await self.agree(await stage.send_file(NAMES[0], "plan.csv", plan))
        for hours in (4, 11, 24):
            shown = await stage.move_to(dawn + timedelta(hours=hours))
            await self.agree(shown, ("fine", "done", "yes"))
            await self.agree(await self.vendors_work())

    async def vendors_work(self):
        """Each gives a price, or says "done", wherever it is their turn."""
        stage, here, turns = self.stage, self.stage.neighbourhood, []
        for vendor in map(stage.person, VENDORS):
            with stage.install.store.transaction() as tx:
                files = tx.files(here.id, [id for _, id in tx.tagged(here.id, [vendor.id])])
            for file in files:
                if vendor.id in file.case.standing().waiting_for:
                    words = Words("done" if file.case.plan else "/quote 1800")
                    turns.append(replace(stage.turn(vendor.name, words), about=file.id))
        return await self.take(turns)

    def _some(self, usually):
        return self._rng.sample(range(self.homes), usually * self.times)
