"""What a sheet says, once its cells have been read."""

from typing import Any

from msgspec import Struct

from core.people import RosterRow

BLANK = RosterRow(name="")
"""What each empty cell means."""


class Entry(Struct, frozen=True):
    row: int
    values: dict[str, Any]
    """Fields of a `RosterRow`, for only those columns that the sheet has."""

    @property
    def person(self) -> RosterRow:
        return RosterRow(**self.values)


class Remark(Struct, frozen=True, order=True):
    row: int
    text: str
