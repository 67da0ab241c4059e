"""Open511 events, as JSON or XML."""

from datetime import date, time
from typing import Any
from xml.etree.ElementTree import Element
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from adapters.feeds import fields
from adapters.feeds.fields import Page, words
from core.deliveries import prose
from core.deliveries.notices import Passage, Period, Recurrence, RoadNotice, Stretch

_LISTS = {"roads", "intervals", "recurring_schedules", "schedules", "days", "exceptions"}
_LISTS |= {"specific_dates", "impacted_systems"}
_STILL_OPEN = ("SOME_LANES_CLOSED", "SINGLE_LANE_ALTERNATING", "ALL_LANES_OPEN")


def page(feed: dict[str, Any]) -> Page:
    following = (feed.get("pagination") or {}).get("next_url")
    updates = [each.get("updated") for each in feed["events"] if isinstance(each, dict)]
    return Page("open511", feed["events"], _notice, updates, next=words(following) or None)


def xml_page(root: Element) -> Page:
    link = root.find("{*}pagination/{*}link[@rel='next']")
    return Page(
        "open511",
        root.findall(".//{*}event"),
        lambda event, zone: _notice(_as_json(event), zone),
        [each.text for each in root.findall(".//{*}event/{*}updated")],
        next=None if link is None else link.get("href"),
    )


def _notice(event: Any, zone: ZoneInfo) -> RoadNotice:
    text = words(event.get("description"), event.get("headline"))
    is_over = words(event.get("status")).upper() == "ARCHIVED"
    roads = () if is_over else event.get("roads") or [{}]
    notice = RoadNotice(
        id=words(event.get("id") or event.get("url")),
        text=text,
        stretches=fields.unless_open(*(_stretch(road, text) for road in roads)),
        shapes=fields.shapes(event.get("geography")),
    )
    try:
        return _scheduled(notice, event, ZoneInfo(event.get("timezone") or zone.key))
    except fields.MALFORMED:
        return fields.undated(notice)


def _stretch(road: dict[str, Any], text: str) -> Stretch:
    state, direction = words(road.get("state")).upper(), words(road.get("direction"))
    if state in _STILL_OPEN or "ROAD" not in (road.get("impacted_systems") or ["ROAD"]):
        return Stretch(Passage.OPEN)
    return Stretch(
        Passage.CLOSED if state == "CLOSED" else prose.passage_in(text),
        words(road.get("name")),
        words(road.get("from")),
        words(road.get("to")),
        prose.bearing_of(direction) if direction else prose.bearing_in(text),
    )


def _scheduled(notice: RoadNotice, event: dict[str, Any], zone: ZoneInfo) -> RoadNotice:
    schedule = event.get("schedule") or {}
    periods = []
    for interval in schedule.get("intervals") or ():
        start, _, end = interval.partition("/")
        periods.append(fields.period(start, end, zone))
    rules = schedule.get("recurring_schedules") or event.get("schedules") or ()
    exceptions = [*(schedule.get("exceptions") or ())]
    exceptions += (each for rule in rules for each in rule.get("specific_dates") or ())
    # An exception is a date, then the hours that replace that day's usual ones, if any.
    hours_on = {date.fromisoformat(each[:10]): each[10:].split() for each in exceptions}
    recurrences = [
        Recurrence(
            zone=zone.key,
            first=date.fromisoformat(rule["start_date"]),
            last=date.fromisoformat(rule.get("end_date") or "9999-12-31"),
            start=_clock(rule.get("daily_start_time") or rule.get("start_time")),
            end=_clock(rule.get("daily_end_time") or rule.get("end_time")),
            weekdays=tuple(int(day) for day in rule.get("days") or ()),
            skip=tuple(hours_on),
        )
        for rule in rules
        if "specific_dates" not in rule or "start_date" in rule
    ]
    recurrences += (
        Recurrence(zone=zone.key, first=day, last=day, start=_clock(each[:5]), end=_clock(each[6:]))
        for day, hours in hours_on.items()
        for each in hours
    )
    if not (periods or recurrences):
        periods = [Period()]
    return replace(notice, periods=tuple(periods), recurrences=tuple(recurrences))


def _clock(text: str | None) -> time:
    return time.fromisoformat(text) if text and text != "24:00" else time(0)


def _as_json(element: Element) -> Any:
    name = _name(element)
    if name == "geography":
        return {"type": "GeometryCollection", "geometries": _gml(element)}
    if name in _LISTS:
        return [_as_json(child) for child in element]
    if len(element):  # of several languages, the first is the feed's own
        return {_name(child): _as_json(child) for child in reversed(element)}
    return (element.text or "").strip()


def _gml(geography: Element) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    for part in geography.iter():
        if (kind := _name(part)) in ("Point", "LineString", "Polygon"):
            text = next((each for each in part.itertext() if each.strip()), "")
            numbers = text.replace(",", " ").split()
            # GML 3 puts latitude first; GML 2, with its commas, longitude.
            pairs = zip(numbers[::2], numbers[1::2], strict=False)
            line = [pair if "," in text else pair[::-1] for pair in pairs]
            coordinates = [line] if kind == "Polygon" else line
            found.append({"type": kind.replace("Point", "MultiPoint"), "coordinates": coordinates})
    if geography.find("{*}MultiPoint") is not None:
        return [{"type": "MultiPoint", "coordinates": [p for f in found for p in f["coordinates"]]}]
    return found


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
