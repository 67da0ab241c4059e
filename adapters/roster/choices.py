"""A person's own settings, from the words in which they ask for them."""

import re
from datetime import time
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global

from adapters.roster.cells import CHANNELS
from adapters.sheets.table import squash
from core.errors import InputError
from core.people import QuietHours

_WORD = re.compile(r"[^\s,.;:!?।>/]+")
_CLOCK = re.compile(r"(?<!\d)(\d\d?)(?:[:.](\d\d))?(?!\d) ?(?:([ap])\.?m\b)?")
_NEVER = re.compile(r"\b(off|none|no|never|any ?time|band)\b|बंद")
_USUAL_NAMES = {"ist": "Asia/Kolkata", "uk": "Europe/London", "uae": "Asia/Dubai"}
_CHANNELS = CHANNELS | {
    **dict.fromkeys(("calls", "फोन", "फ़ोन", "कॉल"), "call"),
    **dict.fromkeys(("व्हाट्सएप", "व्हाट्सऐप"), "whatsapp"),
    "टेलीग्राम": "telegram",
    "एसएमएस": "sms",
}


def language_in(words: str, spoken: list[str]) -> str:
    names = {"angrezi": "en", "हिंदी": "hi", "अंग्रेजी": "en"}
    for code in spoken:
        names |= {squash(Locale(each).languages[code]): code for each in spoken}
    found = {names.get(squash(word)) for word in _WORD.findall(words)} - {None}
    if len(found) == 1 or squash(words) in spoken:
        return next(iter(found), None) or squash(words)
    raise InputError(f"Name one language that Doorstep speaks: {', '.join(spoken)}.")


def zone_in(words: str) -> str:
    if zone := _zones().get(squash(re.sub(r"(?i)\btime$", "", words.strip(" .")))):
        return zone
    raise InputError(f"{words!r} is not a time zone. Name one, or its city, such as London.")


def quiet_hours_in(words: str) -> QuietHours:
    words = re.sub(r"\bnoon\b", "12pm", re.sub(r"\bmidnight\b", "12am", words.casefold()))
    clocks = _CLOCK.findall(words)
    if not clocks and _NEVER.search(words):
        return QuietHours(time(0), time(0))
    if len(clocks) == 2 and all(int(h) <= 24 and int(m or 0) < 60 for h, m, _ in clocks):
        starts, ends = (_minutes(*clock) for clock in clocks)
        # "10 to 7" starts in the evening, and ends the first time that the clock shows 7.
        start = starts[-1]
        end = min(ends, key=lambda end: (end - start - 1) % 1440)
        if start != end:
            return QuietHours(time(*divmod(start, 60)), time(*divmod(end, 60)))
    raise InputError("Give quiet hours as a start and an end, such as 22:00-07:00, or as off.")


def channels_in(words: str) -> tuple[str, ...]:
    named = (_CHANNELS.get(word) for word in _WORD.findall(words.casefold()))
    if order := tuple(dict.fromkeys(channel for channel in named if channel)):
        return order
    raise InputError(f"Name channels, best first: {', '.join(dict.fromkeys(CHANNELS.values()))}.")


def _minutes(hour: str, minute: str, half: str) -> list[int]:
    """The minutes into the day that a clock time may mean, the later in the day last."""
    h = int(hour)
    if h > 12 or (hour.startswith("0") and not half):
        hours = [h % 24]
    elif half:
        hours = [h % 12 + 12 * (half == "p")]
    else:
        hours = [h, (h + 12) % 24]
    return [each * 60 + int(minute or 0) for each in hours]


@cache
def _zones() -> dict[str, str]:
    """By name, by city, and by country where a country has only one."""
    by_country: dict[str, list[str]] = {}
    for zone, country in get_global("zone_territories").items():
        by_country.setdefault(country, []).append(zone)
    countries = Locale("en").territories
    # Bare names such as EST are left out: they never change for the summer, as their users do.
    known = sorted(zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone)
    return {
        **{
            squash(countries.get(code, code)): z[0] for code, z in by_country.items() if len(z) == 1
        },
        **{squash(zone.rpartition("/")[2]): zone for zone in reversed(known)},
        **{squash(zone): zone for zone in (*known, "UTC")},
        **_USUAL_NAMES,
        "india": "Asia/Kolkata",
    }
