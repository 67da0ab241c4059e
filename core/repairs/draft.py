"""A decision in the making: rules change the repair and add effects, one after another."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

from msgspec.structs import replace

from core.effects import Effect, Record, Tell
from core.jobs import Scene
from core.messages import Phrase
from core.people import Person
from core.repairs.places import block_of
from core.repairs.policy import RepairPolicy, residents
from core.repairs.repair import Obstacle, Repair, Stage
from core.repairs.reports import Scope, home_of

ASK_COMMITTEE_AGAIN = timedelta(days=3)


class Draft:
    def __init__(self, repair: Repair, scene: Scene) -> None:
        self.repair = repair
        self.id = scene.case_id
        self.now = scene.now
        self.here = scene.neighbourhood
        self.policy = scene.neighbourhood.policy(RepairPolicy)
        self.effects: list[Effect] = []

    def change(self, **fields: Any) -> None:
        self.repair = replace(self.repair, **fields)

    def mark(self, homes: Iterable[str], **changes: bool) -> None:
        self.repair = self.repair.with_homes(homes, **changes)

    def wait(self, stage: Stage, obstacle: Obstacle | None = None) -> None:
        """Begin a new wait, with fresh questions and a fresh timer."""
        self.change(stage=stage, obstacle=obstacle, round=self.repair.round + 1, reminders=0)
        self.change(wake_at=self.now + ASK_COMMITTEE_AGAIN if obstacle else self.next_reminder)

    def keep_waiting(self, stage: Stage, obstacle: Obstacle | None = None) -> None:
        """The same, unless this is the wait already under way."""
        known = None if self.repair.obstacle is Obstacle.SILENCE else self.repair.obstacle
        if (stage, obstacle) != (self.repair.stage, known) or self.repair.wake_at is None:
            self.wait(stage, obstacle)

    @property
    def today(self) -> date:
        return self.now.astimezone(self.here.zone).date()

    @property
    def next_reminder(self) -> datetime:
        """Nobody hears a question in quiet hours, so their time to answer runs from the end."""
        confirming = self.repair.stage is Stage.CONFIRMING
        hours = self.policy.confirm_hours if confirming else self.policy.remind_hours
        return self.here.awake_at(None, self.now) + timedelta(hours=hours)

    def ask_afresh(self, topic: str) -> None:
        """If this question is still wanted, it is put again."""
        self.change(asked=tuple(each for each in self.repair.asked if each.topic != topic))

    def tell(self, people: Iterable[str], text: Phrase, **how: Any) -> None:
        known = (id for id in dict.fromkeys(people) if id in self.here.people)
        self.effects += (Tell(id, text, **how) for id in known)

    def record(self, event: str, **facts: Any) -> None:
        self.effects.append(Record(f"repair.{event}", facts))

    def living_in(self, home: str) -> list[Person]:
        """Any one of them answers for the home."""
        if people := self.here.once(residents).get(home):
            return people
        reporters = (self.here.people.get(e.person) for e in self.repair.reports if e.home == home)
        return [each for each in reporters if each and home_of(each) == home][:1]

    def people_of(self, homes: Iterable[str]) -> list[str]:
        return [person.id for home in homes for person in self.living_in(home)]

    @property
    def affected(self) -> list[str]:
        return self.people_of(home.key for home in self.repair.homes)

    def home_of(self, person: str) -> str:
        return home_of(self.here.people[person])

    def must_enter_for(self, person: str) -> bool:
        """Not for a common area, nor for someone who reported another block's fault."""
        home, fault = self.here.people[person].home, self.repair.fault
        block, blocks = block_of(home or ""), fault.place.blocks
        is_there = bool(home) and (not block or not blocks or block in blocks)
        return fault.scope is Scope.FLAT or (fault.scope is Scope.HOMES and is_there)

    def midnight_after(self, moment: datetime, days: int = 1) -> datetime:
        day = moment.astimezone(self.here.zone).date() + timedelta(days=days)
        return datetime.combine(day, time(), self.here.zone)
