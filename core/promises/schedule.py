"""When a promise is nudged."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.jobs import Scene
from core.promises.promise import Next, Promise, Step
from core.readings import When

NOTE_BEFORE = timedelta(minutes=60)
ALERT_BEFORE = timedelta(minutes=25)
TOO_SOON_TO_NUDGE = timedelta(minutes=1)
LEAST_TIME_TO_ANSWER = timedelta(hours=12)
CAN_BE_DONE_LATE = timedelta(days=30)
MORNING, END_OF_DAY, NIGHT = time(9), time(18), time(21)


def zone_of(promise: Promise, scene: Scene) -> ZoneInfo:
    return scene.neighbourhood.zone_of(promise.owner)


def on_day(moment: datetime, days: int, clock: time, zone: ZoneInfo) -> datetime:
    day = moment.astimezone(zone).date() + timedelta(days=days)
    return datetime.combine(day, clock, zone).astimezone(UTC)


def next_nudge(promise: Promise, scene: Scene) -> Next:
    if promise.due is None:
        # With no deadline there is still a timer, or the promise could be forgotten for good.
        tonight = on_day(scene.now, 0, NIGHT, zone_of(promise, scene))
        if promise.trigger_place and tonight > scene.now + NOTE_BEFORE:
            return Next(Step.ASK, tonight)
        return Next(Step.ASK, on_day(scene.now, 1, END_OF_DAY, zone_of(promise, scene)))
    if not promise.reminder and not promise.on_it:
        for step, before in ((Step.NOTE, NOTE_BEFORE), (Step.ALERT, ALERT_BEFORE)):
            if promise.due - before >= scene.now + TOO_SOON_TO_NUDGE:
                return Next(step, promise.due - before)
    return Next(Step.ASK, promise.due)


def next_miss(promise: Promise, asked_at: datetime, scene: Scene) -> Next:
    """The morning after the question, and never before there was fair time to answer it."""
    morning = on_day(asked_at, 1, MORNING, zone_of(promise, scene))
    return Next(Step.MISS, max(morning, asked_at + LEAST_TIME_TO_ANSWER))


def buttons_last_until(promise: Promise, scene: Scene) -> datetime:
    return max(promise.due or scene.now, scene.now) + CAN_BE_DONE_LATE


def moved_to(promise: Promise, when: When, scene: Scene) -> datetime:
    """ "Make it 5 pm" keeps the day that the promise had."""
    if promise.due and not when.names_day:
        zone = zone_of(promise, scene)
        same_day = on_day(promise.due, 0, when.due.astimezone(zone).time(), zone)
        if same_day > scene.now:
            return same_day
    return when.due.astimezone(UTC)


def later_times(promise: Promise, scene: Scene) -> list[datetime]:
    zone, start = zone_of(promise, scene), max(promise.due or scene.now, scene.now)
    start = start.replace(second=0, microsecond=0)
    clock = (promise.due or start).astimezone(zone).time()
    return [start + timedelta(hours=1), on_day(start, 1, clock, zone)]
