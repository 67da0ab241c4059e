"""A delivery day while one input is being decided, with the effects so far."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from core.deliveries.day import Delivery, Run
from core.deliveries.errands import Proposal, Query
from core.deliveries.policy import DeliveryPolicy
from core.effects import Ask, Effect, Record, Tell
from core.ids import keyed_id
from core.jobs import Scene
from core.messages import Phrase, Urgency
from core.neighbourhoods import Neighbourhood
from core.people import Role
from core.questions import Choice
from core.reach.manners import usable_routes
from core.reach.secretary import in_charge
from core.reach.ways import can_be_reached

CHECKING = "delivery.checking"
TIME_TO_ACT = timedelta(hours=1)
BUTTONS_LAST = timedelta(days=1)


def ladder(here: Neighbourhood) -> list[list[str]]:
    """Who decides, rung by rung. An empty rung is left out."""
    coordinators = [each for each in here.with_role(Role.COORDINATOR) if usable_routes(each)]
    above = [each for each in in_charge(here) if each not in coordinators]
    return [[each.id for each in rung] for rung in (coordinators, above) if rung]


def first_rung(here: Neighbourhood) -> list[str]:
    return next(iter(ladder(here)), [])


def if_coordinated(here: Neighbourhood, claim: Phrase) -> Phrase:
    """A claim that the coordinator will hear, or else the truth."""
    hears = any(can_be_reached(here, id) for id in first_rung(here))
    return claim if hears else Phrase("reach.no_coordinator")


def may_decide(person: str, here: Neighbourhood) -> bool:
    return any(person in rung for rung in ladder(here))


def choice(name: str, label: str, value: str = "") -> Choice:
    return Choice(name, Phrase(f"delivery.button.{label}"), value)


class Draft:
    def __init__(self, day: Delivery, scene: Scene) -> None:
        self.day = day
        self.scene = scene
        self.now = scene.now
        self.here = scene.neighbourhood
        self.policy = self.here.policy(DeliveryPolicy)
        self.patience = timedelta(minutes=self.policy.patience_minutes)
        self.effects: list[Effect] = []

    def change(self, **fields: Any) -> None:
        self.day = replace(self.day, **fields)

    def put(self, run: Run, **fields: Any) -> Run:
        run = replace(run, **fields)
        self.change(runs=self.day.runs | {run.name: run})
        return run

    def record(self, event: str, **facts: Any) -> None:
        self.effects.append(Record(f"delivery.{event}", facts))

    def heard_at(self, run: Run, person: str | None) -> datetime:
        """Quiet hours hold a message, unless that would leave no time to act on it."""
        morning = self.here.awake_at(person, self.now)
        return morning if morning + TIME_TO_ACT <= run.route.leaves else self.now

    def tell(self, person: str | None, text: Phrase, run: Run | None = None) -> None:
        if person in self.here.people:
            self.effects.append(Tell(person, text, self.urgency(run, person)))

    def ask(
        self,
        person: str | None,
        topic: str,
        text: Phrase,
        choices: Iterable[Choice],
        run: Run | None = None,
        awaited: bool = True,
        is_reply: bool = False,
    ) -> None:
        if person in self.here.people:
            until = max(self.day.due, self.now) + BUTTONS_LAST
            urgency = Urgency.REPLY if is_reply else self.urgency(run, person)
            self.effects.append(
                Ask(person, topic, text, tuple(choices), until, urgency, awaited=awaited)
            )

    def check(self, runs: Iterable[Run]) -> None:
        """Have these routes checked on the map. Answers to earlier checks no longer count."""
        self.query([self.put(run, version=run.version + 1) for run in runs if run.route.stops])

    def query(self, runs: list[Run], proposal: Proposal | None = None) -> None:
        if runs:
            key = keyed_id(self.scene.seed, str(len(self.effects)))
            # The ledger keeps these facts, so the routes and their addresses stay out of them.
            asked = proposal and replace(proposal, routes=())
            query = Query({run.name: run.version for run in runs}, asked)
            facts = {"key": key, "query": query, "approved": bool(proposal and proposal.routes)}
            self.effects.append(Record(CHECKING, facts))

    def urgency(self, run: Run | None, person: str) -> Urgency:
        is_pressing = run is not None and self.heard_at(run, person) == self.now
        return Urgency.CHOSEN if is_pressing else Urgency.ROUTINE
