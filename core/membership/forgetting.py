""" "Forget me": asked in words, confirmed by a button, carried out by an errand."""

from datetime import datetime, timedelta
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from core.cases import Answer, Case, Input, Left, Opened, Standing, State, Tick
from core.effects import Ask, Effect, Errand, Outcome, Tell
from core.jobs import Scene
from core.membership.revision import Revision
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Address, Person
from core.questions import Choice

ERASURE_FAILED = "erasure.failed"
PATIENCE = timedelta(hours=1)


class Farewell(Struct, frozen=True):
    """Sent outside the outbox, whose rows would keep the address."""

    to: Address
    language: str


class Erase(Errand, frozen=True, kw_only=True, omit_defaults=True):
    name: ClassVar[str] = "erase"

    neighbourhood: str
    person: Person | None = None
    """None once the rows are gone, and only the database's free space is left to clear."""
    farewell: Farewell | None = None


class Forgetting(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "forgetting"
    listed: ClassVar[bool] = False

    person: str
    via: Address
    until: datetime | None

    def standing(self) -> Standing:
        if self.until is None:
            return Standing(state=State.DONE)
        me = (self.person,)
        return Standing(state=State.PROPOSED, people=me, waiting_for=me, wake_at=self.until)

    def terms(self, topic: str) -> object:
        return self.until

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("privacy.forget.over")

    def owners(self) -> tuple[str, ...]:
        return (self.person,)


def forget(
    neighbourhood: Neighbourhood, person: Person, farewell: Farewell | None = None
) -> list[Effect]:
    erase = Erase(neighbourhood=neighbourhood.id, person=person, farewell=farewell)
    return [*Revision(neighbourhood, removed={person.id}).effects(), erase]


def decide(case: Forgetting, input: Input, scene: Scene) -> Outcome:
    here, over = scene.neighbourhood, replace(case, until=None)
    match input:
        case Opened() if case.until:
            person = here.people[case.person]
            checkin = Phrase("privacy.forget.checkin") if person.checkin else None
            text = phrase("privacy.forget.ask", name=person.name, place=here.name, checkin=checkin)
            choices = (
                Choice("no", Phrase("privacy.forget.no")),
                Choice("yes", Phrase("privacy.forget.yes")),
            )
            return Outcome(case, Ask(person.id, "forget", text, choices, case.until))
        case Answer(choice="yes"):
            return Outcome(over, *_part(here.people[case.person], case.via, here))
        case Answer():
            return Outcome(over, Tell(case.person, Phrase("privacy.forget.kept")))
        case Tick() | Left():
            return Outcome(over)
    return Outcome(case)


def _part(person: Person, via: Address, here: Neighbourhood) -> list[Effect]:
    routes = person.routes()
    address = via if via in routes else next(iter(routes), None)
    if address is None or address.channel == "call":  # said on the line; nobody is rung back
        return [Tell(person.id, Phrase("privacy.forget.goodbye")), *forget(here, person)]
    return forget(here, person, Farewell(address, here.language_of(person.id)))
