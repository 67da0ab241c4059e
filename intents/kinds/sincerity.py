"""Whether a speaker stands behind an "I will", and what it is that they will do."""

from intents.words.clause import Clause
from intents.words.roles import ADVERB, BASE, PAUSE, STOP

LONGEST_STUMBLE = 8


def is_conditional(clause: Clause) -> bool:
    return "talk.condition" in clause.cues and bool(
        clause.spans("talk.condition", unless="talk.courtesy")
    )


def is_meant(clause: Clause, at: int, hedge: str = "talk.hedge") -> bool:
    """Neither hedged nor reported."""
    cues = clause.cues
    if hedge in cues and cues[hedge][0][0] < max(at + 4, clause.next_pause(at)):
        return False
    is_quoted = clause.gap_before(at).endswith(('"', "“", "‘", "'"))
    if "talk.hearsay" in cues:
        for said, _ in clause.spans("talk.hearsay", unless="talk.own_words")[:1]:
            is_quoted |= said < at and not clause.within("talk.therefore", range(said, at))
    return not (is_quoted or ("talk.doubt" in cues and clause.before("talk.doubt", at)))


def is_ahead(clause: Clause) -> bool:
    when = clause.time()[0]
    return when is not None and when.due > clause.circumstances.now


def verb_after(clause: Clause, opening_end: int) -> int:
    """Past the "just go ahead and" of writing, and the "to, um, to" of speech."""
    words, at = clause.words, opening_end
    if (
        words[at].roles & BASE
        and "promise.padding" not in clause.cues
        and "talk.stumble" not in clause.cues
    ):
        return at
    while at < min(clause.end, opening_end + LONGEST_STUMBLE):
        word = words[at]
        is_repeated = word.form == words[opening_end - 1].form
        is_breath = word.roles & (PAUSE | STOP) == PAUSE and (
            clause.has("talk.stumble", at + 1) or clause.has("talk.stumble", at - 1)
        )
        after = max(clause.past("promise.padding", at), clause.past("talk.stumble", at))
        if after == at and not (word.roles & ADVERB or is_repeated or is_breath):
            break
        at = max(after, at + 1)
    return at
