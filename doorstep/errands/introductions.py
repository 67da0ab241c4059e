"""Searches the cards, and asks people's agents."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from adapters.agents.endpoints import NoAnswer
from adapters.agents.personal import PersonalAgent
from adapters.search.index import Index
from adapters.store.notes import SqlNotes
from core import ids
from core.effects import Effect, Notice, Send
from core.introductions.cards import CARDS, Listing
from core.introductions.errands import Consult, Find, Found, Match, Reflect
from core.introductions.need import Need
from core.introductions.policy import Meetings
from core.introductions.profile import Profile, Reflected, profile_id
from core.jobs import C
from core.ports.channels import Channel
from core.ports.errands import Runner
from doorstep.install import Install
from doorstep.jobs.introductions import index_maker, model_folder
from intents.cards.meaning import gist


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return [Finder(install), Consulter(install), Reflector(install)]


class Finder:
    errand, at_once, attempts = Find, 1, 3

    def __init__(self, install: Install) -> None:
        self._install = install
        self._indexes: dict[str, Index] = defaultdict(index_maker(model_folder()))

    async def run(self, errand: Find) -> Sequence[Notice]:
        here = errand.neighbourhood
        index = await self._index(here)
        effects = []
        for id, need in (await _cases(self._install, here, errand.needs, Need)).items():
            matches = await asyncio.to_thread(index.search, _query(need))
            if matches or not need.reported or (need.meeting and not need.referred):
                effects.append(Found(id, tuple(matches)).record())
        return _notice(here, effects)

    def give_up(self, errand: Find) -> Sequence[Notice]:
        return []  # a need looks again each day

    async def _index(self, here: str) -> Index:
        """Compared with the store before every search, since another process may change it."""
        index = await asyncio.to_thread(self._indexes.__getitem__, here)
        listed = {
            id for _, id in await self._install.store.read(lambda tx: tx.tagged(here, [CARDS]))
        }
        new = await _cases(self._install, here, sorted(listed - index.cards.keys()), Listing)
        added = {id: listing.lines for id, listing in new.items()}
        await asyncio.to_thread(index.update, added, index.cards.keys() - listed)
        return index


def _query(need: Need) -> str:
    """What is private in a need steers the search only if the rest does not say what is sought."""
    return need.told if gist(need.told).topics else need.words


class Consulter:
    errand, at_once, attempts = Consult, 4, 1

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: Consult) -> Sequence[Notice]:
        here, found = errand.neighbourhood, errand.found
        need = (await _cases(self._install, here, [found.need], Need)).get(found.need)
        if need is None:
            return []
        answers: list[Match] = []
        for match in found.matches:
            if sum(each.slots != () for each in answers) < need.people_wanted:
                answers.append(await self._consult(here, need, match))
        return _notice(here, [Found(found.need, tuple(answers), consulted=True).record()])

    async def _consult(self, here: str, need: Need, match: Match) -> Match:
        install = self._install
        listing = (await _cases(install, here, [match.listing], Listing)).get(match.listing)
        if listing and listing.lines and (woken := await _wake(install, here, listing.person)):
            neighbourhood = await install.neighbourhood_by_id(here)
            line, zone = listing.lines[match.line], neighbourhood.zone_of(listing.person)
            with suppress(NoAnswer):
                slots = await woken[1].suitable(need.told, line, match.slots or (), zone)
                return replace(match, slots=slots)
        return replace(match, slots=None)

    def give_up(self, errand: Consult) -> Sequence[Notice]:
        by_rules = tuple(replace(match, slots=None) for match in errand.found.matches)
        found = Found(errand.found.need, by_rules, consulted=True)
        return _notice(errand.neighbourhood, [found.record()])


class Reflector:
    errand, at_once, attempts = Reflect, 2, 1

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: Reflect) -> Sequence[Notice]:
        if woken := await _wake(self._install, errand.neighbourhood, errand.person):
            profile, agent = woken
            with suppress(NoAnswer):
                said = await agent.reflect()
                reflected = Reflected(profile.erasures, profile.listing, said.note, said.card_line)
                return _notice(errand.neighbourhood, [Send(profile_id(errand.person), reflected)])
        return []

    def give_up(self, errand: Reflect) -> Sequence[Notice]:
        return []


async def _wake(install: Install, here: str, person: str) -> tuple[Profile, PersonalAgent] | None:
    """The person's agent, if there is a model and today's budget allows one more call."""
    models, now = install.aids.models, install.clock()
    profile = (await _cases(install, here, [profile_id(person)], Profile)).get(profile_id(person))
    if models is None or profile is None:
        return None
    neighbourhood = await install.neighbourhood_by_id(here)
    notes = SqlNotes(install.store, install.clock)
    key = f"agent:{person}:{now.astimezone(neighbourhood.zone).date()}"
    await notes.add(key, 1, now + timedelta(days=2))
    if (await notes.get(key, int) or 0) > neighbourhood.policy(Meetings).model_calls_per_day:
        return None
    return profile, PersonalAgent(profile, models, now)


async def _cases(
    install: Install, here: str, case_ids: Sequence[str], kind: type[C]
) -> dict[str, C]:
    files = await install.store.read(lambda tx: tx.files(here, case_ids)) if case_ids else []
    found = {file.id: file.case for file in files}
    return {id: case for id in case_ids if isinstance(case := found.get(id), kind)}


def _notice(here: str, effects: Sequence[Effect]) -> list[Notice]:
    """Taking one twice does no harm: the rules look at the cases as they then are."""
    return [Notice(f"introductions:{ids.new_secret()}", here, effects)] if effects else []
