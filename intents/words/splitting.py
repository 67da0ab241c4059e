"""Cuts a message where it goes on to another thing."""

import re
from itertools import pairwise

from intents.words.clause import Clause
from intents.words.roles import (
    ABBREVIATION,
    BASE,
    CHORE,
    DID,
    HONORIFIC,
    I_WILL,
    JOINING,
    KNOWN,
    ORDER,
    PAST,
    PAUSE,
    STOP,
)

LONGEST_HEADING = 60
_BREAK = PAUSE | JOINING
_BULLET = re.compile(r"^\s*(?:[-*•]|\d\d?[.)])\s*")
_OPENINGS = ("promise.opens", "reminder.opens", "request.opens")
_NEW_THOUGHT = (*_OPENINGS, "done.subject")
_LEANS_ON_THE_REST = ("talk.condition", "talk.hedge", "talk.hearsay", "trigger.opens")


def clauses(message: Clause) -> list[Clause]:
    for word in message.words[message.start : message.end]:
        if word.roles & _BREAK:
            break
    else:
        return [message]
    if ":" in message.text and (items := _listed(message)):
        return items
    sentences = _cut(message, _sentence_ends(message)) if message.roles & STOP else [message]
    return [clause for sentence in sentences for clause in _cut(sentence, _turns(sentence))]


def after_last_pause(clause: Clause, at: int) -> int:
    while at > clause.start and not clause.words[at - 1].roles & PAUSE:
        at -= 1
    return at


def _listed(message: Clause) -> list[Clause]:
    """A line such as "Tomorrow I'll:" opens each of the lines below it."""
    heading, *lines = message.text.strip().splitlines()
    if not heading.rstrip().endswith(":") or len(heading) > LONGEST_HEADING:
        return []
    opening = Clause(heading, message.circumstances)
    if opening.cues.keys().isdisjoint(_OPENINGS):
        return []
    items = (_BULLET.sub("", line) for line in lines if line.strip())
    return [Clause(f"{heading.rstrip(': ')} {item}", message.circumstances) for item in items]


def _cut(clause: Clause, cuts: list[int]) -> list[Clause]:
    if not cuts:
        return [clause]
    return [clause.part(*span) for span in pairwise([0, *cuts, len(clause.words)])]


def _sentence_ends(message: Clause) -> list[int]:
    words = message.words
    return [
        at + 1
        for at in range(message.start + 1, message.end - 1)
        if words[at].roles & STOP and not words[at + 1].roles & STOP
        if not _is_inside_a_time(message, at)
        if message.typed(at) != "."
        or not (words[at - 1].roles & ABBREVIATION or _is_inside_a_word(message, at))
    ]


def _is_inside_a_time(message: Clause, stop: int) -> bool:
    """The dots of "Wed. at 4" and "Tues., Jun. 6", but not of "on Fri. At 4 the lift stops"."""
    typed = message.typed(stop)
    goes_on = typed == ".," or (typed == "." and not message.typed(stop + 1)[:1].isupper())
    return goes_on and stop in message.time()[1]


def _is_inside_a_word(message: Clause, dot: int) -> bool:
    """The dots of "example.com", "p.m." and "R. K. Rao", but not the one after "Tower A"."""
    if not message.gap_before(dot + 1) and not message.words[dot + 1].roles & KNOWN:
        return True
    letter = message.typed(dot - 1)
    return len(letter) == 1 and (letter.islower() or message.typed(dot + 2) == ".")


def _turns(sentence: Clause) -> list[int]:
    """Before "and I'll…" or ", can you…", and after "…kar dunga aur"."""
    words, cues = sentence.words, sentence.cues
    starts = {start for cue in _NEW_THOUGHT if cue in cues for start, _ in cues[cue]}
    for start, _ in cues.get("promise.bare", ())[:2]:
        # "I can't today, will pay on Monday" is for Monday.
        if start > sentence.start and sentence.part(start, len(words)).time()[0]:
            starts.add(start)
    if sentence.roles & PAST and "done.is" not in cues and "done.not_yet" not in cues:
        starts.update(
            at for at, w in enumerate(words) if w.roles & (PAST | CHORE | BASE) == PAST | CHORE
        )
    if sentence.roles & (I_WILL | DID | ORDER) and sentence.is_verb_last:
        starts.update(at + 2 for at, w in enumerate(words) if w.roles & (I_WILL | DID | ORDER))
    if "talk.same_thought" in cues:
        starts -= {start + 1 for start, _ in cues["talk.same_thought"]}
    starts = {at for at in starts if sentence.start + 2 < at < sentence.end}
    if not starts:
        return []
    leaning = [cues[cue][0][0] for cue in _LEANS_ON_THE_REST if cue in cues]
    last = min([sentence.end - 1, *leaning])
    cuts: list[int] = []
    for at in sorted(starts):
        since = cuts[-1] if cuts else sentence.start
        if sentence.has("request.opens", at):
            at = _before_name(sentence, at)
        if not (since + 2 < at <= last and words[at - 1].roles & (JOINING | PAUSE)):
            continue
        if at - since > 4 or not all(_is_name_like(sentence, n) for n in range(since, at - 1)):
            cuts.append(at)
    return cuts


def _before_name(sentence: Clause, at: int) -> int:
    """In "…, Ravi can you", the name goes with what is asked."""
    name = at - 1 - bool(sentence.words[at - 1].roles & PAUSE)
    is_set_off = name > 0 and sentence.words[name - 1].roles & (PAUSE | JOINING)
    return name if is_set_off and _is_name_like(sentence, name) else at


def _is_name_like(sentence: Clause, at: int) -> bool:
    word = sentence.words[at]
    is_titled = at > 0 and sentence.words[at - 1].roles & HONORIFIC and sentence.typed(at).istitle()
    return bool(word.roles & HONORIFIC or is_titled) or not word.roles & KNOWN
