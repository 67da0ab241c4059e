"""Words that may be a call for help, whatever else they were taken for, bring a button.

It comes in private, once, and nothing follows from silence.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core import ids
from core.cases import Answer, Case, Input, Left, Standing, State, Tick
from core.checkins import alerts
from core.checkins.hearing.help import LONGEST_QUOTE, SOS
from core.effects import Ask, Effect, Hear, Outcome, Send, Start
from core.jobs import Heard, Scene
from core.messages import Phrase
from core.turns import Turn, Words

ONE_OFFER_IN = timedelta(hours=3)
_TEXT = Phrase("checkin.concern.offer")


class Offer(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "help_offer"
    listed: ClassVar[bool] = False
    vital = True

    person: str
    call: Turn | None = None
    """Their latest words, as a call for help. Let go of once the offer is over."""
    until: datetime | None = None

    def standing(self) -> Standing:
        if self.until is None:
            return Standing(state=State.DONE)
        return Standing(state=State.OPEN, people=(self.person,), wake_at=self.until)

    def terms(self, topic: str) -> object:
        return self.person if self.until else None

    def owners(self) -> tuple[str, ...]:
        return (self.person,)


class MayNeedHelp(Input, frozen=True):
    call: Turn


def offer_help(heard: Heard, words: Words) -> Sequence[Effect]:
    me, as_a_call = heard.person.id, Words(SOS + words.text[:LONGEST_QUOTE])
    call = replace(heard.turn, body=as_a_call, speaker=me, about=None)
    id = ids.keyed_id(Offer.kind, me)
    return [Start(Offer(person=me), id), Send(id, MayNeedHelp(call))]


def decide(offer: Offer, input: Input, scene: Scene) -> Outcome:
    over = Offer(person=offer.person)
    match input:
        case MayNeedHelp(call) if offer.until:
            return Outcome(replace(offer, call=call))
        case MayNeedHelp(call):
            until = scene.now + ONE_OFFER_IN
            button = Ask(offer.person, "help", _TEXT, (alerts.NEED_HELP,), until, awaited=False)
            return Outcome(replace(offer, call=call, until=until), button)
        case Answer() if offer.call:
            return Outcome(over, Hear(offer.call))
        case Tick() | Left():
            return Outcome(over)
    return Outcome(offer)
