"""The three kinds of request that bring a signal. Each is checked before it is read."""

import hmac
from datetime import UTC, datetime, timedelta
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from core.errors import InputError
from core.evidence.signals import Event, Inline, Point, Signal
from core.exercise.counting import KEYPOINTS

T = TypeVar("T")
Id = Annotated[str, Meta(min_length=1, max_length=300)]
Time = Annotated[datetime, Meta(tz=True)]

OLDEST = timedelta(hours=1)
CLOCK_ERROR = timedelta(minutes=2)

_STATES = {
    **dict.fromkeys(("on", "open", "unlocked", "home"), Event.ON),
    **dict.fromkeys(("off", "closed", "locked", "not_home"), Event.OFF),
    "unavailable": Event.OFFLINE,
}
_NO_STATE = (None, "", "unavailable", "unknown")
_RING_EVENTS = {
    "motion_detected": Event.ON,
    "button_press": Event.ON,
    "device_online": Event.ONLINE,
    "device_offline": Event.OFFLINE,
    "device_removed": Event.OFFLINE,
}


class Report(NamedTuple):
    id: str
    """The same id from the same device counts once."""
    signal: Signal


def signature_of(secret: str, body: bytes) -> str:
    return f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"


def is_same(expected: str, given: str | None) -> bool:
    return hmac.compare_digest(expected.encode(), (given or "").encode())


class _Generic(Struct, forbid_unknown_fields=True):
    id: Id
    at: Time
    event: Event
    track: Annotated[str, Meta(max_length=300)] = ""
    file: Inline | None = None
    poses: tuple[
        Annotated[tuple[Point, ...], Meta(min_length=KEYPOINTS, max_length=KEYPOINTS)], ...
    ] = ()


def read_generic(body: bytes, now: datetime) -> Report:
    sent = _decoded(body, _Generic)
    if bool(sent.poses) != (sent.event is Event.POSES):
        raise InputError('"poses" and the event "poses" go together.')
    at = _fresh(sent.at, now)
    return Report(sent.id, Signal(sent.event, at, sent.track, sent.file, sent.poses))


class _StateChange(Struct):
    at: Time
    to: Id
    before: str | None = field(name="from")


def read_home_assistant(body: bytes, now: datetime) -> Report:
    change = _decoded(body, _StateChange)
    event = _STATES.get(change.to, Event.ONLINE)
    # A sensor that comes back and finds the door open has not seen it opened.
    if event is not Event.OFFLINE and change.before in (*_NO_STATE, change.to):
        event = Event.ONLINE
    return Report(f"{change.at.isoformat()}:{change.to}", Signal(event, _fresh(change.at, now)))


class _RingMeta(Struct):
    request_id: Id


class _RingAttributes(Struct):
    source: Id
    timestamp: Annotated[int, Meta(ge=0, le=10**14)]


class _RingData(Struct, rename="camel"):
    type: str
    attributes: _RingAttributes | None = None
    sub_type: str | None = None


class _Ring(Struct):
    meta: _RingMeta
    data: _RingData


def read_ring(body: bytes, now: datetime) -> tuple[str, Report] | None:
    """With the device's id. None for news that is not about what a device saw."""
    sent = _decoded(body, _Ring)
    event, about = _RING_EVENTS.get(sent.data.type), sent.data.attributes
    if event is None or about is None:
        return None
    if event is Event.ON and (sent.data.sub_type or "").startswith("package"):
        event = Event.PARCEL
    at = _fresh(datetime.fromtimestamp(about.timestamp / 1000, UTC), now)
    return about.source, Report(sent.meta.request_id, Signal(event, at))


def _decoded(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"This is not a signal: {error}.") from None


def _fresh(at: datetime, now: datetime) -> datetime:
    if not now - OLDEST <= at <= now + CLOCK_ERROR:
        raise InputError(
            f"The signal's time must be within the last hour; it is now {now.isoformat()}."
        )
    return at.astimezone(UTC)
