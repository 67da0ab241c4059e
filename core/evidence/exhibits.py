"""Each kept file has a case, whose timer deletes it."""

from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core import ids
from core.cases import Case, Input, Standing, State, Tick
from core.effects import Effect, Errand, Outcome, Record, Send, Start
from core.evidence.policy import EvidenceRules
from core.evidence.signals import Footage
from core.evidence.vault import Kept
from core.jobs import Scene

KEPT = "evidence.kept"
EXPIRED = "evidence.expired"


class Exhibit(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "exhibit"
    listed: ClassVar[bool] = False

    owner: str
    file: Kept
    until: datetime | None = None

    def standing(self) -> Standing:
        return Standing(state=State.OPEN if self.until else State.DONE, wake_at=self.until)

    def owners(self) -> tuple[str, ...]:
        return (self.owner,)


class Stored(Input, frozen=True):
    """The file was written, perhaps not for the first time."""

    about: str


class Filed(Input, frozen=True):
    """To the case that asked for some footage to be kept."""

    file: Kept


class Keep(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "keep_footage"

    neighbourhood: str
    owner: str
    about: str
    label: str
    footage: Footage


class Shred(Errand, frozen=True):
    name: ClassVar[str] = "shred"

    neighbourhood: str
    file: Kept


def exhibit_id(file: Kept) -> str:
    return ids.keyed_id("exhibit", file.shelf, file.sha256)


def register(file: Kept, owner: str, about: str) -> list[Effect]:
    id = exhibit_id(file)
    return [Start(Exhibit(owner=owner, file=file), id), Send(id, Stored(about))]


def decide(exhibit: Exhibit, input: Input, scene: Scene) -> Outcome:
    file, here = exhibit.file, scene.neighbourhood
    facts = {"shelf": file.shelf, "sha256": file.sha256}
    match input:
        case Stored(about) if exhibit.owner in here.people:
            until = scene.now + timedelta(days=here.policy(EvidenceRules).keep_days)
            kept = Record(KEPT, {**facts, "about": about, "until": until})
            return Outcome(replace(exhibit, until=until), kept)
        case Stored() | Tick():  # its owner left while it was being fetched, or its time is up
            return Outcome(
                replace(exhibit, until=None), Record(EXPIRED, facts), Shred(here.id, file)
            )
    return Outcome(exhibit)
