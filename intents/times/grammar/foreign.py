"""Full dates with a month name that no language file lists: "15 mars 2027"."""

from datetime import datetime
from functools import lru_cache

from intents.times.almanac import one_day
from intents.times.rules import Rules
from intents.times.values import Days, Viewpoint

# Left to guess among all its languages, dateparser takes seconds.
_LANGUAGES = [
    "es",
    "fr",
    "de",
    "pt",
    "it",
    "nl",
    "id",
    "ru",
    "bn",
    "gu",
    "kn",
    "ml",
    "mr",
    "ta",
    "te",
]
rule = Rules()


@rule("days date", "monthday dot? month=word year", "monthday word month=word word year")
def written_date(view: Viewpoint, monthday: int, month: object, year: int) -> Days | None:
    if not isinstance(month, str) or not 0 <= year - view.today.year <= 1:
        return None
    parsed = _parse(f"{monthday} {month} {year}")
    fits = parsed is not None and (parsed.day, parsed.year) == (monthday, year)
    return one_day(parsed.date()) if parsed and fits else None


@lru_cache(maxsize=256)
def _parse(written: str) -> datetime | None:
    from dateparser import parse

    return parse(
        written,
        languages=_LANGUAGES,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
