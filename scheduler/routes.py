"""Where a letter goes next, and when it is tried again."""

from collections.abc import Container
from datetime import datetime, timedelta

from core.messages import Urgency
from core.people import Address
from core.ports.letters import Letter
from core.reach import manners

PATIENCE = 4  # about seven seconds
MOST_ATTEMPTS = 3000  # about two days
LONGEST_RETRY_WAIT = 60


def routes(letter: Letter, channels: Container[str]) -> list[Address]:
    """The addresses still to be tried, best first."""
    message, neighbourhood = letter.message, letter.neighbourhood
    known = [message.via] if message.via else []
    if neighbourhood and (person := neighbourhood.people.get(message.to or "")):
        person = person.as_claimed() if message.to_claimant else person
        known += (route for route in manners.routes_for(message, person) if route != message.via)
    elif neighbourhood and (group := neighbourhood.groups.get(message.to or "")):
        known.append(group.address)
    left = [each for each in known if each.channel in channels and each not in letter.tried.refused]
    faltered = letter.tried.faltered
    return [each for each in left if each not in faltered] + [e for e in faltered if e in left]


def untried(letter: Letter, channels: Container[str]) -> list[Address]:
    """Besides the address that it has just failed at."""
    tried = (letter.address, *letter.tried.faltered)
    return [route for route in routes(letter, channels) if route not in tried]


def held_until(letter: Letter, route: Address, now: datetime) -> datetime:
    """The end of quiet hours, if they hold the letter back on this route."""
    message, neighbourhood = letter.message, letter.neighbourhood
    person = neighbourhood.people.get(message.to or "") if neighbourhood else None
    if neighbourhood is None or not manners.waits_for_morning(message, person, route):
        return now
    return neighbourhood.awake_at(message.to, now)


def patience(letter: Letter) -> int:
    """Failed attempts after which the next channel is tried."""
    return 1 if letter.message.urgency is Urgency.ALARM else PATIENCE


def retry_at(letter: Letter, now: datetime) -> datetime | None:
    """None once it is time to give up. An ornament gets only a few tries."""
    if letter.attempts > (3 if letter.message.is_ornament else MOST_ATTEMPTS):
        return None
    return now + timedelta(seconds=min(2 ** min(letter.attempts - 1, 10), LONGEST_RETRY_WAIT))
