"""Questions on a device with no buttons: who and which are asked aloud, the rest on a phone."""

from collections.abc import Sequence

import msgspec
from ask_sdk_model.interfaces.connections import SendRequestDirective

from bots.alexa import REMINDERS_PERMISSION
from bots.alexa.envelope import Visit
from bots.alexa.homes import Home
from bots.alexa.session import Offer, Which
from bots.alexa.speech import Speech, for_the_ear, wording
from core.conversation import picks
from core.messages import Message, Phrase, phrase
from core.reach.ways import can_be_reached


def read_out(replies: Sequence[Message], home: Home) -> tuple[Phrase, ...]:
    spoken = [each for each in replies if each.topic != picks.TOPIC]
    said = [for_the_ear(each.text) for each in spoken]
    if waiting := next((each for each in spoken if each.awaited), None):
        has_phone = can_be_reached(home.neighbourhood, waiting.to)
        said.append(Phrase("alexa.on_phone" if has_phone else "alexa.no_phone"))
    return tuple(said)


def ask_which(pick: Message, visit: Visit, home: Home) -> Speech:
    words = wording(visit, home, visit.at)
    *buttons, none = pick.buttons
    labels = tuple(words(button.label) for button in buttons)
    options = [
        phrase("alexa.option", number=number, label=label) for number, label in enumerate(labels, 1)
    ]
    question = phrase("alexa.pick", question=pick.text, options=options)
    voice = visit.voice.id if visit.voice and pick.text.key == "pick.who" else None
    data = tuple(button.data for button in buttons)
    return Speech((), question, Which(labels, data, none.data, words(question), voice))


def ask_permission(offer: Offer) -> SendRequestDirective:
    """Alexa asks in her own words, and comes back with the offer as the token."""
    scope = {"permissionScope": REMINDERS_PERMISSION, "consentLevel": "ACCOUNT"}
    payload: dict[str, object] = {
        "@type": "AskForPermissionsConsentRequest",
        "@version": "2",
        "permissionScopes": [scope],
    }
    return SendRequestDirective("AskFor", payload, msgspec.json.encode(offer).decode())
