"""What a notice's words say about getting through. Road feeds are written in English."""

import re
from datetime import time

from core.deliveries.notices import Passage

LONGEST_TEXT = 2000

_COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_LETTERS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_BEARINGS = {
    name: 45 * turn
    for turn, (word, letters) in enumerate(zip(_COMPASS, _LETTERS, strict=True))
    for name in (word, f"{word}bound", letters, f"{letters}b")
}


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_CLAUSE_END = re.compile(r"[;!\n]|(?<=[a-z]{4})\.\s|\.\s(?=The |All |Road )|,? \b(?:but|while)\b")
_SHUT = _any(
    "close[sd]?(?! to (?:the|a) )|closing|closures?|block(?:ed|ing|s all)|shut|impassable"
    "|washed out|no through traffic|बंद|ब्लॉक|bandh?(?= h)"
)
_WORRYING = _any("flood(?:ed|ing)|landslide|mudslide|washout|sinkhole|collapsed?|detour(?:ed)?")
_OVER = _any(
    r"(?<!be )(?<!it is )(?:re-?opened|lifted|cancell?ed)|(?:now|back) open|open again"
    r"|(?:has|have)(?: been)? cleared|^cleared|no longer (?:closed|blocked)"
)
_DENIED = re.compile(r"(?:\b(?:no|not|without)|n't)(?: \w+){0,2} $", re.IGNORECASE)
_WHOLE = _any(r"all (?:\w+ ){0,2}lanes|both lanes|full|fully|completely|^(?:the )?\w+bound lanes")
_PART = _any(
    r"(?:left|right|cent(?:er|re)|middle|one|single|a|the|hov|turn|bike|bus|curb|climbing|travel"
    r"|purpose|distributor|inside|outside|"
    r"\w+bound|\d)[- ]lane|^lane|lanes|lane(?= closures?)|shoulders?|sidewalks?"
    r"|footpath|crosswalk|trail|parking|rest area|park and ride|weigh station|partial(?:ly)?"
    r"|to (?:pedestrians|cyclists|bicycles|trucks)"
)
_OBJECT = re.compile(
    r"(?: (?!(?:for|due|because|between|from|at|near|and|until|in|on)\b)[\w-]+){0,5}", re.IGNORECASE
)
_RAMP = _any("ramps?|exits?|intermittent(?:ly)?")
_BOUND = _any(r"(?:north|south|east|west)bound|(?-i:[NSEW]B)")
_BOTH_WAYS = _any("(?:both|each|all|either) (?:directions?|ways)")
_CLOCK = r"(\d{1,2})(?::([0-5]\d))? ?([ap])\.?m\b\.?"
_HOURS = re.compile(rf"\b{_CLOCK} ?(?:to|until|and|-|–) ?{_CLOCK}", re.IGNORECASE)
_EVERY_DAY = _any("nightly|daily|(?:each|every) (?:night|day)|weeknights|weekdays")
_ONLY_A_PLACE = _any("on|in|at|near")
_ROAD = _any(
    "street|st|road|rd|avenue|ave|lane|boulevard|blvd|drive|highway|bridge|flyover|tunnel|way"
    "|broadway|parkway|marg|gali|sadak|rasta|सड़क|रोड|मार्ग|गली|रास्ता|पुल"
)


def passage_in(text: str, filed_as_closure: bool = False) -> Passage:
    """A closed lane, shoulder or rest area leaves the road open."""
    found = set()
    for clause in _CLAUSE_END.split(text[:LONGEST_TEXT]):
        clause = clause.strip()
        if _OVER.search(clause):
            found.add(Passage.OPEN)
            continue
        for word in _SHUT.finditer(clause):
            before, after = clause[: word.start()], _OBJECT.match(clause, word.end())
            about = clause[: after.end() if after else word.end()]
            if _DENIED.search(before[-40:]) or (_PART.search(about) and not _WHOLE.search(about)):
                found.add(Passage.OPEN)
            else:
                found.add(Passage.UNKNOWN if _RAMP.search(about) else Passage.CLOSED)
    if not found and (filed_as_closure or _WORRYING.search(text)) and not _PART.search(text):
        return Passage.UNKNOWN
    return next((each for each in (Passage.CLOSED, Passage.UNKNOWN) if each in found), Passage.OPEN)


def is_road_news(text: str) -> bool:
    """The road itself is shut, and not "the drain on Elm Street"."""
    before = (part[: road.start()] for part in text.split(",") if (road := _ROAD.search(part)))
    is_about_a_road = any(not _ONLY_A_PLACE.search(each) for each in before)
    return is_about_a_road and "?" not in text and passage_in(text) is Passage.CLOSED


def bearing_of(direction: str) -> int | None:
    return _BEARINGS.get(re.sub(r"[\s_-]", "", direction.casefold()))


def bearing_in(text: str) -> int | None:
    named = {bearing_of(word) for word in _BOUND.findall(text)}
    return named.pop() if len(named) == 1 and not _BOTH_WAYS.search(text) else None


def daily_hours_in(text: str) -> tuple[time, time] | None:
    """The hours of "nightly from 10 p.m. to 5 a.m.", if the text gives just one such range."""
    ranges = {(_clock(*each[:3]), _clock(*each[3:])) for each in _HOURS.findall(text)}
    return ranges.pop() if len(ranges) == 1 and _EVERY_DAY.search(text) else None


def _clock(hour: str, minute: str, half: str) -> time:
    return time(int(hour) % 12 + 12 * (half in "pP"), int(minute or 0))
