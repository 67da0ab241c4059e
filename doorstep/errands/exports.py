"""Reads a chat export that someone sent to Doorstep."""

import asyncio
import io
from collections.abc import Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from core.effects import Notice, Start
from core.errors import InputError
from core.imports.candidates import candidates_in
from core.imports.items import Summary
from core.imports.job import ReadExport
from core.imports.offers import PATIENCE, Offer
from core.imports.report import paragraphs, report
from core.messages import Phrase, phrase
from core.neighbourhoods import DateOrder, General
from core.ports.channels import Channel, Refused
from core.ports.errands import Runner
from doorstep.install import Install

LARGEST_MB = 50
"""Of the file, and of the chat in it when unpacked."""


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return [ExportRunner(channels, install)]


class ExportRunner:
    errand, at_once, attempts = ReadExport, 1, 3

    def __init__(self, channels: Mapping[str, Channel], install: Install) -> None:
        self._channels = channels
        self._install = install

    async def run(self, errand: ReadExport) -> Sequence[Notice]:
        if (errand.file.size or 0) > LARGEST_MB * 1_000_000:
            return errand.answer(phrase("import.too_large", limit=LARGEST_MB))
        try:
            content = await self._channels[errand.via.channel].fetch(errand.file)
        except Refused:
            return self.give_up(errand)
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)
        zone, usual = here.zone_of(errand.person), here.policy(General).dates
        try:
            summary, assumed = await asyncio.to_thread(_scan, content, zone, usual)
        except InputError as error:
            return errand.answer(phrase("import.unreadable", cause=str(error)))

        now = self._install.clock()
        text = report(summary, zone, now)
        if assumed:
            text = paragraphs(text, Phrase(f"import.assumed_{usual}"))
        if not (summary.overdue(now) or summary.still_to_do(now)):
            return errand.answer(text)
        candidates = candidates_in(summary, errand.person, here, now)
        offer = Offer(
            sender=errand.person, candidates=candidates, until=now + PATIENCE, via=errand.via
        )
        return errand.answer(text, Start(offer))

    def give_up(self, errand: ReadExport) -> Sequence[Notice]:
        return errand.answer(Phrase("import.not_fetched"))


def _scan(content: bytes, zone: ZoneInfo, usual: DateOrder) -> tuple[Summary, bool]:
    """Also says whether the order of day and month had to be assumed."""
    from adapters.exports.calendars import UnsettledDates
    from doorstep.reading.scanning import scan_export

    largest = LARGEST_MB * 1_000_000
    try:
        return scan_export(io.BytesIO(content), zone, None, largest, usual), False
    except UnsettledDates:
        return scan_export(io.BytesIO(content), zone, usual, largest), True
