"""What a figure could be: "5", "5:30", "3/4"."""

import re

from intents.times.values import Clock
from intents.times.vocabulary import Tags, number_tags

_DIGITAL = re.compile(r"(\d\d?)([:.h])(\d\d)(?::(\d\d))?")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.])(\d\d?)(?:\2(\d{1,4}))?")
_MONTH_YEAR = re.compile(r"(0?[1-9]|1[0-2])/(20\d\d)")
_RUN_TOGETHER = re.compile(r"(20[123]\d)(0[1-9]|1[0-2])([0-3]\d)")
_DECIMAL = re.compile(r"\d{1,3}\.\d{1,2}")


def figure_tags(word: str) -> Tags:
    if found := _RUN_TOGETHER.fullmatch(word):
        return {"full_date": tuple(map(int, found.groups()))}
    if len(word) > (4 if word.isdecimal() else 10):
        return {"word": True}
    if word.isdecimal():
        return number_tags(int(word), word)
    if len(word) == 1:
        return {}
    tags: Tags = {}
    if found := _DIGITAL.fullmatch(word):
        hour, minute, second = int(found[1]), int(found[3]), int(found[4] or 0)
        if (hour < 24 or (hour, minute) == (24, 0)) and minute < 60 and second < 60:
            settled = not 1 <= hour <= 12 or int(word[0]) == 0 or found[2] == "h"
            seconds = (hour if settled else hour % 12) * 3600 + minute * 60 + second
            tags["dotted" if found[2] == "." else "clock"] = Clock(seconds, settled)
        if found[2] == "h":
            tags["hours_minutes"] = hour * 60 + minute
    if found := _MONTH_YEAR.fullmatch(word):
        tags["month_year"] = int(found[1]), int(found[2])
    if _DECIMAL.fullmatch(word):
        tags["number"] = float(word)
    if found := _NUMERIC_DATE.fullmatch(word):
        numbers = tuple(int(each) for each in found.group(1, 3, 4) if each)
        tags["full_date" if found[4] else "slashed" if found[2] == "/" else "dot_date"] = numbers
    return tags or {"word": True, "unclear": True}
