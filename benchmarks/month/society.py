"""What the society's people do, day by day, and what they are sent."""

import heapq
import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from random import Random
from statistics import median
from zoneinfo import ZoneInfo

from benchmarks.month import people as words
from doorstep.neighbourhood.roster_rows import rows_from_objects
from doorstep.rehearsal import roads
from doorstep.rehearsal.stage import Stage

ZONE = ZoneInfo("Asia/Kolkata")
START = datetime(2027, 3, 1, 7, tzinfo=ZONE)
STEP = timedelta(minutes=5)
ROLES = ("secretary", "committee", "coordinator", "vendor", "volunteer", "driver", "contact")
"""Someone with several is counted under the first."""
PRESSED = {
    "fine": 0.9,
    "going": 0.6,
    "yes": 0.92,
    "done": 0.45,
    "pick": 0.9,
    "try": 0.9,
    "retry": 0.3,
    "seen_to": 0.5,
}
"""How often a message's first button is pressed. Any other kind is left alone."""


def role_of(person):
    held = (role for role in ROLES if role in person.roles)
    return "elder" if person.checkin else next(held, "resident")


class Month:
    def __init__(self, stage, seed):
        self.stage, self.luck = stage, Random(seed)
        self.plans, self.order = [], count()
        self.chats, self.received = defaultdict(list), Counter()
        self.codes, self.out_until = {}, {}

    async def run(self, weeks):
        stage = self.stage
        shown = await stage.admit(rows_from_objects(words.roster(), stage.neighbourhood))
        self.here, self.by_role = stage.neighbourhood, defaultdict(list)
        for person in self.here.people.values():
            self.by_role[role_of(person)].append(person)
        self.read(shown + await stage.apply([roads.use_map("sample")]))
        for day in range(7 * weeks):
            self.plan_day(day)
        end = START + timedelta(weeks=weeks)
        while stage.now < end:
            while self.plans and self.plans[0][0] <= stage.now:
                self.read(await heapq.heappop(self.plans)[-1]())
            self.read(await stage.move_to(stage.now + STEP))
        assert stage.install.engine.last_fault is None, "a rule raised an error"

    def later(self, minutes, action, *arguments, since=None):
        at = (since or self.stage.now) + timedelta(minutes=minutes)
        heapq.heappush(self.plans, (at, next(self.order), partial(action, *arguments)))

    def note(self, chat, line, at=None):
        self.chats[chat].append(f"{(at or self.stage.now).astimezone(ZONE):%a %d %H:%M}  {line}")

    async def say(self, person, text, in_group=False):
        self.note(person.id, f"> {text}{' (in the group)' * in_group}")
        if in_group:
            self.note(next(iter(self.here.groups)), f"> {person.name}: {text}")
        return await self.stage.say(person.name, text, in_group)

    async def tap(self, person, button):
        self.note(person.id, f"> [{button.label}]")
        return await self.stage.tap(person.name, button.data)

    def plan_day(self, day):
        luck, residents = self.luck, self.by_role["resident"]
        later = partial(self.later, since=START + timedelta(days=day))
        talkers = residents[::6] + self.by_role["secretary"] + self.by_role["volunteer"]
        for lines, times in ((words.CHATTER, 40), (words.PROMISES, 6)):
            for person in luck.choices(talkers * 4 + residents, k=times):
                text = luck.choice(lines[person.language]).format(other=luck.choice(talkers).name)
                later(luck.randrange(900), self.say, person, text, luck.random() < 0.7)
        if day % 3 == 0:
            tower, reports = luck.choice("ABCDE"), words.FAULTS[day // 3 % len(words.FAULTS)]
            homes = luck.sample([each for each in residents if each.home[0] == tower], len(reports))
            minute = luck.randrange(600)
            for n, (person, text) in enumerate(zip(homes, reports, strict=True)):
                later(minute + 5 * n, self.say, person, text.format(tower=tower), len(homes) > 1)
            later(minute + 240, self.say, homes[0], "any update?", True)
        if day < len(words.ABOUT):
            later(200, self.say, luck.choice(residents), words.ABOUT[day])
        elder = luck.choice(self.by_role["elder"])
        match day % 7:
            case 1:
                later(480, self.send_plan)
            case 2:
                later(60, self.roads_say, f"<item><title>{words.CLOSURE}</title></item>")
                later(600, self.roads_say, "")
            case 3:
                later(700, self.say, luck.choice(residents), luck.choice(words.NEEDS), True)
                later(300, self.say, luck.choice(self.by_role["contact"]), "how is mom?")
            case 4 if day % 14 == 4:
                later(luck.randrange(1400), self.say, elder, words.HELP[elder.language])
            case 5:
                for person in (elder, luck.choice(self.by_role["volunteer"])):
                    later(400, self.say, person, "I'm out of town till Tuesday")

    async def send_plan(self):
        driver, homes = self.luck.choice(self.by_role["driver"]), self.by_role["elder"]
        rows = [
            "route,stop,address,from,until,minutes,driver",
            f"Meals,Kitchen,1 Elm Street,11:00,,,{driver.name}",
            *(
                f"Meals,{home.name},{address},11:00,12:00,5,"
                for home, address in zip(homes, words.ADDRESSES, strict=False)
            ),
        ]
        sender = self.by_role["coordinator"][0]
        self.note(sender.id, "> (sends plan.csv)")
        return await self.stage.send_file(sender.name, "plan.csv", "\n".join(rows).encode())

    async def roads_say(self, items):
        feed = f'<rss version="2.0"><channel>{items}</channel></rss>'
        return await self.stage.apply(roads.news(feed, self.here))

    def read(self, shown):
        people = self.here.people
        shown = [m for m in shown if not m.reaction and not (m.edited and m.to in people)]
        for message in shown:
            labels = "".join(f" [{button.label}]" for button in message.buttons)
            how = " (edited)" if message.edited else " (silent)" if message.silent else ""
            self.note(message.to, f"{message.text}{labels}{how}", message.at)
            self.received[message.to, (message.at - START).days // 7] += not message.edited
        # Ids are random, so the order within a moment is too. The dice must not depend on it.
        for message in sorted(shown, key=lambda m: (m.at, self.here.name_of(m.to), m.text)):
            if message.to in people:
                self.answer(people[message.to], message)

    def answer(self, person, message):
        luck, choices = self.luck, {button.choice: button for button in message.buttons}
        soon = partial(self.later, luck.choice((1, 2, 5, 5, 15, 40)))
        if person.checkin and (code := re.search(r"\b\d{6}\b", message.text)):
            self.codes[person.name] = code[0]
        if "fine" in choices and "skip" in choices and luck.random() < 0.02:
            self.out_until[person.id] = message.at + timedelta(hours=3)
        if not choices or self.out_until.get(person.id, START) > message.at:
            return
        first, dice = message.buttons[0], luck.random()
        if list(choices) == ["fine"]:  # "It was a mistake", which it was not
            return
        if "contract" in choices:
            soon(self.say, person, luck.choice(words.QUOTES))
        elif "needs" in choices and "no" in choices:
            elder = next(name for name in self.codes if name in message.text)
            text = luck.choice(("{}", "{}", "code is {}")).format(self.codes[elder])
            self.later(luck.randint(60, 150), self.say, person, text)
        elif first.choice == "done" and "vendor" in person.roles and len(choices) == 2:
            self.work(person, first)
        elif (
            dice < 0.08
            and "driver" not in person.roles
            and (typed := words.INSTEAD[person.language].get(first.choice))
        ):
            soon(self.say, person, luck.choice(typed))
        elif dice < PRESSED.get(first.choice, 0) * (3 if "driver" in person.roles else 1):
            (partial(self.later, 1) if person.checkin else soon)(self.tap, person, first)
        elif dice > 0.95 and "no" in choices:
            soon(self.tap, person, choices["no"])

    def work(self, vendor, done):
        for case in sorted(self.stage.cases(), key=lambda case: case["due"] or ""):
            if case["kind"] == "repair" and case["due"] and case["waiting_for"] == [vendor.name]:
                due = datetime.fromisoformat(case["due"])
                if due > self.stage.now and self.luck.random() < 0.4:
                    self.later(-5, self.say, vendor, "running 10 minutes late", since=due)
                self.later(50, self.tap, vendor, done, since=due)

    def weekly(self, people, weeks):
        return [self.received[person.id, week] for person in people for week in range(weeks)]

    def transcript(self, whose, weeks):
        if whose == "group":
            return self.chats[next(iter(self.here.groups))]
        people = self.by_role.get(whose) or [self.stage.person(whose)]
        return self.chats[max(people, key=lambda each: sum(self.weekly([each], weeks))).id]

    def table(self, weeks):
        yield f"{'Messages a week':<16}{'people':>7}{'median':>8}{'worst':>7}"
        for role in ("resident", "elder", *ROLES):
            counts = self.weekly(self.by_role[role], weeks)
            yield f"{role:<16}{len(self.by_role[role]):>7}{median(counts):>8g}{max(counts):>7}"
        counts = self.weekly(self.here.groups.values(), weeks)
        yield f"{'the group':<23}{median(counts):>8g}{max(counts):>7}\n"
        states = Counter((case["kind"], case["state"]) for case in self.stage.cases())
        for kind in sorted({kind for kind, _ in states}):
            tally = (f"{n} {state}" for (of, state), n in sorted(states.items()) if of == kind)
            yield f"{kind}: {', '.join(tally)}"


async def live(weeks, seed, transcript):
    stage = Stage(ZONE.key, START, name="Gulmohar Court")
    month = Month(stage, seed)
    try:
        await month.run(weeks)
        return list(month.transcript(transcript, weeks) if transcript else month.table(weeks))
    finally:
        stage.close()
