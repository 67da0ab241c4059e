"""Needs, which ask who could help or where a thing is to be had."""

from collections.abc import Sequence

from core.readings import Kind, Reading
from intents.kinds.tasks import reading_of
from intents.words.clause import Clause, Span
from intents.words.roles import CLOSING_VERB, GRAMMAR, NEGATION, WORKER

CONFIDENCE = 0.9
_HINTS = frozenset({"need.fitting", "need.trade", "need.anyone", "need.purpose"})
_CUES = frozenset(
    {
        "need.opens",
        "need.closes",
        "need.wants",
        "need.any",
        "need.lacks",
        "need.which",
        "need.some_good",
    }
)


def need(clause: Clause) -> Reading | None:
    if _CUES.isdisjoint(clause.cues):
        return None
    spans = _asking(clause)
    if not spans or not clause.covered("need.idiom").isdisjoint(range(*spans[0])):
        return None
    start, end = spans[0]
    if start and clause.words[start - 1].roles & NEGATION:
        return None
    if clause.is_verb_last or end >= clause.end or "need.closes" in clause.cues:
        asking = clause.covered(
            "need.closes", "need.wants", "need.lacks", "need.which", "need.frame"
        )
        chosen = [at for at in range(clause.start, clause.end) if at not in asking]
    else:
        chosen = list(range(end, clause.end))
    reading = reading_of(Kind.NEED, CONFIDENCE, clause, chosen)
    return reading if reading.task.objects or reading.task.action else None


def _asking(clause: Clause) -> Sequence[Span]:
    cues = clause.cues
    if spans := cues.get("need.opens") or cues.get("need.closes"):
        return spans
    is_sought = "need.sought" in cues or clause.roles & WORKER
    if is_sought and clause.has("need.any", clause.start) and "need.wants" not in cues:
        return cues["need.any"]
    # "Koi accha AC wala pata hai?": no one of these makes a need, but any two do.
    hints = len(_HINTS.intersection(cues))
    if "need.wants" in cues and (is_sought or (hints > 1 and "need.fitting" in cues)):
        return cues["need.wants"]
    if "need.which" in cues and "need.fitting" in cues and (is_sought or hints > 1):
        return cues["need.which"]
    if "need.some_good" in cues and (is_sought or "need.trade" in cues):
        return cues["need.some_good"]
    if "need.lacks" in cues:
        # "Seedhi chahiye" wants a thing; "karna chahiye" only gives advice.
        before = cues["need.lacks"][0][0] - 1
        is_advice = clause.words[before].roles & (CLOSING_VERB | GRAMMAR)
        return () if is_advice and not clause.has("need.trade", before) else cues["need.lacks"]
    return ()
