"""The skill package that is uploaded to Amazon."""

import json
import re
from pathlib import Path
from typing import Any

from bots.alexa import REMINDERS_PERMISSION
from bots.alexa.vocabulary import Intent, Sayings, Vocabulary, vocabularies

ICONS = Path(__file__).parent / "icons"
PERMISSIONS = (REMINDERS_PERMISSION, "alexa::person_id:read")
SLOT_TYPES = {
    "words": "AMAZON.SearchQuery",
    "number": "AMAZON.NUMBER",
    "name": "AMAZON.FirstName",
    "day": "AMAZON.DATE",
    "time": "AMAZON.TIME",
}


def package(endpoint: str, wildcard: bool) -> dict[str, bytes]:
    """Each file by its path. `wildcard` is the kind of certificate that the endpoint has."""
    locales = {locale: each for each in vocabularies().values() for locale in each.locales}
    documents = {
        "skill.json": _manifest(endpoint, wildcard, locales),
        **{f"interactionModels/custom/{name}.json": _model(each) for name, each in locales.items()},
    }
    return {
        **{
            path: json.dumps(document, ensure_ascii=False, indent=2).encode()
            for path, document in documents.items()
        },
        **{f"assets/images/{icon.name}": icon.read_bytes() for icon in ICONS.glob("*.png")},
    }


def _manifest(uri: str, wildcard: bool, locales: dict[str, Vocabulary]) -> dict[str, Any]:
    endpoint = {"uri": uri, "sslCertificateType": "Wildcard" if wildcard else "Trusted"}
    listings = {
        locale: {
            "name": each.name,
            "summary": each.summary,
            "description": each.description,
            "examplePhrases": each.examples,
            "smallIconUri": "file://assets/images/108.png",
            "largeIconUri": "file://assets/images/512.png",
        }
        for locale, each in locales.items()
    }
    return {
        "manifest": {
            "manifestVersion": "1.0",
            "apis": {"custom": {"endpoint": endpoint}},
            "events": {"endpoint": endpoint, "subscriptions": [{"eventName": "SKILL_DISABLED"}]},
            "permissions": [{"name": name} for name in PERMISSIONS],
            "publishingInformation": {
                "locales": listings,
                "category": "ORGANIZERS_AND_ASSISTANTS",
                "isAvailableWorldwide": True,
                "testingInstructions": "Needs a linking code from this Doorstep's owner.",
            },
            "privacyAndCompliance": {
                "allowsPurchases": False,
                "containsAds": False,
                "isChildDirected": False,
                "isExportCompliant": True,
                "usesPersonalInfo": True,
            },
        }
    }


def _model(vocabulary: Vocabulary) -> dict[str, Any]:
    intents = {intent.value: Sayings(()) for intent in Intent} | vocabulary.intents
    model = {
        "invocationName": vocabulary.invocation,
        "intents": [_intent(name, sayings.samples) for name, sayings in intents.items()],
        "types": [],
    }
    return {"interactionModel": {"languageModel": model}}


def _intent(name: str, samples: tuple[str, ...]) -> dict[str, Any]:
    slots = sorted(set(re.findall(r"\{(\w+)\}", " ".join(samples))))
    typed = [{"name": slot, "type": SLOT_TYPES[slot]} for slot in slots]
    return {"name": name, "samples": samples, **({"slots": typed} if typed else {})}
