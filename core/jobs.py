"""What a job is given, and what it must provide."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import Any, ClassVar, Protocol, TypeVar

from msgspec import Struct

from core.cases import Case, CaseFile, Input
from core.effects import Effect, Outcome, Record
from core.neighbourhoods import General, Neighbourhood, Policy
from core.people import Group, Person
from core.readings import Circumstances, Reading
from core.turns import Turn, Words

C = TypeVar("C", bound=Case)


class Scene(Struct, frozen=True):
    """All that `decide` may know besides the case and the input."""

    now: datetime
    neighbourhood: Neighbourhood
    case_id: str
    seed: str
    """Fresh and secret for each decision, for a case that must make a code."""


Decide = Callable[[Any, Input, Scene], Outcome]
"""From a case and what has happened to it, to the next case and its effects."""


class Files(Protocol):
    """A neighbourhood's cases, to read."""

    now: datetime
    neighbourhood: Neighbourhood

    def get(self, case_id: str) -> CaseFile | None: ...

    def tagged(self, tag: str) -> list[CaseFile]:
        """Oldest first. A person's id is a tag on each of their live cases."""


def cases_tagged(files: Files, tag: str, kind: type[C]) -> dict[str, C]:
    return {file.id: file.case for file in files.tagged(tag) if isinstance(file.case, kind)}


def circumstances_of(turn: Turn, neighbourhood: Neighbourhood, person: Person) -> Circumstances:
    quote = turn.body.quote if isinstance(turn.body, Words) else None
    return Circumstances(
        now=turn.at.astimezone(neighbourhood.zone_of(person.id)),
        language=person.language,
        dates=neighbourhood.policy(General).dates,
        question=quote.text if quote else None,
        knows_name=neighbourhood.knows_name,
        # An elder's unclear words get "Are you all right?", which a wrong guess would stop.
        may_guess=turn.group is not None or not person.checkin,
    )


class Heard(Struct, frozen=True):
    """One reading of a turn, with its speaker known. A photo has its caption's reading."""

    turn: Turn
    person: Person
    group: Group | None
    reading: Reading

    def cases(self, files: Files, kind: type[C]) -> dict[str, C]:
        """The speaker's live cases of a kind that these words could be about."""
        cases = cases_tagged(files, self.person.id, kind)
        about = self.turn.about
        return {about: cases[about]} if about in cases else cases


class Job:
    """A job's rules. Every method is pure: it reads its arguments and returns effects."""

    cases: Mapping[type[Case], Decide] = MappingProxyType({})
    """Each kind of case that it opens, and what decides it."""
    policies: ClassVar[tuple[type[Policy], ...]] = ()
    follows: ClassVar[frozenset[str]] = frozenset()
    """Names of the events that `on_event` is given."""

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        """Claim a reading by returning its effects, even none; or leave it to the next job."""
        return None

    def redirect(self, turn: Turn, person: Person, files: Files) -> Turn | None:
        """Before a private turn is read: what it stands for, if it is meant for a group."""
        return None

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        """See every turn once, small talk too, whoever claims it."""
        return ()

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        return ()
