"""The task in a clause: its title as said, its stems, and when it is for."""

from collections.abc import Iterable
from itertools import pairwise

from core.readings import Kind, Reading, Task
from intents.kinds.names import first_name_among
from intents.kinds.triggers import TRIGGERS, arrival
from intents.words.clause import Clause
from intents.words.roles import (
    ADVERB,
    ARTICLE,
    BASE,
    CHORE,
    CLOSING_VERB,
    DANGLING,
    DETERMINER,
    DID,
    FILLER,
    GENERIC,
    GRAMMAR,
    HELPING,
    HONORIFIC,
    IDLE,
    INFINITIVE,
    JOINING,
    ME,
    NOUN_TOO,
    ONGOING,
    OPENING_VERB,
    PAST,
    PAUSE,
)

_DONE, _PROMISE = Kind.DONE, Kind.PROMISE  # an enum is slow to look up
_NO_THING = GRAMMAR | FILLER | HONORIFIC | GENERIC | CLOSING_VERB


def reading_of(
    kind: Kind,
    confidence: float,
    clause: Clause,
    chosen: Iterable[int],
    verb: int | None = None,
    person: str | None = None,
    command: str | None = None,
) -> Reading:
    """A reading whose task is in the chosen words. Times and triggers are taken out of them."""
    is_done = kind is _DONE
    when, timed = clause.time(is_done)
    kept = [at for at in chosen if at not in timed] if timed else list(chosen)
    trigger = place = None
    if not is_done and not TRIGGERS.isdisjoint(clause.cues):
        waits_for, place = arrival(clause)
        trigger = clause.said(waits_for) if place else None
        kept = [at for at in kept if at not in waits_for]
    kept = title_words(clause, kept)
    if person is None and kind is _PROMISE:
        person = first_name_among(clause, kept)
    title = clause.said(kept)
    if kept and kept[0] == verb and clause.words[kept[0]].roles & ONGOING and not is_done:
        title = f"{clause.words[kept[0]].stem} {clause.said(kept[1:])}".strip()
    return Reading(
        kind=kind,
        confidence=confidence,
        title=title,
        task=task_of(clause, kept, verb),
        when=when,
        trigger=trigger,
        place=place,
        person=person,
        command=command,
    )


def one_for_each_time(clause: Clause, whole: Reading) -> list[Reading]:
    """ "I'll pay the bill today and call Mom on Friday" is two tasks, as each has its own time."""
    if not clause.roles & JOINING or whole.kind in (Kind.DONE, Kind.NEED) or clause.is_verb_last:
        return [whole]
    words = clause.words
    opening = whole.title.partition(" ")[0]
    first = next((at for at in range(clause.end) if clause.typed(at) == opening), 0)
    starts = [
        at
        for at in range(first + 2, clause.end - 1)
        if words[at].roles & BASE and not words[at].roles & (GRAMMAR | IDLE)
        if words[at - 1].roles & (JOINING | PAUSE)
    ]
    if not starts:
        return [whole]
    parts = [clause.part(*span) for span in pairwise([0, *starts, len(words)])]
    if not all(part.time()[0] for part in parts):
        return [whole]
    asked = whole.person if whole.kind is Kind.REQUEST else None
    return [
        reading_of(whole.kind, whole.confidence, part, range(verb, part.end), verb, asked)
        for part, verb in zip(parts, [first] + [0] * len(starts), strict=True)
    ]


def title_words(clause: Clause, chosen: list[int]) -> list[int]:
    words = clause.words
    if "task.aside" in clause.cues:
        asides = clause.covered("task.aside")
        chosen = [at for at in chosen if at not in asides]
    for start, _ in clause.cues.get("task.reason", ()):
        if chosen and start > chosen[0] + 1:
            chosen = [at for at in chosen if at < start]
            break
    first, last = 0, len(chosen)
    while first < last and words[chosen[first]].roles & (FILLER | JOINING | ME):
        first += 1
    while first < last and words[chosen[last - 1]].roles & (FILLER | DANGLING | JOINING):
        if _is_a_label(clause, chosen[last - 1]) or _is_meant(clause, chosen[last - 1]):
            break
        last -= 1
    return chosen[first:last]


def _is_meant(clause: Clause, at: int) -> bool:
    """The "thanks" of "I'll say thanks tomorrow" is no courtesy."""
    is_plain = not clause.words[at].roles & (GRAMMAR | ADVERB | DANGLING | JOINING | HONORIFIC)
    return is_plain and at < clause.end and not clause.words[at - 1].roles & PAUSE


def task_of(clause: Clause, chosen: list[int], verb: int | None = None) -> Task:
    words = clause.words
    if not chosen:
        return Task()
    if verb is None:
        verb = _find_verb(clause, chosen)
    if verb is not None and "task.deed" in clause.cues and clause.has("task.light", verb):
        # "Give Ravi a call" is to call Ravi.
        chosen = [at for at in chosen if at != verb]
        verb = clause.cues["task.deed"][0][1] - 1
    action = "" if verb is None or words[verb].roles & GENERIC else words[verb].action
    empty = clause.covered("task.generic") if "task.generic" in clause.cues else ()
    things = [
        words[at].stem
        for at in chosen
        if at != verb and at not in empty
        if not words[at].roles & _NO_THING or _is_a_label(clause, at)
    ]
    return Task("" if verb in empty else action, tuple(dict.fromkeys(things)))


def _is_a_label(clause: Clause, at: int) -> bool:
    """The "A" of "Tower A" is no article, and the "fine" of "the fine" no filler."""
    if not clause.words[at].roles & GRAMMAR:
        return bool(clause.words[at].roles & FILLER and clause.words[at - 1].roles & ARTICLE)
    return at > 0 and clause.typed(at) == "A" and not clause.text.isupper()


def main_verb(clause: Clause, last: int) -> int:
    """In "pay kar dunga" or "bhar diya", the word that says what is done."""
    words, at = clause.words, last
    while at > 0 and words[at].roles & HELPING and words[at - 1].roles & CLOSING_VERB:
        before = words[at - 1].roles
        if (before & INFINITIVE and before & IDLE) or (before & DID and at < last):
            break  # "Khana de dunga" gives food, and "bacha hua de dunga" what is left.
        at -= 1
    carries_another = words[at].roles & (GENERIC | HELPING)
    if at > 0 and carries_another and words[at - 1].roles & (OPENING_VERB | CHORE):
        is_thing = words[at - 1].roles & NOUN_TOO and not words[at].roles & GENERIC
        return at if is_thing else at - 1
    return at


def _find_verb(clause: Clause, chosen: list[int]) -> int | None:
    words = clause.words
    if clause.is_verb_last:
        for at in reversed(chosen):
            if words[at].roles & CLOSING_VERB:
                return main_verb(clause, at)
    first = words[chosen[0]].roles
    if first & OPENING_VERB:
        takes_object = words[chosen[0] + 1].roles & DETERMINER
        if takes_object or not (first & NOUN_TOO and first & BASE):
            return chosen[0]
    last = words[chosen[-1]].roles
    return chosen[-1] if last & PAST and not last & BASE else None
