"""News of a task, in words that mean nothing unless the speaker has promised to do it."""

from core.promises.progress import News, Progress
from core.readings import Circumstances
from intents.kinds.tasks import task_of, title_words
from intents.words.clause import Clause, without_emphasis
from intents.words.roles import BASE, NEGATION, PAST

_SETBACKS = ("progress.cannot", "progress.not_yet")
_DOUBTS = ("talk.hedge", "talk.joke", "talk.condition", "talk.long_ago", "talk.hearsay")


def read_progress(text: str, circumstances: Circumstances) -> News | None:
    clause = Clause(without_emphasis(text), circumstances)
    progress = _progress(clause)
    if progress is None or clause.is_question:
        return None
    telling = clause.covered(*_SETBACKS, "progress.can", "progress.on_it", "progress.i_have")
    telling |= clause.time()[1]
    rest = [at for at in range(clause.start, clause.end) if at not in telling]
    rest = [at for at in rest if not clause.words[at].roles & NEGATION]
    rest = title_words(clause, rest)
    verb = rest[0] if rest and progress is Progress.DID else None
    return News(progress, task_of(clause, rest, verb))


def _progress(clause: Clause) -> Progress | None:
    cues, negated = clause.cues.keys(), clause.roles & NEGATION
    if not cues.isdisjoint(_SETBACKS) or (negated and "progress.can" in cues):
        return Progress.HELD_UP
    if negated or not cues.isdisjoint(_DOUBTS):
        return None
    if "progress.on_it" in cues:
        return Progress.ON_IT
    verb = clause.words[clause.past("progress.i_have", clause.start)]
    return Progress.DID if verb.roles & (PAST | BASE) == PAST else None
