"""A phone, account or device that someone else puts in a person's name.

A secretary decides who is on the roster, but not who may act as someone who is already here.
So the new address is only a claim until an old one says yes, or has let the wait pass.
"""

from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core import ids
from core.cases import Answer, Case, Input, Left, Opened, Standing, State, Tick
from core.effects import Ask, Effect, Outcome, Record, Save, Start, Tell
from core.jobs import Scene
from core.membership.preferences import channel_name
from core.messages import Phrase, Urgency, phrase
from core.neighbourhoods import Neighbourhood
from core.people import LISTENING_CHANNELS, PHONE, Address, Claim, Person
from core.questions import Choice
from core.reach.secretary import tell_secretary
from core.reach.ways import can_be_reached

WAIT = timedelta(days=3)
"""Not a setting, since the secretary could shorten it."""
ASKED_EVERY = timedelta(days=1)
_CHOICES = (Choice("no", Phrase("claim.choice.no")), Choice("yes", Phrase("claim.choice.yes")))


def proposed(person: Person, way: Address) -> Person:
    """With an address that somebody else gave. It counts at once only if nobody is displaced."""
    if not person.is_known:
        others = (each for each in person.unchecked if each.channel != way.channel)
        return replace(person.reached_by(way), unchecked=(*others, way) if way.id else (*others,))
    if way in person.addresses():
        return person.reached_by(way)
    if any(claim.way == way for claim in person.claims):
        return person
    others_waiting = (claim for claim in person.claims if claim.way.channel != way.channel)
    return replace(person, claims=(*others_waiting, Claim(way, ids.new_secret())))


class Vouching(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "vouching"
    listed: ClassVar[bool] = False

    person: str
    claim: Claim | None
    """None once it is settled, so that a refused address is not kept."""
    until: datetime
    ask_at: datetime
    via: Address | None = None
    """Set for an address that counts already: where they were first heard from elsewhere."""

    def standing(self) -> Standing:
        if self.claim is None:
            return Standing(state=State.DONE)
        me, wake_at = (self.person,), min(self.ask_at, self.until)
        return Standing(state=State.PROPOSED, people=me, waiting_for=me, wake_at=wake_at)

    def terms(self, topic: str) -> object:
        return self.claim

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("claim.over")

    def owners(self) -> tuple[str, ...]:
        return (self.person,)


def why_wait(person: Person, until: datetime, here: Neighbourhood) -> Phrase:
    """For the new address. The earlier one may be on a channel that is not set up."""
    key = "claim.wait" if can_be_reached(here, person.id) else "claim.wait_unasked"
    return phrase(key, name=person.name, until=until)


def case_id(claim: Claim) -> str:
    return ids.keyed_id("claim", claim.ref)


def ask_about_claims(person: Person, now: datetime) -> list[Start]:
    return [
        Start(Vouching(person=person.id, claim=claim, until=now + WAIT, ask_at=now), case_id(claim))
        for claim in person.claims
    ]


def ask_about_unchecked(person: Person, sender: Address, now: datetime) -> list[Effect]:
    """An address given before they came might be anyone's, so they are shown it once."""
    doubted = [way for way in person.unchecked if sender not in way.spelt_out()]
    rest = tuple(way for way in person.unchecked if way not in doubted)
    cases = (
        Vouching(person=person.id, claim=Claim(way), until=now + WAIT, ask_at=now, via=sender)
        for way in doubted
    )
    return [Save(replace(person, unchecked=rest)), *map(Start, cases)] if doubted else []


def decide(case: Vouching, input: Input, scene: Scene) -> Outcome:
    over, claim = replace(case, claim=None, via=None), case.claim
    person = scene.neighbourhood.people.get(case.person)
    if claim is None or person is None or isinstance(input, Left):
        return Outcome(over)
    if not case.via and claim not in person.claims:  # withdrawn, or replaced by another
        told = Tell(person.id, Phrase("claim.over")) if isinstance(input, Answer) else None
        return Outcome(over, told)
    person = replace(person, claims=tuple(each for each in person.claims if each != claim))
    match input:
        case Answer(choice="no"):
            return Outcome(over, *_refused(person, claim.way, scene.neighbourhood))
        case Answer() if case.via:
            return Outcome(over, Save(replace(person, unchecked=())), _told(person, "kept"))
        case Answer():
            return Outcome(over, *_granted(person, claim.way, "agreed", scene.neighbourhood))
        case Tick() if scene.now >= case.until and case.via:
            return Outcome(over)
        case Tick() if scene.now >= case.until:
            return Outcome(over, *_granted(person, claim.way, "waited", scene.neighbourhood))
        case Opened() | Tick():
            again = case.until if case.via else scene.now + ASKED_EVERY
            return Outcome(replace(case, ask_at=again), _question(case, claim.way, person))
    return Outcome(case)


def _question(case: Vouching, way: Address, person: Person) -> Ask:
    key = "claim.ask.unchecked" if case.via else "claim.ask.new" if way.id else "claim.ask.no_phone"
    text = phrase(key, name=person.name, way=_described(way), until=case.until)
    return Ask(person.id, "claim", text, _CHOICES, case.until, Urgency.CHOSEN, via=case.via)


def _granted(person: Person, way: Address, how: str, here: Neighbourhood) -> list[Effect]:
    granted = person.reached_by(way)
    effects: list[Effect] = [Save(granted), Record(f"person.claim_{how}", {"person": person.id})]
    if how == "agreed":
        effects.append(_told(person, "kept"))
    for address in [each for each in granted.routes() if each in way.spelt_out()][:1]:
        welcome = phrase("claim.granted", name=person.name, place=here.name)
        effects.append(Tell(person.id, welcome, silent=True, via=address))
    return effects


def _refused(person: Person, way: Address, here: Neighbourhood) -> list[Effect]:
    phone = None if way == Address(PHONE, person.phone or "") else person.phone
    linked = tuple(each for each in person.linked if each not in way.spelt_out())
    news = phrase("claim.refused_news", name=person.name, way=_described(way))
    is_device = way.channel in LISTENING_CHANNELS  # a housemate's doing, not the secretary's
    return [
        Save(replace(person, phone=phone, linked=linked)),
        Record("person.claim_refused", {"person": person.id}),
        _told(person, "refused"),
        *(() if is_device else tell_secretary(here, news, besides=person.id)),
    ]


def _told(person: Person, what: str) -> Tell:
    return Tell(person.id, Phrase(f"claim.{what}"))


def _described(way: Address) -> Phrase:
    if way.channel == PHONE:
        return phrase("claim.way.phone", number=way.id) if way.id else Phrase("claim.way.no_phone")
    if way.channel in LISTENING_CHANNELS:
        return Phrase("claim.way.device")
    return phrase("claim.way.account", channel=channel_name(way.channel))
