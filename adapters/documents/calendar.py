"""An invitation. One with the same uid and a higher sequence replaces or cancels it."""

from datetime import UTC, datetime

from icalendar import Calendar, Event


def invitation(
    *,
    uid: str,
    sequence: int,
    start: datetime,
    end: datetime,
    summary: str,
    place: str,
    cancelled: bool,
    now: datetime,
) -> bytes:
    event = Event()
    event.add("uid", f"{uid}@doorstep")
    event.add("sequence", sequence)
    for name, moment in (("dtstamp", now), ("dtstart", start), ("dtend", end)):
        event.add(name, moment.astimezone(UTC))
    event.add("summary", _one_line(summary))
    event.add("location", _one_line(place))
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    # No METHOD: with one, the standard demands an organiser's e-mail address, and there is none.
    calendar = Calendar()
    calendar.add("prodid", "-//Doorstep//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def _one_line(text: str) -> str:
    return " ".join("".join(c if c >= " " and c != "\x7f" else " " for c in text).split())
