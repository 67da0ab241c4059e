from collections.abc import Sequence
from typing import ClassVar

from core.effects import Effect, Favour, Record
from core.imports import offers
from core.jobs import Files, Heard, Job
from core.people import Address
from core.turns import File

_ENDINGS = (".txt", ".zip", ".json")
_MEDIA_TYPES = ("text/plain", "application/zip", "application/x-zip-compressed", "application/json")


class ReadExport(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "read_export"

    via: Address
    file: File


class Imports(Job):
    cases = {offers.Offer: offers.decide}
    follows = frozenset({offers.READ, offers.ACCEPTED})

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        turn = heard.turn
        if heard.group or not isinstance(turn.body, File) or not _looks_like_export(turn.body):
            return None
        errand = ReadExport(
            key=turn.key,
            neighbourhood=files.neighbourhood.id,
            person=heard.person.id,
            via=turn.sender,
            file=turn.body,
        )
        return [errand]

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        return list(offers.follow(event, files))


def _looks_like_export(file: File) -> bool:
    """A name's ending counts for more than the type: a CSV often comes as plain text."""
    _, dot, ending = file.name.casefold().rpartition(".")
    if dot and ending.isalpha() and len(ending) <= 4:
        return dot + ending in _ENDINGS
    return file.media_type.partition(";")[0].strip().casefold() in _MEDIA_TYPES
