"""Finds a house among the extract's addresses. A near miss is a miss."""

import numpy as np

from adapters.maps.names import without_side, words_of
from adapters.maps.roads import Roads
from core.deliveries.notices import Point
from core.errors import InputError

ONE_BUILDING = 100.0


class AddressBook:
    def __init__(self, roads: Roads) -> None:
        self._roads = roads
        self._places: dict[str, list[Point]] = {}
        for number, street, place in roads.addresses:
            house, road = " ".join(words_of(number)), " ".join(words_of(street))
            for key in {f"{house} {road}", f"{house} {without_side(road)}", f"{road} {house}"}:
                self._places.setdefault(key, []).append(place)

    def find(self, address: str) -> Point:
        """A flat's number before the address, and the town after it, do no harm."""
        for part in (*address[:300].replace("\n", ",").split(","), address[:300]):
            words = words_of(part)
            for size in range(len(words), 1, -1):
                if places := self._places.get(" ".join(words[:size])):
                    if np.ptp(self._roads.metres(places), axis=0).max() > ONE_BUILDING:
                        raise InputError(f"the map has {address!r} twice. Give its lat and lon")
                    return places[0]
        raise InputError(f"the address {address!r} is not on the map. Give its lat and lon")
