"""What a secretary may decide about introductions."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from core.neighbourhoods import Neighbourhood, Policy

Pair = Annotated[str, Meta(pattern=r"^[^&]*[^&\s][^&]*&[^&]*[^&\s][^&]*$")]


class Meetings(Policy, frozen=True):
    section: ClassVar[str] = "introductions"

    venues: tuple[Annotated[str, Meta(min_length=1, max_length=100)], ...] = ()
    """Public places. With none, people meet at the main entrance."""
    never_pair: tuple[Pair, ...] = ()
    """Each is two names: "Asha Rao & Ravi Kumar"."""
    per_day: Annotated[int, Meta(ge=0)] = 3
    """How many meetings one person may be asked to in a day."""
    model_calls_per_day: Annotated[int, Meta(ge=0)] = 10
    """For each person's agent."""

    def keeps_apart(self, one: str, other: str, here: Neighbourhood) -> bool:
        for pair in self.never_pair:
            left, right = ({each.id for each in here.named(name)} for name in pair.split("&"))
            if (one in left and other in right) or (one in right and other in left):
                return True
        return False


class Peer(Struct, frozen=True):
    name: str
    url: str
    key: str
    """Its public key, which is also its name on the wire."""


class Peers(Policy, frozen=True):
    """Other neighbourhoods whose agents ours may talk to. Kept by `doorstep introductions`."""

    section: ClassVar[str] = "peers"

    approved: tuple[Peer, ...] = ()

    def with_key(self, key: str) -> Peer | None:
        return next((peer for peer in self.approved if peer.key == key), None)
