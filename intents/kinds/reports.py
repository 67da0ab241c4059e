"""Reports of faults: of which category they are, and where."""

import re

from core.readings import Kind, Reading, Task
from intents.kinds.grumbles import complains, may_be_a_grumble, unlisted_things
from intents.kinds.wrongs import (
    FAULTS,
    THINGS,
    asks_to_mend,
    is_only_told,
    named,
    says_it_is_mended,
    says_what_is_wrong,
)
from intents.words.clause import Clause
from intents.words.lexicon import LEXICON
from intents.words.roles import DETERMINER, GRAMMAR, KNOWN, NEGATION

Topics = dict[str, float]
"""How strongly some words point to each category."""

_WEIGHTS = {"fault": 4.0, "thing": 2.0, "hint": 0.7}
_TOPICS = {
    cue: (category, _WEIGHTS[strength], f"aside.{category}")
    for cue in LEXICON.cue_names
    for strength, _, category in [cue.partition(".")]
    if strength in _WEIGHTS
}
_TOPIC_CUES = frozenset(_TOPICS)
_COMMONPLACE = frozenset({"thing.water", "thing.road", "thing.building", "thing.pests"})
"""Complaints of every category say that something is wrong with these."""
IN_PASSING, AT_FAULT = 1 / 3, 2.5
_SIGNS = FAULTS | {"report.wrong", "report.mended", "report.harm", "report.fails", "report.mend_it"}
_TWO_DIGITS = re.compile(r"\d\d")
_FLAT = re.compile(r"[a-z]-?\d{2,4}")


def topics(clause: Clause) -> Topics:
    scores: Topics = {}
    if _TOPIC_CUES.isdisjoint(clause.cues):
        return scores
    things = []
    for cue, spans in clause.cues.items():
        if cue not in _TOPICS:
            continue
        category, weight, aside = _TOPICS[cue]
        if "report.idiom" in clause.cues and not (spans := [*clause.spans(cue, "report.idiom")]):
            continue
        # Saying it again adds a little, and what is named first is more often the point.
        weight += 0.3 / (1 + spans[0][0]) + (0.5 * len(spans[1:4]) if len(spans) > 1 else 0)
        if aside in clause.cues and not clause.spans(cue, unless=aside):
            weight *= IN_PASSING
        elif cue in THINGS:
            things.append((cue, weight))
        scores[category] = scores.get(category, 0) + weight
    if len(scores) > 1:
        for cue, weight in things:
            prominence = 0.0
            for start, end in clause.cues[cue][:3]:
                prominence = max(prominence, _prominence(clause, cue, start, end))
            scores[_TOPICS[cue][0]] += weight * (prominence - 1)
    if "report.in_public" in clause.cues:
        if "plumbing" in scores and "hint.plumbing" not in clause.cues:
            scores["water"] = scores.get("water", 0) + scores.pop("plumbing")
        if "building" in scores:
            scores["building"] *= IN_PASSING
    return scores


def _prominence(clause: Clause, thing: str, start: int, end: int) -> float:
    if _is_the_setting(clause, start, end):
        return IN_PASSING
    for other in clause.cues if start else ():
        if other in THINGS and other != thing and clause.has(other, start - 1):
            # A "gate motor" is the gate's, and a "lift door" the lift's.
            return 1 if clause.has(_TOPICS[other][2], start - 1) else IN_PASSING
    if thing in _COMMONPLACE or "report.wrong" not in clause.cues:
        return 1
    is_wrong = clause.has("report.wrong", start - 1)
    is_wrong = is_wrong or clause.within("report.wrong", range(end, end + 2))
    return AT_FAULT if is_wrong and not clause.has(f"fault.{_TOPICS[thing][0]}", start) else 1


def _is_the_setting(clause: Clause, start: int, end: int) -> bool:
    """ "On the main road" says where the fault is, and little of what it is."""
    if clause.is_verb_last and clause.has("place.after", end):
        return True
    if not clause.before("place.before", start):
        return False
    for at in range(start - 1, max(start - 5, -1), -1):
        if clause.has("place.before", at):
            return True
        roles = clause.words[at].roles
        if roles & GRAMMAR and not (roles & DETERMINER or clause.has("place.label", at)):
            break
    return False


def category_of(scores: Topics) -> str | None:
    if len(scores) < 2:
        return next(iter(scores), None)
    return max(scores, key=scores.__getitem__)


def report(clause: Clause, scores: Topics) -> Reading | None:
    """A fault, or word that one has been put right."""
    cues = clause.cues
    if not scores or _SIGNS.isdisjoint(cues) or is_only_told(clause):
        return None
    things = named(clause)
    is_question = "report.complains" not in cues and clause.is_question
    is_mended = "report.mended" in cues and says_it_is_mended(clause)
    if is_mended and not clause.spans("report.still", unless="report.mended"):
        if is_question or clause.roles & NEGATION:
            return None
        return _reading(Kind.DONE, 0.9, clause, scores, things)
    is_wrong = says_what_is_wrong(clause, things) and not (is_question and _opens_by_asking(clause))
    if is_wrong or asks_to_mend(clause, things):
        return _reading(Kind.REPORT, 0.9, clause, scores, things)
    return None


def grumble(message: Clause, scores: Topics, is_likely: bool = False) -> Reading | None:
    """`is_likely` is the word of another model."""
    things = may_be_a_grumble(message)
    if things and (is_likely or complains(message, things)):
        return _reading(Kind.REPORT, 0.6, message, scores, things)
    return None


def unlisted_fault(message: Clause, scores: Topics) -> Reading | None:
    """ "The curtain rod is bent": no list has the thing, so it is taken for a fitting."""
    things = None if is_only_told(message) else unlisted_things(message)
    return (
        _reading(Kind.REPORT, 0.6, message, scores or {"building": 1}, things) if things else None
    )


def _reading(
    kind: Kind, confidence: float, clause: Clause, scores: Topics, things: set[int]
) -> Reading:
    start = clause.start
    while start and clause.words[start - 1].roles & NEGATION:
        start -= 1
    return Reading(
        kind=kind,
        confidence=confidence,
        title=clause.said(range(start, clause.end)),
        task=Task("", tuple([clause.words[at].stem for at in sorted(things)])),
        when=clause.time(past=True)[0],
        category=category_of(scores),
        place=place_of(clause),
        hazard=kind is Kind.REPORT and bool(clause.spans("report.hazard", "report.idiom")),
    )


def _opens_by_asking(clause: Clause) -> bool:
    return clause.has("talk.asks_first", clause.start) or "talk.asks" in clause.cues


def place_of(clause: Clause) -> str | None:
    """A block or a flat if one is named, or else a spot such as "my kitchen"."""
    words = clause.words
    for start, end in clause.cues.get("place.block", ())[:5]:
        if _is_label(clause, end):
            return clause.said(range(start, end + 1))
        if start and _is_label(clause, start - 1):
            return clause.said(range(start - 1, end))
    if _TWO_DIGITS.search(clause.text):
        for at, word in enumerate(words):
            if not word.roles and _FLAT.fullmatch(word.form):
                return clause.typed(at)
    for start, end in clause.cues.get("place.spot", ())[:1]:
        if start and clause.past("place.which", start - 1) == start:
            start -= 1
        while (
            start > 1 and clause.typed(start - 1).istitle() and not words[start - 1].roles & KNOWN
        ):
            start -= 1
        return clause.said(range(start, end + _is_label(clause, end)))
    for _, end in clause.cues.get("place.before", ())[:5]:
        start = end = clause.skip(DETERMINER, end)
        while clause.typed(end).istitle() and end not in clause.time(past=True)[1]:
            end += 1
        if end > start and not words[start].roles & KNOWN:
            return clause.said(range(start, end))
    return None


def _is_label(clause: Clause, at: int) -> bool:
    """The "A", "2", "3rd" or "B2" of a block or floor."""
    if at >= len(clause.words) - 1:
        return False
    word = clause.words[at]
    if word.form == "a":
        after = clause.words[at + 1]
        is_article = not after.roles & GRAMMAR and clause.past("place.block", at + 1) == at + 1
        return clause.typed(at) == "A" or not is_article or at + 1 in named(clause)
    if clause.has("place.label", at):
        return True
    if word.form.isalpha():
        return len(word.form) == 1 and word.form != "i"
    return any(map(str.isdigit, word.form)) and at not in clause.time(past=True)[1]
