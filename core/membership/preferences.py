"""What a person may choose for themselves."""

from collections.abc import Callable
from enum import StrEnum

from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import CHANNELS, Person
from core.reach.ways import Ways


class Preference(StrEnum):
    """Each value is the name of its chat command."""

    LANGUAGE = "language"
    ZONE = "zone"
    QUIET = "quiet"
    CHANNELS = "channels"


Choose = Callable[[Person, Preference, str], Person]
"""The person with the choice that some words make. Raises InputError if they make none."""


def describe(preference: Preference, person: Person, neighbourhood: Neighbourhood) -> Phrase:
    match preference:
        case Preference.LANGUAGE:
            return Phrase("member.setting.language")  # each language's file names itself
        case Preference.ZONE:
            zone = person.zone or neighbourhood.zone.key
            return phrase("member.setting.zone", zone=zone.replace("_", " "))
        case Preference.QUIET:
            quiet = person.quiet or neighbourhood.quiet_hours_of(None)
            if quiet.start == quiet.end:
                return Phrase("member.setting.never_quiet")
            start, end = (f"{clock:%H:%M}" for clock in (quiet.start, quiet.end))
            return phrase("member.setting.quiet", start=start, end=end)
        case Preference.CHANNELS:
            names = dict.fromkeys(
                route.channel for route in neighbourhood.policy(Ways).routes(person)
            )
            return phrase("member.setting.channels", channels=map(channel_name, names))


def settings_of(person: Person, neighbourhood: Neighbourhood) -> list[Phrase]:
    return [describe(preference, person, neighbourhood) for preference in Preference]


def channel_name(channel: str) -> Phrase | str:
    return Phrase(f"member.channel.{channel}") if channel in CHANNELS else channel
