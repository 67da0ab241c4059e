"""Invitations, copies of a person's data, and erasure."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from adapters.store import erasure
from adapters.store.holdings import holdings_of
from adapters.store.retention import giving_way
from adapters.store.survey import survey
from adapters.store.tombstones import Tombstone
from core import ids
from core.effects import Effect, Notice, Record
from core.evidence.vault import shelf_of
from core.membership.forgetting import ERASURE_FAILED, Erase, Farewell
from core.membership.holdings import SendData, in_messages
from core.membership.invitations import INVITATION_LASTS, OWN_LINK_LASTS, SendInvitation, invitation
from core.membership.traces import Traces
from core.messages import Audience, Delivery, Message, Phrase, Urgency, phrase
from core.neighbourhoods import Neighbourhood
from core.ports.channels import Channel
from core.ports.errands import Runner
from doorstep.backups.erasures import tell_the_backups
from doorstep.install import Install
from intents.words.lexicon import LEXICON
from intents.words.roles import KNOWN

log = logging.getLogger(__name__)

FAREWELL_TIMEOUT = 10


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return [Inviter(install), Copier(install), Eraser(channels, install)]


class Inviter:
    errand, at_once, attempts = SendInvitation, 2, 3

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: SendInvitation) -> Sequence[Notice]:
        from doorstep.neighbourhood.invitations import links_for

        own = errand.invited == errand.person
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)
        lasts = OWN_LINK_LASTS if own else INVITATION_LASTS
        invite = invitation(errand.invited, self._install.clock(), lasts, errand.person)
        (links,) = await links_for([invite.code])
        text = phrase(
            "member.link.own" if own else "member.link.theirs",
            name=here.name_of(errand.invited),
            ways=[*links.values(), phrase("member.link.code", code=invite.code)],
            until=invite.until,
        )
        return errand.answer(invite, text)

    def give_up(self, errand: SendInvitation) -> Sequence[Notice]:
        return errand.answer(Phrase("trouble.turn"))


class Copier:
    errand, at_once, attempts = SendData, 1, 3

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: SendData) -> Sequence[Notice]:
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)
        if (person := here.people.get(errand.person)) is None:
            return []
        held = await asyncio.to_thread(holdings_of, self._install.store, here.id, person)
        return errand.answer(*in_messages(held, here))

    def give_up(self, errand: SendData) -> Sequence[Notice]:
        return errand.answer(Phrase("trouble.turn"))


class Eraser:
    errand, at_once, attempts = Erase, 1, 16  # the waits double, and add up to 18 hours

    def __init__(self, channels: Mapping[str, Channel], install: Install) -> None:
        self._channels = channels
        self._install = install

    async def run(self, errand: Erase) -> Sequence[Notice]:
        if errand.person and errand.farewell:
            here = await self._install.neighbourhood_by_id(errand.neighbourhood)
            await self._say_goodbye(errand.person.id, errand.farewell, here)
        await _erase(self._install, errand)
        return []

    def give_up(self, errand: Erase) -> Sequence[Notice]:
        # The errand starts afresh: a request to be forgotten is never dropped.
        again: list[Effect] = [Record(ERASURE_FAILED), replace(errand, farewell=None)]
        return [Notice(f"erase:{ids.new_secret()}", errand.neighbourhood, again)]

    async def _say_goodbye(self, person_id: str, farewell: Farewell, here: Neighbourhood) -> None:
        message = Message(
            to=person_id, text=Phrase("privacy.forget.goodbye"), urgency=Urgency.REPLY
        )
        audience = Audience(farewell.language, here.zone)
        try:
            async with asyncio.timeout(FAREWELL_TIMEOUT):
                delivery = Delivery(message, farewell.to, audience, self._install.clock())
                await self._channels[farewell.to.channel].send(delivery)
        except Exception as error:  # the erasure matters more than the goodbye
            log.warning("a goodbye was not sent: %s", type(error).__name__)


def erase_now(install: Install, errand: Erase) -> None:
    asyncio.run(_erase(install, errand))


async def _erase(install: Install, errand: Erase) -> None:
    """Only the rows that concern them are handled where other work must wait."""
    store = install.store
    if person := errand.person:
        await asyncio.to_thread(install.vault.clear, shelf_of(person.id))
        here = await install.neighbourhood_by_id(errand.neighbourhood)
        traces = Traces(person, here, _spellings)
        leads = None
        for _ in range(2):  # again, for what was written meanwhile
            leads = await asyncio.to_thread(survey, store, here.id, traces, leads)
            await giving_way(store, erasure.sweep(store, here.id, traces, leads, install.clock))
        await store.run(lambda: erasure.close_the_books(store, errand, traces))
        await asyncio.to_thread(tell_the_backups, install, Tombstone(here.id, person.id), person)
    await asyncio.to_thread(erasure.finish, store, errand)


def _spellings(name: str) -> tuple[str, ...]:
    """A neighbour called Bill must not take "pay the bill" with him."""
    word = LEXICON.look_up(name)
    return () if word.roles & KNOWN and word.form == name.lower() else (word.form, word.stem)
