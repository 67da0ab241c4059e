"""What people do in the fault run. Each step waits for the message that the last should cause,
and each story notes for the oracle what it should leave behind."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from benchmarks.faults.oracle import GOING
from benchmarks.faults.phones import Phone
from core.deliveries.policy import DeliveryPolicy
from core.people import Role
from core.reach.spending import Spending
from doorstep.rehearsal.roads import SAMPLE_TOWN

TURNS_A_STREET = 100
CHECK_IN_AFTER = timedelta(minutes=45)
"""Longer than any run, so that only the clock's jump brings the morning's check-ins."""
PLAN = """route,stop,address,from,until,minutes,driver
North,Food bank,1 Elm Street,{start:%Y-%m-%d %H:%M},,,Sam
North,Mrs Lee,40 Elm Street,,,5,
"""


@dataclass
class Alarm:
    to: Phone
    about: str
    seconds: float | None = None


class Street:
    def __init__(self, name, network, began):
        self.name = name
        self.cases = Counter()
        """How many cases there should be, by kind and state."""
        self.mentions = []
        """A phone, some words, and how many different messages to it should hold them."""
        self.alarms = []
        self.phones = []
        self._network, self._began = network, began
        self._morning = (began + CHECK_IN_AFTER).strftime("%H:%M")

    def add(self, name, **fields):
        self.phones.append(self._network.new_phone(name, **fields))
        return self.phones[-1]

    def members(self):
        policies = [DeliveryPolicy(map=str(SAMPLE_TOWN)), Spending(daily_cap=Decimal(10_000))]
        return [*(phone.person for phone in self.phones), *policies]

    def cast(self, falls_by_text):
        """Gives each story people of its own."""
        add = self.add
        elder = {"checkin": "message", "checkin_at": self._morning, "responders": ("Ravi",)}
        self._watch = add("Lakshmi", **elder), add("Ravi")
        self._stories = [
            *((self.promises, add(name), 9) for name in ("Asha", "Bina")),
            *((self.promises, add(name), 8) for name in ("Chetan", "Dev")),
            (self.promises, add("Imran", by_text=True), 4),
            (
                self.call_for_help,
                add("Gopal", by_text=falls_by_text, responders=("Nita",)),
                add("Nita"),
            ),
            (self.consent_to_check_ins, *self._watch),
            (
                self.repair,
                add("Farah", home="A-304", free="Mon-Sun 16:00-18:00"),
                add("Suresh", roles=(Role.VENDOR,)),
                add("Meena", roles=(Role.COMMITTEE, Role.SECRETARY)),
            ),
            (
                self.delivery,
                add("Maria", roles=(Role.COORDINATOR,)),
                add("Sam", roles=(Role.DRIVER,)),
                add("Mrs Lee"),
            ),
            (self.introduction, add("Dorothy"), add("Tara")),
        ]

    async def day(self):
        await asyncio.gather(*(story(*people) for story, *people in self._stories))

    async def promise_in_passing(self, owner):
        await owner.reads(await self.promise(owner))

    async def promise(self, owner, messages=1, state="open"):
        book = f"book {next(owner.books)}"
        self.cases["promise", state] += 1
        self.mentions.append((owner, book, messages))
        await owner.says(f"I'll return library {book} in 3 days")
        return book

    async def promises(self, owner, number):
        for _ in range(number):
            book = await self.promise(owner, messages=2, state="done")
            if owner.person.phone:
                await owner.reads(book)
                await owner.says("/done")
            else:
                await owner.presses("Done", book)
            await owner.reads(book)

    async def call_for_help(self, fallen, neighbour):
        await asyncio.gather(fallen.says("Help, I fell"), self._alarm(fallen, neighbour))

    async def consent_to_check_ins(self, elder, neighbour):
        await elder.presses("Yes")
        await neighbour.presses("Yes")
        await neighbour.reads()

    async def check_in_comes(self):
        await self._watch[0].reads(button="I am well")

    async def no_answer(self):
        await self._alarm(*self._watch)

    async def _alarm(self, person, neighbour):
        name, raised = person.person.name, time.monotonic()
        self.cases["checkin", "done"] += 1
        self.alarms.append(alarm := Alarm(neighbour, name))
        await neighbour.presses(GOING, name)
        alarm.seconds = time.monotonic() - raised
        await neighbour.presses("They are fine", name)
        await neighbour.reads()

    async def repair(self, home, vendor, committee):
        self.cases["repair", "done"] += 1
        await home.says("No water in Tower A again")
        await vendor.reads("water")
        await vendor.says("/quote 1800")
        await home.presses("Yes", "Suresh")
        await committee.presses("Approve")
        await vendor.presses("Done")
        await home.presses("Yes, it's fixed")
        await home.reads("confirmed")

    async def delivery(self, coordinator, driver, recipient):
        self.cases["delivery", "done"] += 1
        plan = PLAN.format(start=self._began + timedelta(hours=4))
        await coordinator.sends("plan.csv", plan.encode())
        await coordinator.presses("Yes, that day")
        await driver.presses("Yes")
        await driver.presses("I'm leaving now")
        await driver.presses("Delivered")
        await recipient.presses("Yes")
        await recipient.reads("Thank")

    async def introduction(self, tutor, asker):
        self.cases["introduction", "open"] += 1
        await tutor.says("/about I teach maths")
        await tutor.presses("Yes, use it")
        await tutor.reads("/need")
        await asker.says("/need a maths tutor")
        await asker.presses("Yes, use it")
        await asyncio.gather(tutor.presses("Yes, I'm in"), asker.presses("Yes, I'm in"))
        self.mentions += [(tutor, "Confirmed", 1), (asker, "Confirmed", 1)]
        await asyncio.gather(tutor.reads("Confirmed"), asker.reads("Confirmed"))


def late_morning_somewhere():
    """The time in a zone where it is past ten, so that no run meets midnight."""
    zones = (ZoneInfo(f"Etc/GMT{hours:+}") for hours in range(-12, 12))
    return next(now for now in map(datetime.now, zones) if now.hour == 10)
