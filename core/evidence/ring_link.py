"""A person's Ring account. While it is linked, each camera on it is offered to them."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec import field
from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Left, Opened, Standing, State, Tick
from core.effects import Effect, Errand, Favour, Outcome, Record, Send, Start, Tell
from core.evidence.sensor import LONGEST_NAME, Provider, Sensor, Unpair, Use, address_tag, owned_by
from core.jobs import Files, Heard, Scene, cases_tagged
from core.messages import Phrase

CAMERAS_FOUND, UNLINKED = "ring.cameras_found", "ring.unlinked"
RENEW_EVERY = timedelta(days=1)


def account_tag(account: str) -> str:
    return f"ring-account:{ids.keyed_id(account)}"


def links_tag(person: str) -> str:
    return f"ring-links:{person}"


def code_digest(typed: str) -> str:
    return ids.keyed_id("".join(filter(str.isalnum, typed)).upper())


class RingLink(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "ring_link"
    listed: ClassVar[bool] = False

    owner: str
    account: str
    devices: dict[str, str] = field(default_factory=dict)
    """Names by id."""
    renew_at: datetime | None
    """None once it has ended."""

    def standing(self) -> Standing:
        if self.renew_at is None:
            return Standing(state=State.CANCELLED)
        tags = (account_tag(self.account), links_tag(self.owner))
        return Standing(state=State.OPEN, people=(self.owner,), wake_at=self.renew_at, tags=tags)

    def owners(self) -> tuple[str, ...]:
        return (self.owner,)


class DevicesChanged(Input, frozen=True):
    pass


class Devices(Input, frozen=True):
    names: dict[str, str]
    offer_all: bool = False


class Ended(Input, frozen=True):
    """Ring says so, or no longer takes the tokens."""


class LinkRing(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "link_ring"

    code: str
    """Its digest."""


class RenewRing(Errand, frozen=True, kw_only=True):
    """List the account's devices, which also keeps its tokens from running out."""

    name: ClassVar[str] = "renew_ring"

    neighbourhood: str
    link: str
    account: str


class UnlinkRing(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "unlink_ring"

    neighbourhood: str
    account: str


def decide(link: RingLink, input: Input, scene: Scene) -> Outcome:
    if link.renew_at is None:
        return Outcome(link)
    here, owner = scene.neighbourhood.id, link.owner
    match input:
        case Opened():
            return Outcome(link, Record("ring.linked"))
        case Tick() | DevicesChanged():
            renew = RenewRing(neighbourhood=here, link=scene.case_id, account=link.account)
            return Outcome(replace(link, renew_at=scene.now + RENEW_EVERY), renew)
        case Devices(names, offer_all):
            new = {id: name for id, name in names.items() if offer_all or id not in link.devices}
            found = Record(CAMERAS_FOUND, {"person": owner, "names": new}, kept=False)
            return Outcome(replace(link, devices=link.devices | names), found)
        case Ended() | Unpair() | Left():
            key = "ring.ended" if isinstance(input, Ended) else "ring.unlinked"
            return Outcome(
                replace(link, renew_at=None),
                Record(UNLINKED, {"person": owner}),
                UnlinkRing(neighbourhood=here, account=link.account),
                None if isinstance(input, Left) else Tell(owner, Phrase(key)),
            )
    return Outcome(link)


def route(heard: Heard, files: Files) -> Sequence[Effect]:
    me = heard.person.id
    if heard.reading.command == "unlink_ring":
        links = [Send(id, Unpair()) for id in cases_tagged(files, links_tag(me), RingLink)]
        return links or [Tell(me, Phrase("ring.not_linked"))]
    turn, here, code = heard.turn, files.neighbourhood.id, code_digest(heard.reading.title)
    return [LinkRing(key=turn.key, neighbourhood=here, person=me, via=turn.sender, code=code)]


def on_event(event: Record, files: Files) -> Iterator[Effect]:
    owner = event.facts["person"]
    sensors = owned_by(owner, files)
    if event.event == UNLINKED:
        link = files.get(event.case_id or "")
        theirs = link.case.devices if link and isinstance(link.case, RingLink) else {}
        for id, sensor in sensors.items():
            if sensor.provider is Provider.RING and sensor.address in theirs:
                yield Send(id, Unpair())
        return
    taken = {sensor.name.casefold() for sensor in sensors.values()}
    for device, name in event.facts["names"].items():
        if not files.tagged(address_tag(Provider.RING, device)):
            taken.add((name := _unlike(taken, name)).casefold())
            yield Start(
                Sensor(
                    owner=owner, name=name, use=Use.PORCH, provider=Provider.RING, address=device
                )
            )


def _unlike(taken: set[str], name: str) -> str:
    name = " ".join(name.split())[:LONGEST_NAME].strip() or "Ring"
    names = (name, *(f"{name} {n}" for n in range(2, len(taken) + 2)))
    return next(each for each in names if each.casefold() not in taken)
