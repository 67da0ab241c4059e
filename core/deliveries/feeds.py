"""A road feed that is watched. While it fails, its last notices still count."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import ClassVar
from urllib.parse import urlsplit

from msgspec.structs import replace

from core.cases import Case, Input, Standing, State, Tick
from core.deliveries.draft import first_rung
from core.deliveries.errands import Polled, PollFailed, PollFeed, Validators
from core.deliveries.notices import RoadNotice
from core.deliveries.policy import DeliveryPolicy
from core.deliveries.weekly import Stopped
from core.effects import Effect, Outcome, Record, Tell
from core.ids import keyed_id
from core.jobs import Scene
from core.messages import phrase

FEEDS = "road-feed"
ROADS_CHANGED = "roads.changed"
FAILURES_TOLERATED = 2
RESTFUL = 7
"""How many times longer a feed may be quiet, if it dates only its changes."""


class Health(StrEnum):
    WORKING = "working"
    FAILING = "failing"
    STALE = "stale"
    PATCHY = "patchy"


class Feed(Case, frozen=True, kw_only=True, omit_defaults=True):
    kind: ClassVar[str] = "road_feed"
    listed: ClassVar[bool] = False

    url: str = ""
    polls_at: datetime | None = None
    notices: tuple[RoadNotice, ...] = ()
    """Only those that close, or may close, a road on the map."""
    map: str | None = None
    """The map that they were picked for."""
    validators: Validators = Validators()
    updated: datetime | None = None
    unreadable: int = 0
    may_rest: bool = False
    failures: int = 0
    health: Health = Health.WORKING
    stopped: bool = False

    @property
    def host(self) -> str:
        """The rest of the address may hold an access code."""
        return urlsplit(self.url).hostname or ""

    def standing(self) -> Standing:
        if self.stopped:
            return Standing(state=State.CANCELLED)
        return Standing(state=State.OPEN, wake_at=self.polls_at, tags=(FEEDS,))


def decide(feed: Feed, input: Input, scene: Scene) -> Outcome:
    policy = scene.neighbourhood.policy(DeliveryPolicy)
    match input:
        case _ if feed.stopped:
            pass
        case Stopped():
            return Outcome(Feed(stopped=True), Record(ROADS_CHANGED, {"notices": 0}))
        case Tick():
            validators = feed.validators if feed.map == policy.map else Validators()
            poll = PollFeed(
                key=keyed_id(scene.seed),
                neighbourhood=scene.neighbourhood.id,
                case_id=scene.case_id,
                url=feed.url,
                zone=scene.neighbourhood.zone.key,
                policy=policy,
                validators=validators,
                known=feed.notices,
            )
            polls_at = scene.now + timedelta(minutes=policy.poll_minutes)
            feed = replace(feed, polls_at=polls_at, map=policy.map, validators=validators)
            return Outcome(feed, poll)
        case PollFailed(cause):
            feed = replace(feed, failures=feed.failures + 1)
            if feed.failures > FAILURES_TOLERATED:
                return _report(feed, Health.FAILING, scene, cause=cause)
        case Polled(notices, validators, updated, unreadable, may_rest):
            change = None
            if notices is not None:
                if set(notices) != set(feed.notices):
                    change = Record(ROADS_CHANGED, {"notices": len(notices)})
                feed = replace(
                    feed,
                    notices=notices,
                    validators=validators,
                    updated=updated,
                    unreadable=unreadable,
                    may_rest=may_rest,
                )
            patience = timedelta(hours=policy.stale_hours) * (RESTFUL if feed.may_rest else 1)
            is_stale = scene.now - (feed.updated or scene.now) > patience
            health = (
                Health.STALE if is_stale else Health.PATCHY if feed.unreadable else Health.WORKING
            )
            return _report(replace(feed, failures=0), health, scene, change)
    return Outcome(feed)


def _report(
    feed: Feed, health: Health, scene: Scene, change: Effect | None = None, cause: str = ""
) -> Outcome:
    """Each change of health is told once."""
    news = phrase(f"delivery.feed.{health}", host=feed.host, cause=cause, since=feed.updated)
    people = first_rung(scene.neighbourhood) if health is not feed.health else []
    return Outcome(replace(feed, health=health), change, *(Tell(each, news) for each in people))
