"""A circle's state, and the relaying of what is said in it."""

from datetime import UTC, datetime, time, timedelta
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from core.cases import Case, Input, Standing, State
from core.effects import Effect, Outcome, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.people import CIRCLE, Address

ALL_CIRCLES = "circles"
LARGE = 12
"""Above this many members a circle gets a digest, since each relayed message may be paid for."""
DIGEST_AT = time(18)
LONGEST_DIGEST = 40
MOST_LIVE_IN_AN_HOUR = 60
"""Past this, the hour's messages go in a digest, so that a flood is not paid for one by one."""


def address_of(neighbourhood_id: str, circle_id: str) -> Address:
    return Address(CIRCLE, f"{neighbourhood_id}.{circle_id}")


class Post(Input, frozen=True, omit_defaults=True):
    """A member's words, or Doorstep's own."""

    text: Phrase
    author: str | None = None
    card: str | None = None
    """The case whose status this is."""
    alarm: bool = False


class Invitation(Struct, frozen=True):
    person: str
    asked: str
    """Whose button decides: the person's if they were invited, the host's if they asked to join."""
    until: datetime


class Circle(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "circle"
    listed: ClassVar[bool] = False

    name: str
    members: tuple[str, ...]
    """The first is the host."""
    muted: tuple[str, ...] = ()
    invitations: tuple[Invitation, ...] = ()
    digest: bool | None = None
    """None leaves it to the circle's size."""
    held: tuple[Post, ...] = ()
    digest_at: datetime | None = None
    hour: datetime | None = None
    posts_this_hour: int = 0

    @property
    def gets_digest(self) -> bool:
        return len(self.members) > LARGE if self.digest is None else self.digest

    def standing(self) -> Standing:
        if not self.members:
            return Standing(state=State.DONE)
        waits = (self.digest_at, *(invitation.until for invitation in self.invitations))
        asked = tuple(invitation.asked for invitation in self.invitations)
        return Standing(
            state=State.OPEN,
            title=self.name,
            waiting_for=asked,
            wake_at=min(filter(None, waits), default=None),
            tags=(ALL_CIRCLES, *self.members, *asked, *(each.person for each in self.invitations)),
        )

    def without(self, person: str) -> "Circle":
        return replace(self, held=tuple(post for post in self.held if post.author != person))

    def terms(self, topic: str) -> object:
        """The topic is the person who would join."""
        return next(
            ((each.person, each.asked) for each in self.invitations if each.person == topic), None
        )


def relay(circle: Circle, post: Post, scene: Scene) -> Outcome:
    hour = scene.now.replace(minute=0, second=0, microsecond=0)
    posts = circle.posts_this_hour + 1 if circle.hour == hour else 1
    circle = replace(circle, hour=hour, posts_this_hour=posts)
    # A card cannot be edited in place on most phones, so its latest state goes in a digest.
    if post.alarm or not (circle.gets_digest or post.card or posts > MOST_LIVE_IN_AN_HOUR):
        text = phrase("circle.relayed", circle=circle.name, text=post.text)
        urgency = Urgency.ALARM if post.alarm else Urgency.ROUTINE
        listeners = circle.members if post.alarm else _listeners(circle)
        return Outcome(
            circle,
            *(
                Tell(member, text, urgency, silent=not post.alarm, fleeting=True)
                for member in listeners
                if member != post.author
            ),
        )
    held = (*(each for each in circle.held if not post.card or each.card != post.card), post)
    circle = replace(circle, held=held, digest_at=circle.digest_at or _next_digest(scene))
    return send_digest(circle) if len(held) >= LONGEST_DIGEST else Outcome(circle)


def send_digest(circle: Circle) -> Outcome:
    effects: list[Effect] = []
    for member in _listeners(circle):
        if any(post.author != member for post in circle.held):
            text = phrase("circle.digest", circle=circle.name, posts=[p.text for p in circle.held])
            effects.append(Tell(member, text, silent=True, fleeting=True))
    return Outcome(replace(circle, held=(), digest_at=None), *effects)


def _listeners(circle: Circle) -> list[str]:
    return [member for member in circle.members if member not in circle.muted]


def _next_digest(scene: Scene) -> datetime:
    zone = scene.neighbourhood.zone
    today = datetime.combine(scene.now.astimezone(zone).date(), DIGEST_AT, zone)
    return (today if today > scene.now else today + timedelta(days=1)).astimezone(UTC)
