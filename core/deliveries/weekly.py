"""A plan that comes round every week. It opens each delivery day two days ahead."""

from datetime import datetime, timedelta
from typing import ClassVar, Self
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from core.cases import Case, Input, Left, Opened, Standing, State, Tick
from core.deliveries.day import day_of, without_recipient
from core.deliveries.plan import Route
from core.effects import Outcome, Record, Start
from core.jobs import Scene

WEEKLY_PLANS = "delivery-weekly"
WEEKLY_SET = "delivery.weekly"
AHEAD = timedelta(days=2)


class Stopped(Input, frozen=True):
    pass


class WeeklyPlan(Case, frozen=True, kw_only=True, omit_defaults=True):
    kind: ClassVar[str] = "delivery_week"
    listed: ClassVar[bool] = False

    routes: tuple[Route, ...]
    """On their next date. None are left once the plan has been stopped."""

    @property
    def starts(self) -> datetime:
        return min(route.leaves for route in self.routes)

    def standing(self) -> Standing:
        if not self.routes:
            return Standing(state=State.CANCELLED)
        people = {stop.recipient for route in self.routes for stop in route.stops if stop.recipient}
        return Standing(
            state=State.OPEN,
            people=tuple(sorted(people)),
            wake_at=self.starts - AHEAD,
            tags=(WEEKLY_PLANS,),
        )

    def without(self, person: str) -> Self:
        routes = (without_recipient(route, person) for route in self.routes)
        return replace(self, routes=tuple(route for route in routes if route.stops))


def following(routes: tuple[Route, ...], zone: ZoneInfo) -> WeeklyPlan:
    """The same times on the wall, a week later."""

    def later(moment: datetime) -> datetime:
        return moment.astimezone(zone) + timedelta(weeks=1)

    def next_week(route: Route) -> Route:
        stops = (
            replace(s, opens=s.opens and later(s.opens), closes=s.closes and later(s.closes))
            for s in route.stops
        )
        return replace(route, leaves=later(route.leaves), stops=tuple(stops))

    return WeeklyPlan(routes=tuple(map(next_week, routes)))


def decide(plan: WeeklyPlan, input: Input, scene: Scene) -> Outcome:
    match input:
        case Opened():
            return Outcome(plan, Record(WEEKLY_SET))
        case Stopped():
            return Outcome(WeeklyPlan(routes=()))
        case Left(person):
            return Outcome(plan.without(person))
        case Tick() if plan.routes:
            days = []
            while plan.starts - AHEAD <= scene.now:
                if (day := replace(day_of(plan.routes), is_weekly=True)).due > scene.now:
                    days.append(Start(day))
                plan = following(plan.routes, scene.neighbourhood.zone)
            return Outcome(plan, *days)
    return Outcome(plan)
