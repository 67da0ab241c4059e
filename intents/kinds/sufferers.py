"""Who is in trouble, in a call for help."""

from intents.kinds.names import name_at
from intents.kinds.signs import SIGNS
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    CLOSING_VERB,
    DETERMINER,
    FILLER,
    GRAMMAR,
    HONORIFIC,
    JOINING,
    KNOWN,
    ME,
    PAUSE,
    SOMEONE,
    WORKER,
)

_TROUBLES = ("alarm.always", "alarm.danger", "alarm.befalls", "alarm.silent")
_SIGNS = SIGNS | {"alarm.distress"}
_NO_SUBJECT = GRAMMAR | ADVERB | FILLER | CLOSING_VERB
NEARBY, MOST_TRIED = 8, 6


def sufferer(clause: Clause) -> str | None:
    """As named. None is the speaker, or nobody whom the words name."""
    troubles = [start for cue in _TROUBLES for start, _ in clause.spans(cue, "alarm.harmless")]
    signs = [spans[0][0] for cue, spans in clause.cues.items() if cue in _SIGNS]
    for starts in (troubles[:MOST_TRIED], signs[:2]):
        subjects = (subject(clause, start) for start in starts if start)
        if people := [who for is_person, who in subjects if is_person]:
            return next(filter(None, people), None)
    return None


def subject(clause: Clause, verb: int) -> tuple[bool, str | None]:
    """Whether it happened to a person, and to whom if not to the speaker."""
    words, things = clause.words, 0
    roster = clause.circumstances.knows_name
    for at in range(verb - 1, max(-1, verb - NEARBY - 1), -1):
        roles = words[at].roles
        if roles & (HONORIFIC | SOMEONE | WORKER):
            if things and not clause.is_verb_last:
                return False, None
            named = at > 0 and not roles & GRAMMAR and name_at(clause, at - 1)
            return True, named[0] if named else clause.typed(at)
        if roles & ME:
            return not things or clause.is_verb_last, None
        if roles & PAUSE:
            break
        if roles & JOINING and not things:
            # "I was walking and fell": what came between is not what fell.
            return True, _first_person_named(clause, at)
        if (found := name_at(clause, at)) and not things:
            # Without a roster, a capital is all that tells "Meera fell" from "Leaves fell".
            before = words[at - 1].roles
            is_alone = before & (PAUSE | GRAMMAR | FILLER) and not words[at].form.endswith("s")
            if roster or before & HONORIFIC or is_alone:
                return True, found[0]
        is_setting = any(clause.has(cue, at) for cue in ("place.spot", "alarm.setting"))
        if roles & _NO_SUBJECT or is_setting or at in clause.time(past=True)[1]:
            continue
        if any(clause.has(cue, at) for cue in ("alarm.vital", "alarm.body", "alarm.distress")):
            continue
        if not (_is_located(clause, at) or (not roles & KNOWN and clause.is_verb_last)):
            things += 1
    return not things, None


def _first_person_named(clause: Clause, before: int) -> str | None:
    for at in range(max(0, before - NEARBY), before):
        if found := name_at(clause, at):
            return found[0]
        if clause.words[at].roles & SOMEONE:
            return clause.typed(at)
    return None


def _is_located(clause: Clause, at: int) -> bool:
    """Part of "in B-102" or "on the third floor", which says where and not what."""
    for earlier in range(at - 1, max(-1, at - 4), -1):
        if clause.has("place.before", earlier):
            return True
        if clause.words[earlier].roles & GRAMMAR and not clause.words[earlier].roles & DETERMINER:
            break
    return False
