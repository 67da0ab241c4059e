"""The offer to track what is still open in a chat. It holds nothing once it is over."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core.cases import Answer, Case, Input, Opened, Standing, State
from core.effects import Ask, Effect, Outcome, Record, Send, Start, Tell
from core.imports.candidates import Candidate, not_yet_known
from core.imports.report import paragraphs
from core.jobs import Files, Scene
from core.messages import Phrase, Urgency, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Address
from core.questions import Choice
from core.reach.ways import those_reached

READ, ACCEPTED = "import.read", "import.accepted"

PATIENCE = timedelta(hours=24)


class Offer(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "import"
    listed: ClassVar[bool] = False

    sender: str
    candidates: tuple[Candidate, ...] = ()
    until: datetime | None = None
    via: Address | None = None
    """Where the export was sent."""

    def standing(self) -> Standing:
        if self.until is None:
            return Standing(state=State.DONE)
        me = (self.sender,)
        return Standing(state=State.PROPOSED, people=me, waiting_for=me, wake_at=self.until)

    def owners(self) -> tuple[str, ...]:
        return (self.sender, *(candidate.promise.owner for candidate in self.candidates))

    def terms(self, topic: str) -> object:
        return [candidate.id for candidate in self.candidates] or None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("import.over")


class Checked(Input, frozen=True):
    """Those of the candidates that Doorstep does not have already."""

    new: tuple[Candidate, ...]


class Tracked(Input, frozen=True):
    """The promises now have cases of their own."""


def decide(offer: Offer, input: Input, scene: Scene) -> Outcome:
    over = Offer(sender=offer.sender)
    match input:
        case Opened():
            return Outcome(offer, Record(READ, {"offer": scene.case_id}))
        case Checked(()):
            why = "import.nothing_new" if offer.candidates else "import.nothing_to_track"
            return Outcome(over, Tell(offer.sender, Phrase(why), Urgency.REPLY, via=offer.via))
        case Checked(new):
            offer = replace(offer, candidates=new)
            return Outcome(offer, _ask(offer, scene))
        case Answer(choice="yes"):
            return Outcome(offer, Record(ACCEPTED, {"offer": scene.case_id}))
    return Outcome(over)


def _ask(offer: Offer, scene: Scene) -> Ask:
    mine: list[Phrase] = []
    theirs: list[Phrase] = []
    for promise in (candidate.promise for candidate in offer.candidates):
        if promise.owner == offer.sender:
            mine.append(promise.timing())
        else:
            name = scene.neighbourhood.name_of(promise.owner)
            theirs.append(phrase("import.whose", name=name, task=promise.timing()))
    text = paragraphs(
        Phrase("import.offer"),
        phrase("import.offer_mine", tasks=mine) if mine else None,
        phrase("import.offer_theirs", tasks=theirs) if theirs else None,
    )
    choices = (Choice("yes", Phrase("import.yes")), Choice("no", Phrase("import.no")))
    return Ask(
        offer.sender, "track", text, choices, scene.now + PATIENCE, Urgency.REPLY, via=offer.via
    )


def follow(event: Record, files: Files) -> Iterator[Effect]:
    """What an offer cannot do alone, since it takes the people's other cases."""
    file = files.get(event.facts["offer"])
    assert file is not None and isinstance(file.case, Offer)
    offer = file.case
    new = not_yet_known(offer.candidates, offer.sender, files)
    if event.event == READ:
        yield Send(file.id, Checked(new))
        return
    yield Send(file.id, Tracked())
    name_of = files.neighbourhood.name_of
    others = list(dict.fromkeys(c.promise.owner for c in new if c.promise.owner != offer.sender))
    for other in others:
        yield Tell(other, phrase("import.found_yours", name=name_of(offer.sender)), silent=True)
    for candidate in new:
        promise = candidate.promise
        if promise.due and promise.due <= files.now and not promise.repeat:
            promise = replace(promise, due=None, assumed=None)
        yield Start(promise, candidate.id)
    if others:
        yield Tell(offer.sender, those_reached(files.neighbourhood, others, "import.asked"))
    elif not new:
        yield Tell(offer.sender, Phrase("import.nothing_new"))
