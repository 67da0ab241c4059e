"""A town's map, loaded once and kept until its file changes."""

from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from adapters.maps.addresses import AddressBook
from adapters.maps.extract import read_extract
from adapters.maps.roads import Roads
from adapters.routing.amazon import AmazonRouter
from adapters.routing.impact import Navigator
from adapters.routing.plan_sheet import PlanReader
from adapters.routing.router import EmbeddedRouter
from core.deliveries.plan import Route
from core.errors import InputError
from core.neighbourhoods import DateOrder


class Town:
    def __init__(self, path: Path, router: str) -> None:
        self.roads = Roads(read_extract(path))
        kind = AmazonRouter if router == "amazon" else EmbeddedRouter
        self.navigator = Navigator(self.roads, kind(self.roads))

    @cached_property
    def addresses(self) -> AddressBook:
        return AddressBook(self.roads)

    def read_plan(
        self,
        sheet: bytes,
        zone: ZoneInfo,
        day: date,
        dates: DateOrder | None,
        tab: str | None = None,
    ) -> list[Route]:
        """Routes whose every stop is on the map."""
        reader = PlanReader(zone, lambda address: self.addresses.find(address), day, dates)
        routes = reader.read(sheet, tab)
        for route in routes:
            for stop in (route.start, *route.stops):
                self.navigator.spot(stop)
        return routes


def town_at(path: str | Path | None, router: str = "embedded") -> Town:
    if path is None:
        raise InputError("There is no map yet. Give one with `doorstep deliveries map FILE`.")
    file = Path(path)
    return _load(file, router, file.stat().st_mtime if file.exists() else 0)


@lru_cache(maxsize=4)
def _load(path: Path, router: str, changed: float) -> Town:
    return Town(path, router)
