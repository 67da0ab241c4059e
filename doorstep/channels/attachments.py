"""Gets a message's attachment to the person: as a file where the channel can, or else as a link."""

import asyncio
from datetime import timedelta
from urllib.parse import quote
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Response
from msgspec import Struct
from msgspec.structs import replace

from adapters.store.notes import SqlNotes
from adapters.store.rows import code_hash
from core import ids
from core.evidence.vault import Vault
from core.messages import Attachment, Audience, Delivery, Document, phrase
from core.neighbourhoods import DateOrder
from core.ports.channels import Refused
from doorstep import documents
from doorstep.settings import Settings

LINK_LASTS = timedelta(days=30)


class Linked(Struct):
    attachment: Attachment
    language: str
    zone: str
    dates: DateOrder
    about: tuple[str | None, str | None]
    """The ids of its reader and its case, by which an erasure finds it."""


class Attachments:
    def __init__(self, notes: SqlNotes, settings: Settings, vault: Vault) -> None:
        self._vault = vault
        self._notes = notes
        self._settings = settings

    async def attach(self, delivery: Delivery, as_file: bool) -> Delivery:
        message, reader = delivery.message, delivery.audience
        assert message.attachment is not None
        if as_file:
            return replace(delivery, document=await self._made(message.attachment, reader))
        if delivery.address.channel == "call" or not self._settings.public_url:
            return delivery
        token = ids.new_secret()
        about = message.to, message.case_id
        linked = Linked(message.attachment, reader.language, reader.zone.key, reader.dates, about)
        await self._notes.put(_key(token), linked, delivery.now + LINK_LASTS)
        link = self._settings.public(f"/files/{token}")
        text = phrase("file.with_link", text=message.text, link=link)
        return replace(delivery, message=replace(message, text=text))

    def routes(self) -> APIRouter:
        router = APIRouter()

        @router.get("/files/{token}")
        async def download(token: str) -> Response:
            linked = await self._notes.get(_key(token), Linked)
            if linked is None:
                return Response("This link has run out.", 404, media_type="text/plain")
            reader = Audience(linked.language, ZoneInfo(linked.zone), linked.dates)
            try:
                document = await self._made(linked.attachment, reader)
            except Refused:
                return Response("This file is no longer here.", 404, media_type="text/plain")
            name = quote(document.name, safe="")
            headers = {
                "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
                "Cache-Control": "no-store",
                "X-Content-Type-Options": "nosniff",
            }
            return Response(document.content, media_type=document.media_type, headers=headers)

        return router

    async def _made(self, attachment: Attachment, reader: Audience) -> Document:
        return await asyncio.to_thread(documents.make, attachment, reader, self._vault)


def _key(token: str) -> str:
    return f"file:{code_hash(token)}"
