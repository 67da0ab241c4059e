"""Routes, troubles and changes, as phrases."""

from collections.abc import Mapping
from math import ceil

from core.deliveries.changes import Change, Drop, HandOver, Leave, Reorder, Shift
from core.deliveries.day import Run
from core.deliveries.plan import Route, Stop, Trouble, Visit
from core.messages import Phrase, phrase, shortened
from core.neighbourhoods import Neighbourhood

MOST_LINES = 25
MOST_TROUBLES = 5


def itinerary(route: Route, visits: Mapping[int, Visit], addresses: bool = True) -> list[Phrase]:
    lines = []
    for stop in route.stops:
        visit = visits.get(stop.id)
        lines.append(
            phrase(
                "delivery.line.timed" if visit else "delivery.line.untimed",
                at=visit.arrival if visit else None,
                stop=_with_address(stop) if addresses else stop.name,
                way=_way(visit),
            )
        )
    return shortened(lines, MOST_LINES)


def next_stop(run: Run) -> Phrase:
    stop = run.route.stops[0]
    visit = run.visits.get(stop.id)
    return phrase(
        "delivery.next",
        stop=_with_address(stop),
        by=phrase("delivery.by", at=stop.closes) if stop.closes else None,
        way=_way(visit),
        notes="".join(f"\n{each}" for each in (stop.phone, stop.notes) if each),
        link=map_link(stop, visit),
    )


def map_link(stop: Stop, visit: Visit | None = None) -> str:
    """Directions from wherever the phone is. It holds places, and no names."""
    end, *via = (
        f"{lat:.6f}%2C{lon:.6f}" for lon, lat in (stop.place, *(visit.via if visit else ()))
    )
    link = f"https://www.google.com/maps/dir/?api=1&travelmode=driving&destination={end}"
    return f"{link}&waypoints={'%7C'.join(via)}" if via else link


def troubles(route: Route, found: tuple[Trouble, ...]) -> list[Phrase]:
    stops = {stop.id: stop for stop in route.stops}
    lines = []
    for trouble in found:
        stop = stops.get(trouble.stop or 0)
        if stop or not trouble.stop:
            lines.append(
                phrase(
                    f"delivery.snag.{trouble.snag}",
                    stop=stop.name if stop else None,
                    closes=stop.closes if stop else None,
                    late=phrase("time.minutes", count=ceil(trouble.late_seconds / 60)),
                    cause=trouble.cause,
                    because=phrase("delivery.because", cause=trouble.cause)
                    if trouble.cause
                    else "",
                )
            )
    return shortened(lines, MOST_TROUBLES)


def change(change: Change, runs: Mapping[str, Run], here: Neighbourhood) -> Phrase:
    names = {stop.id: stop.name for stop in runs[change.route].route.stops}
    match change:
        case Drop():
            return phrase("delivery.change.drop", stops=[names.get(s, "—") for s in change.stops])
        case Leave():
            return phrase("delivery.change.leave", at=change.at)
        case Shift():
            ends = change.closes
            each = (phrase("delivery.change.until", stop=names.get(s, "—"), at=t) for s, t in ends)
            return phrase("delivery.change.shift", windows=each)
        case Reorder(first=None):
            return Phrase("delivery.change.reorder")
        case Reorder():
            return phrase("delivery.change.first", stop=names.get(change.first or 0))
        case HandOver():
            driver = here.name_of(runs[change.to].route.driver)
            return phrase("delivery.change.hand_over", stop=names.get(change.stop), driver=driver)


def _with_address(stop: Stop) -> str:
    return ", ".join(dict.fromkeys(filter(None, (stop.name, stop.address))))


def _way(visit: Visit | None) -> Phrase | None:
    if visit is None or not visit.via:
        return None
    return phrase(
        "delivery.way" if visit.streets else "delivery.way_unnamed", streets=visit.streets
    )
