"""Roster rows given as objects, as in a `play` script."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from core.errors import InputError
from core.neighbourhoods import Neighbourhood
from core.people import RosterRow

_LISTS = ("roles", "responders", "key_holder", "trades")


def rows_from_objects(
    objects: Sequence[Mapping[str, Any]], neighbourhood: Neighbourhood
) -> list[RosterRow]:
    rows = []
    for number, each in enumerate(objects, 1):
        cells = {
            key: [part.strip() for part in value.split(",")]
            if key in _LISTS and isinstance(value, str)
            else value
            for key, value in each.items()
            if value
        }
        try:
            rows.append(msgspec.convert(cells, RosterRow))
        except msgspec.ValidationError as error:
            raise InputError(f"Person {number}: {error}.") from None
    return rows
