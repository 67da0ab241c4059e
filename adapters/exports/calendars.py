"""Dates as phones write them: in any digits, order and calendar."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Literal

from core.errors import InputError
from core.neighbourhoods import DateOrder

Order = Literal["dmy", "mdy", "ymd"]

_FIELDS = re.compile(r"([^\W\d]*)\W*(\d+)")
_YEAR_MONTH_DAY: dict[Order, tuple[int, ...]] = {
    "dmy": (2, 1, 0),
    "mdy": (2, 0, 1),
    "ymd": (0, 1, 2),
}
_ERAS = {"R": 2018, "Reiwa": 2018, "令和": 2018, "H": 1988, "Heisei": 1988, "平成": 1988}
_BUDDHIST, _MINGUO = -543, 1911


class UnsettledDates(InputError):
    """The file reads equally well with the day first and with the month first."""


def read_day(written: str, order: Order) -> date | None:
    fields = _FIELDS.findall(written)
    (era, year), (_, month), (_, day) = (fields[index] for index in _YEAR_MONTH_DAY[order])
    if len(month) > 2 or len(day) > 2 or (len(year) == 1 and era not in _ERAS):
        return None
    if era not in _ERAS and any(word in _ERAS for word, _ in fields):
        return None
    try:
        return _gregorian(era, int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def _gregorian(era: str, year: int, month: int, day: int) -> date | None:
    """Chats are no older than 2009, so the size of the year tells the calendars apart."""
    if era in _ERAS:
        return date(year + _ERAS[era], month, day)
    if year < 52:
        return date(2000 + year, month, day)
    if year < 98:  # Thai phones write 2570 as 70
        return date(2500 + year + _BUDDHIST, month, day)
    if year < 200:
        return date(year + _MINGUO, month, day)
    if 1387 <= year < 1430:
        import jdatetime

        return date.fromordinal(jdatetime.date(year, month, day).togregorian().toordinal())
    if 1430 <= year < 1500:
        from hijridate import Hijri

        return date.fromordinal(Hijri(year, month, day).to_gregorian().toordinal())
    if 2552 <= year < 2700:
        return date(year + _BUDDHIST, month, day)
    return date(year, month, day) if 1970 <= year < 2200 else None


def settle_order(days: Sequence[str], hint: DateOrder | None, korean: bool) -> Order:
    """How to read a file's days, given as they follow one another. The hint only breaks a tie."""
    read: dict[Order, list[date]] = {}
    for order in _YEAR_MONTH_DAY:
        meaning = {written: read_day(written, order) for written in set(days)}
        read[order] = [day for written in days if (day := meaning[written])]
    if max(map(len, read.values())) * 2 < len(days):
        raise InputError(f"The dates are in no calendar that I know. The first is {days[0]!r}.")
    year_first = read.pop("ymd")
    most = max(map(len, read.values()))
    possible = [order for order in read if len(read[order]) == most]
    if len(year_first) >= 2 * most:
        return "ymd"
    backwards = {order: sum(b < a for a, b in pairwise(read[order])) for order in possible}
    if len(year_first) >= most and min(year_first).year >= 2009:
        # Read from the wrong end, a two-digit year turns days into years.
        tighter = all(_span(year_first) < _span(read[order]) for order in possible)
        hint_fits = hint is not None and backwards.get(hint) == 0
        if korean or (tighter and not hint_fits):
            return "ymd"
    if len(possible) == 1:
        return possible[0]
    if hint:
        return hint
    if backwards["dmy"] != backwards["mdy"] or read["dmy"] == read["mdy"]:
        return min(possible, key=backwards.__getitem__)
    one, other = next((a, b) for a, b in zip(read["dmy"], read["mdy"], strict=True) if a != b)
    raise UnsettledDates(
        "The file does not show whether the day or the month comes first: "
        f"one date could be {one.day} {one:%B %Y} or {other.day} {other:%B %Y}. "
        "Say which with --dates dmy (day first) or --dates mdy (month first)."
    )


def _span(days: Sequence[date]) -> int:
    return (max(days) - min(days)).days
