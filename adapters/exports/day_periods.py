"""What "pm", "下午" and "nachm." do to an hour, from the Unicode locale data in Babel."""

import pickle
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from core.errors import InputError

Clock = tuple[str, str, str]
"""The words before the time, its hour, and the words after it."""
Period = frozenset[int]
"""The hours that a word covers."""

_HALVES: dict[str, Period] = {"am": frozenset(range(12)), "pm": frozenset(range(12, 24))}


def hours_of(clocks: Collection[Clock]) -> dict[Clock, int]:
    """The hour, out of 24, that each of a file's clocks means. Impossible ones are left out."""
    wordings = {clock: _words(f"{clock[0]} {clock[2]}") for clock in clocks if int(clock[1]) <= 24}
    distinct = set(wordings.values()) - {()}
    runs_past_twelve = any(int(hour) > 12 for _, hour, _ in wordings)
    # One wording on a 24-hour clock is only a filler, such as "à" or "Uhr".
    periods = {} if len(distinct) == 1 and runs_past_twelve else _periods(distinct)
    unexplained = Counter(words for words in wordings.values() if words and words not in periods)
    # A wording seen at only an hour or two, beside known ones, is from a line inside a message.
    matters = not periods or any(hours > 2 for hours in unexplained.values())
    if len(distinct) > 1 and matters and not runs_past_twelve:
        unknown = ", ".join(sorted(repr(" ".join(words)) for words in unexplained)[:4])
        raise InputError(
            f"The times carry words for morning and afternoon that I don't know ({unknown}). "
            "Switch the phone to the 24-hour clock and export the chat again."
        )
    return {clock: _hour(int(clock[1]), periods.get(words)) for clock, words in wordings.items()}


def _hour(hour: int, period: Period | None) -> int:
    if period is None or hour > 12:
        return hour % 24

    def distance(candidate: int) -> int:
        return min(min((candidate - each) % 24, (each - candidate) % 24) for each in period)

    return min(hour % 12, hour % 12 + 12, key=distance)


def _words(text: str) -> tuple[str, ...]:
    letters = (
        c if unicodedata.category(c)[0] in "LM" else " "
        for c in unicodedata.normalize("NFKC", text).casefold()
    )
    return tuple("".join(letters).split())


def _periods(wordings: set[tuple[str, ...]]) -> dict[tuple[str, ...], Period]:
    """By the one locale that explains the most: "m." is morning in Italian and not in Gaelic."""
    best: dict[tuple[str, ...], Period] = {}
    for names in _names_by_locale():
        found = {words: period for words in wordings if (period := _find(words, names))}
        if len(found) > len(best):
            best = found
        if len(best) == len(wordings):
            break
    return best


def _find(words: tuple[str, ...], names: dict[str, Period]) -> Period | None:
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            name = "".join(words[start : start + length])
            # A lone letter among other words is a part of them: the "m" of "p. m.".
            if name in names and (len(name) > 1 or len(words) == 1 or not name.isascii()):
                return names[name]
    return None


def _names_by_locale() -> Iterator[dict[str, Period]]:
    yield _HALVES
    yield from map(_names, _locales())


@cache
def _locales() -> list[str]:
    """The most widely spoken languages first."""
    from babel import localedata
    from babel.core import get_global

    reach: Counter[str] = Counter()
    for languages in get_global("territory_languages").values():
        for language, facts in languages.items():
            reach[language.partition("_")[0]] += facts["population_percent"]
    return sorted(
        localedata.locale_identifiers(), key=lambda id: (-reach[id.partition("_")[0]], id)
    )


@cache
def _names(locale: str) -> dict[str, Period]:
    data = _locale_data(locale)
    rules = _locale_data(locale.partition("_")[0]).get("day_period_rules", {}).get(None, {})
    periods = {id: _period(rule) for id, (rule, *_) in rules.items()} | _HALVES
    found: dict[str, Period] = {}
    for context in data.get("day_periods", {}).values():
        for width in context.values():
            for id, name in width.items() if isinstance(width, dict) else ():
                if id in periods:
                    key = "".join(_words(name))
                    found[key] = found.get(key, frozenset()) | periods[id]
    return found


@lru_cache(maxsize=2)
def _locale_data(locale: str) -> Any:
    from babel import localedata

    # Babel's own loader keeps each locale for good, which comes to 170 MB for them all.
    return pickle.loads(Path(localedata.resolve_locale_filename(locale)).read_bytes())


def _period(rule: dict[str, int]) -> Period:
    if "at" in rule:
        return frozenset({rule["at"] // 3600})
    start, end = rule["from"] // 3600, rule["before"] // 3600
    return frozenset((start + hour) % 24 for hour in range((end - start) % 24))
