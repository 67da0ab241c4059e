"""A model only points at words: the title is cut from the message, and the grammar reads times."""

import re

from core.readings import SURE, Circumstances, Kind, Reading, Task
from intents.kinds.tasks import task_of
from intents.model.proposal import Proposal
from intents.times.find import Found, find_time
from intents.words.clause import Clause

UNSURE = SURE - 0.1
LONGEST_TITLE = 120
_MARKS = " \t\r\n.,;:!?।\"'“”-–—"


def grounded(proposal: Proposal, text: str, circumstances: Circumstances) -> Reading | None:
    """None if it proposes nothing, or anything that the message does not hold."""
    if proposal.kind == "none":
        return None
    pointed_at = _locate(proposal.time_words, text)
    if pointed_at is None and proposal.time_words.strip():
        return None
    found, agreed = _time(text, pointed_at, circumstances)
    timeless = text
    for start, end in found.spans if found else ():
        timeless = timeless[:start] + " " * (end - start) + timeless[end:]
    place = _locate(proposal.task, text) or _locate(proposal.task, timeless)
    title = " ".join(timeless[place].split()).strip(_MARKS) if place else ""
    if not 0 < len(title) <= LONGEST_TITLE:
        return None
    clause = Clause(title, circumstances)
    task = task_of(clause, list(range(clause.start, clause.end)))
    # With no task of its own, a promise would be taken to mean some other, open one.
    if task == Task():
        return None
    # Small models claim the same confidence for anything, so the rules must see a verb and a time.
    borne_out = agreed and bool(task.action)
    return Reading(
        kind=Kind(proposal.kind),
        confidence=proposal.confidence if borne_out else min(proposal.confidence, UNSURE),
        title=title,
        task=task,
        when=found.when if found else None,
    )


def _time(
    text: str, pointed_at: slice | None, circumstances: Circumstances
) -> tuple[Found | None, bool]:
    """The time, and whether the model's words and the whole message both give it."""
    in_message = find_time(text, circumstances)
    if pointed_at is None:
        return in_message, False
    in_words = find_time(" " * pointed_at.start + text[pointed_at], circumstances)
    if in_message is None or in_words is None:
        return in_message or in_words, False
    if any(start < pointed_at.stop and pointed_at.start < end for start, end in in_message.spans):
        return in_message, in_message.when.due == in_words.when.due
    return in_words, False


def _locate(words: str, text: str) -> slice | None:
    """Where whole words stand in the text, whatever their case, spacing and apostrophes."""
    parts = words.replace("’", "'").strip(_MARKS).split()
    pattern = r"\s+".join(map(re.escape, parts))
    found = parts and re.search(rf"(?<!\w){pattern}(?!\w)", text.replace("’", "'"), re.IGNORECASE)
    return slice(*found.span()) if found else None
