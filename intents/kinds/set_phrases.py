"""Set phrases of trouble, which steady the alarm model where the words are plain."""

from intents.kinds.signs import is_of_somebody
from intents.kinds.sufferers import subject
from intents.words.clause import Clause
from intents.words.roles import NEGATION

STATED, DENIED, BEFELL_A_THING = 1.0, -4.0, -2.0
"""In log odds."""
MOST_TRIED = 6
_ONLY_TOLD = ("alarm.over", "alarm.hearsay", "talk.long_ago", "talk.joke", "talk.laughs")


def is_outright(clause: Clause) -> bool:
    """ "Call an ambulance", but not "don't call an ambulance" or "if you need an ambulance"."""
    spans = clause.spans("alarm.always", unless="alarm.harmless")
    return "alarm.slogan" not in clause.cues and not all(_is_denied(clause, *at) for at in spans)


def weight(clause: Clause) -> float:
    dangers = clause.spans("alarm.danger", unless="alarm.harmless")
    falls = [
        span
        for cue in ("alarm.befalls", "alarm.silent")
        for span in clause.spans(cue, unless="alarm.harmless")[:MOST_TRIED]
    ]
    mishaps = [span for span in falls if subject(clause, span[0])[0]]
    if not (dangers or mishaps):
        return BEFELL_A_THING if falls and not is_of_somebody(clause) else 0
    if all(_is_denied(clause, *span) for span in (*dangers, *mishaps)):
        return DENIED if len(clause.words) < 10 else 0  # a longer one may tell of more
    return STATED if clause.cues.keys().isdisjoint(_ONLY_TOLD) else 0


def _is_denied(clause: Clause, start: int, end: int) -> bool:
    """ "No chest pain", "I almost fell", "if she has fallen", "dard nahi hai"."""
    is_negated = start > 0 and clause.words[start - 1].roles & NEGATION and not clause.is_verb_last
    return (
        bool(is_negated)
        or clause.has("alarm.nearly", start - 1)
        or clause.within("alarm.supposing", range(start - 3, start))
        or clause.has("alarm.denied", end)
    )
