"""An arrival that stands in for a time."""

from intents.words.clause import Clause
from intents.words.roles import DESTINATION, GRAMMAR, ME, PAUSE

TRIGGERS = frozenset({"trigger.opens", "trigger.closes", "trigger.home"})


def arrival(clause: Clause) -> tuple[range, str | None]:
    """The words of "when I get home" or "ghar pahunch kar", and the place."""
    words = clause.words
    for start, end in clause.cues.get("trigger.opens", ()):
        for at in range(end, min(end + 4, len(words))):
            if words[at].roles & DESTINATION:
                return range(start, at + 1), words[at].stem
            if not words[at].roles & GRAMMAR or words[at].roles & (PAUSE | ME):
                break
    for start, end in clause.cues.get("trigger.closes", ()):
        if start and words[start - 1].roles & DESTINATION:
            opened = start > 1 and clause.past("trigger.when", start - 2) == start - 1
            return range(start - 1 - opened, end), words[start - 1].stem
    for start, end in clause.cues.get("trigger.home", ()):
        return range(start, end), "home"
    return range(0), None
