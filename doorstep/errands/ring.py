"""Links, renews and unlinks Ring accounts."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from core import ids
from core.effects import Notice, Send, Start
from core.evidence.ring_link import (
    RENEW_EVERY,
    Devices,
    Ended,
    LinkRing,
    RenewRing,
    RingLink,
    UnlinkRing,
    account_tag,
)
from core.messages import Phrase
from core.ports.channels import Refused, Trouble
from doorstep.install import Install

if TYPE_CHECKING:
    from doorstep.sensors.ring import Ring

log = logging.getLogger(__name__)


class _WithRing:
    at_once = 1

    def __init__(self, install: Install, ring: "Ring | None") -> None:
        self._install, self._ring = install, ring

    async def _links(self, account: str) -> dict[str, RingLink]:
        store = self._install.store
        found = await store.run(lambda: store.tagged_anywhere(account_tag(account)))
        return {file.id: file.case for _, file in found if isinstance(file.case, RingLink)}


class Linker(_WithRing):
    errand, attempts = LinkRing, 6

    async def run(self, errand: LinkRing) -> Sequence[Notice]:
        ring, me = self._ring, errand.person
        if ring is None:
            return errand.answer(Phrase("ring.not_here"))
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)
        try:
            account = await ring.linking.account_of(errand.code, me)
            links = await self._links(account)
            if any(link.owner != me for link in links.values()):
                return errand.answer(Phrase("ring.someone_elses"))
            await ring.linking.claim(errand.code, me, f"{here.name_of(me)[0]}*** ({here.name})")
            devices = await ring.devices(account)
        except Refused as why:
            log.warning("a Ring account was not linked: %s", why)
            return errand.answer(Phrase("ring.wrong_code"))
        id = next(iter(links), ids.keyed_id("ring", errand.key))
        link = RingLink(owner=me, account=account, renew_at=self._install.clock() + RENEW_EVERY)
        key = "ring.linked" if devices else "ring.no_cameras"
        return errand.answer(Phrase(key), Start(link, id), Send(id, Devices(devices, True)))

    def give_up(self, errand: LinkRing) -> Sequence[Notice]:
        return errand.answer(Phrase("ring.no_answer"))


class Renewer(_WithRing):
    errand, attempts = RenewRing, 10

    async def run(self, errand: RenewRing) -> Sequence[Notice]:
        if self._ring is None:
            return []
        from adapters.sensors.ring.api import Rejected

        try:
            news = Send(errand.link, Devices(await self._ring.devices(errand.account)))
        except Rejected:
            news = Send(errand.link, Ended())
        return [Notice(f"ring:{ids.new_secret()}", errand.neighbourhood, [news])]

    def give_up(self, errand: RenewRing) -> Sequence[Notice]:
        return []  # tomorrow's will do: the tokens last a month


class Unlinker(_WithRing):
    errand, attempts = UnlinkRing, 10

    async def run(self, errand: UnlinkRing) -> Sequence[Notice]:
        ring, account = self._ring, errand.account
        if ring and not await self._links(account):
            # An app of this kind can pause a link. Only its owner can remove it, in Ring's app.
            with suppress(Refused, Trouble):
                await ring.tokens.use(account, partial(ring.api.set_status, status="awaiting"))
            await ring.tokens.drop(account)
        return []

    def give_up(self, errand: UnlinkRing) -> Sequence[Notice]:
        return []
