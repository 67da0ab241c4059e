"""The things that some words name, and whether they say that one is out of order."""

from intents.words.clause import Clause
from intents.words.lexicon import LEXICON

THINGS = frozenset(cue for cue in LEXICON.cue_names if cue.startswith("thing."))
FAULTS = frozenset(cue for cue in LEXICON.cue_names if cue.startswith("fault."))
NOT_A_COMPLAINT = frozenset({"talk.long_ago", "talk.joke", "report.notice", "report.elsewhere"})
_DOUBTS = frozenset({"report.denied", "report.idiom", "alarm.supposing"})
_GRATEFUL = frozenset({"report.mended", "talk.thanks"})
NEAR = 8
"""How many words may stand between a thing and what is wrong with it."""


def named(clause: Clause, cues: frozenset[str] = THINGS) -> set[int]:
    words = clause.covered(*cues.intersection(clause.cues))
    return words - clause.covered("report.idiom") if "report.idiom" in clause.cues else words


def is_only_told(clause: Clause) -> bool:
    """A notice, a joke, or a fault of another time or place."""
    if "report.still" in clause.cues:
        return False
    if "report.outage" in clause.cues and _is_planned(clause):
        return True
    if NOT_A_COMPLAINT.isdisjoint(clause.cues):
        return False
    if clause.cues.keys() >= _GRATEFUL and "talk.future" not in clause.cues:
        return False  # "It works now, thanks for sending him"
    return any(clause.spans(cue, unless="report.foresees") for cue in NOT_A_COMPLAINT)


def says_it_is_mended(clause: Clause) -> bool:
    """ "Seelan aa gayi" says what is wrong, but "leakage band ho gaya" takes that in."""
    wrongs = [set(range(*span)) for span in clause.spans("report.wrong")]
    return any(
        all(wrong.isdisjoint(mended) or wrong < mended for wrong in wrongs)
        for mended in (set(range(*span)) for span in clause.spans("report.mended")[:3])
    )


def _is_planned(clause: Clause) -> bool:
    """ "The power is off Friday evening"."""
    if "talk.past" in clause.cues or clause.is_verb_last:
        return False
    when, timed = clause.time()
    is_later = when and when.names_day and when.start.date() > clause.circumstances.now.date()
    return bool(is_later) and clause.cues["report.outage"][0][1] in timed


def says_what_is_wrong(clause: Clause, things: set[int]) -> bool:
    has_fault = not FAULTS.isdisjoint(clause.cues)
    if has_fault and _DOUBTS.isdisjoint(clause.cues):
        return True
    faults = named(clause, FAULTS) if has_fault else set()
    denied = clause.covered("report.denied")
    supposed = clause.cues.get("alarm.supposing", [(len(clause.words), 0)])[0][0]
    for at in faults - denied:
        if at - 1 not in faults and at - 1 not in denied and not 0 < at - supposed < 6:
            return True
    for start, end in clause.spans("report.wrong", unless="report.denied"):
        is_near = not things.isdisjoint(range(start - NEAR, end + NEAR))
        is_meant = start - 1 not in denied and not clause.has("report.idiom", start)
        if is_near and is_meant and not 0 < start - supposed < 6:
            return True
    if any(start - 1 in things for start, _ in clause.spans("report.fails", "report.holds_up")):
        return True
    return "report.harm" in clause.cues and not denied


def asks_to_mend(clause: Clause, things: set[int]) -> bool:
    """ "Please repair the lift", but not "how to repair a lift" or "fix a time at the gate"."""
    for start, end in clause.cues.get("report.mend_it", ()):
        if clause.is_verb_last:
            return bool(things)
        is_asked = start == clause.start or clause.has("request.opens", start - 1)
        if is_asked and not things.isdisjoint(range(start, end + 2)):
            return True
    return False
