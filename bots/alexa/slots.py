"""Puts Amazon's dates and times back into words, so that the one reader settles what they mean."""

import re
from datetime import date, timedelta

PARTS_OF_DAY = {
    "MO": "in the morning",
    "AF": "in the afternoon",
    "EV": "in the evening",
    "NI": "at night",
}


def time_in_words(day: str | None, time: str | None, today: date) -> str | None:
    """None if either is too vague for a deadline, such as a season."""
    parts = [*([_day(day, today)] if day else []), *([_time(time)] if time else [])]
    return " ".join(parts) if parts and all(parts) else None


def _day(value: str, today: date) -> str:
    try:
        if week := re.fullmatch(r"(\d{4})-W(\d\d?)(-WE)?", value):
            day = date.fromisocalendar(int(week[1]), int(week[2]), 7 if week[3] else 5)
            day = max(day, today)
        else:
            day = date.fromisoformat(value)
    except ValueError:
        return ""
    near = {today: "today", today + timedelta(days=1): "tomorrow"}
    return near.get(day) or f"on {day.day} {day:%B %Y}"


def _time(value: str) -> str:
    clock = re.fullmatch(r"([01]?\d|2[0-3])(?::([0-5]\d)(?::\d\d)?)?", value)
    if clock is None:
        return PARTS_OF_DAY.get(value, "")
    hour, minute = int(clock[1]), clock[2] or "00"
    # Amazon sends a bare "five" as 05:00, so a morning hour is left as open as it was said.
    half = " pm" if hour >= 12 else " am" if hour == 0 else ""
    return f"at {hour % 12 or 12}:{minute}{half}"
