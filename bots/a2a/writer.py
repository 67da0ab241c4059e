"""Seals what our agents say, and sends it to a peer through Strands' A2A client."""

import asyncio
from collections.abc import Callable, Sequence

import httpx
from a2a.client import ClientConfig
from strands.agent.a2a_agent import A2AAgent

from bots.a2a.envelopes import Envelope, Identity
from core import ids
from core.effects import Notice
from core.introductions import wire
from core.introductions.policy import Peers
from core.ports import Clock
from core.ports.channels import Trouble
from core.ports.store import Store

SECONDS = 15


class Writer:
    def __init__(self, identity: Callable[[str], Identity], store: Store, clock: Clock) -> None:
        self._identity, self._store, self._clock = identity, store, clock
        self._tls = httpx.create_ssl_context()

    async def run(self, errand: wire.Write) -> Sequence[Notice]:
        here = await self._store.run(lambda: self._store.neighbourhood(errand.neighbourhood))
        peer = here.policy(Peers).with_key(errand.route[0])
        if peer is None:
            return wire.undelivered(errand)
        me = self._identity(here.id)
        envelope = Envelope(
            sender=me.key,
            to=peer.key,
            nonce=ids.new_secret(),
            sent_at=self._clock(),
            passed=errand.passed,
            onward=errand.route[1:],
            body=errand.body,
        )
        await self.send(peer.url, me.seal(envelope))
        return []

    async def send(self, url: str, text: str) -> None:
        async def only_to_the_peer(request: httpx.Request) -> None:
            """Its agent card could name any address."""
            if not str(request.url).startswith(f"{httpx.URL(url)}/"):
                raise Trouble("the peer's card names another address than the approved one")

        client = httpx.AsyncClient(verify=self._tls, event_hooks={"request": [only_to_the_peer]})
        async with client, asyncio.timeout(SECONDS):
            agent = A2AAgent(url, client_config=ClientConfig(httpx_client=client))
            result = await agent.invoke_async(text)
        if result.state.get("a2a_task_state") != "completed":
            raise Trouble("the peer did not take it")
