"""Calls for help. Missing one is the worst fault, so doubt goes to raising it."""

from core.readings import Kind, Reading
from intents.kinds.names import name_at
from intents.kinds.reports import place_of
from intents.words.clause import Clause, Span
from intents.words.roles import (
    ADVERB,
    DETERMINER,
    FILLER,
    GRAMMAR,
    HONORIFIC,
    JOINING,
    KNOWN,
    ME,
    NEGATION,
    PAUSE,
    SOMEONE,
    WORKER,
)

CUES = frozenset({"alarm.always", "alarm.cry", "alarm.befalls", "alarm.silent", "alarm.danger"})
_OVER_OR_UNREAL = ("talk.long_ago", "talk.joke", "alarm.over", "alarm.topic")
FURTHEST_SUBJECT = 8


def alarm(clause: Clause) -> Reading | None:
    cues = clause.cues
    if CUES.isdisjoint(cues):
        return None
    troubles = [] if not cues.keys().isdisjoint(_OVER_OR_UNREAL) else _troubles(clause)
    calls = [s for s in clause.spans("alarm.always", "alarm.harmless") if _is_real(clause, s)]
    if not troubles and not calls and not _is_a_cry(clause):
        return None
    person = next((who for who in troubles if who), None)
    return Reading(
        kind=Kind.ALARM,
        confidence=0.95,
        title=clause.said(range(len(clause.words) - 1)),
        when=clause.time(past=True)[0],
        person=person,
        place=place_of(clause),
    )


def _troubles(clause: Clause) -> list[str | None]:
    """Who is in each trouble that the words tell of; None is the speaker, or nobody named."""
    found = []
    laughs = "talk.laughs" in clause.cues
    for cue in ("alarm.danger", "alarm.befalls", "alarm.silent"):
        for span in clause.spans(cue, unless="alarm.harmless")[:5]:
            is_person, who = _subject(clause, span[0])
            if cue == "alarm.silent":
                is_person = who is not None
            if (cue == "alarm.danger" or (is_person and not laughs)) and _is_real(clause, span):
                found.append(who)
    return found


def _is_real(clause: Clause, span: Span) -> bool:
    """Not "no chest pain", nor "if she falls"."""
    start, end = span
    for at in range(start - 1, max(-1, start - 4), -1):
        roles = clause.words[at].roles
        if roles & (PAUSE | JOINING) or at in clause.covered("alarm.befalls", "alarm.danger"):
            break
        if roles & NEGATION or clause.past("alarm.nearly", at) > at:
            return False
        if not roles & (GRAMMAR | ADVERB) or roles & ME:
            break
    if clause.past("alarm.denied", min(end, len(clause.words) - 1)) > end:
        return False
    return not any(0 < start - at < 5 for at, _ in clause.cues.get("alarm.supposing", ())[:5])


def _subject(clause: Clause, verb: int) -> tuple[bool, str | None]:
    """Whether it happened to a person, and to whom if not to the speaker."""
    words, things = clause.words, 0
    for at in range(verb - 1, max(-1, verb - FURTHEST_SUBJECT), -1):
        roles = words[at].roles
        if roles & (HONORIFIC | SOMEONE | WORKER):
            named = at > 0 and not roles & GRAMMAR and name_at(clause, at - 1)
            return True, named[0] if named else clause.typed(at)
        if roles & ME or clause.past("alarm.body", at) > at:
            if roles & ME:
                return not things or clause.is_verb_last, None
            continue
        is_alone = at == clause.start and not roles & KNOWN and clause.is_verb_last
        if found := name_at(clause, at):
            if clause.circumstances.knows_name or not words[at].form.endswith("s"):
                return True, found[0]
        elif is_alone and not clause.circumstances.knows_name:
            return True, clause.typed(at)
        if roles & PAUSE:
            break
        is_setting = at in clause.covered("place.spot", "alarm.setting") or at in clause.time()[1]
        if not roles & (GRAMMAR | ADVERB | FILLER) and not is_setting:
            things += 1
            if at > 0 and words[at - 1].roles & DETERMINER and not _is_located(clause, at - 1):
                break
    return not things, None


def _is_located(clause: Clause, at: int) -> bool:
    return at > 0 and clause.past("place.before", at - 1) > at - 1


def _is_a_cry(clause: Clause) -> bool:
    """ "Help!", with nothing between its commas that says what the help is for."""
    if "alarm.cry" not in clause.cues:
        return False
    crying = clause.covered("alarm.cry", "alarm.urging", "place.spot")
    cries = clause.covered("alarm.cry") - clause.covered("alarm.harmless")
    is_cry, is_more, any_cry, other_words = False, False, False, 0
    for at, word in enumerate(clause.words):
        if word.roles & PAUSE:
            any_cry |= is_cry and not is_more
            is_cry = is_more = False
        elif at in crying:
            is_cry |= at in cries
        elif not (
            word.roles & (FILLER | HONORIFIC) or word.form[-1].isdigit() or name_at(clause, at)
        ):
            is_more = True
            other_words += 1
    is_frightened = "report.hazard" in clause.cues or "alarm.distress" in clause.cues
    return (any_cry and not other_words) or bool(cries and is_frightened)
