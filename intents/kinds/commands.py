"""Things asked of Doorstep itself, by slash or in a whole sentence that a template lists."""

import re

from msgspec.structs import replace

from core.readings import Circumstances, Kind, Reading
from intents.kinds.alarms import alarm
from intents.kinds.reports import category_of, place_of, topics
from intents.kinds.tasks import reading_of
from intents.words.clause import Clause
from intents.words.lexicon import LEXICON, SLOTS
from intents.words.roles import DANGLING, DESTINATION, FILLER, GRAMMAR, I_WILL, PAUSE
from intents.words.templates import Phrase

SLASH = re.compile(r"\s*/([^\W\d]\w{0,31})(?:@\w+)?(?:\s+|$)")
LONGEST = 40


def slash_command(text: str, circumstances: Circumstances) -> Reading | None:
    found = SLASH.match(text)
    if not found:
        return None
    name, rest = found[1].lower(), text[found.end() :].strip()
    clause = Clause(rest, circumstances)
    if name == "sos":
        return alarm(Clause(f"{name} {rest}", circumstances))
    if name == "help" and (call := alarm(clause)):
        return call
    kind = Kind.DONE if name == "done" else Kind.NONE
    reading = reading_of(kind, 1.0, clause, range(clause.start, clause.end), command=name)
    return _with_topic(reading, clause, rest)


def plain_command(clause: Clause) -> Reading | None:
    words = clause.words
    if len(words) > LONGEST:
        return None
    fits: list[tuple[int, int, str, str, range]] = []
    for start in range(clause.start + 1):
        node, at = LEXICON.command_starts.next.get(words[start].form), start + 1
        while node is not None and at < len(words):
            for name, slot, ending in node.meanings:
                end = _before_ending(clause, at, ending)
                if end is not None and (at < end) == bool(slot):
                    fits.append((at - start + len(ending), at, name, slot, range(at, end)))
            at += bool(words[at].roles & PAUSE and at < clause.end)
            node, at = node.next.get(words[at].form), at + 1
    for end in range(clause.end or 1, len(words)):
        node, at = LEXICON.command_ends.next.get(words[end - 1].form), end - 1
        while node is not None and at > clause.start:
            for name, slot, _ in node.meanings:
                fits.append((end - at, at, name, slot, range(clause.start, at)))
            at -= 1 + bool(words[at - 1].roles & PAUSE and at - 1 > clause.start)
            node = node.next.get(words[at].form)
    if not fits:
        return None
    # The template that spells out the most words wins.
    fits.sort(key=lambda fit: (-fit[0], ("", *SLOTS).index(fit[3])))
    for _, _, name, slot, rest in fits:
        if _fills(clause, slot, rest):
            reading = reading_of(Kind.NONE, 0.9, clause, rest, command=name)
            if slot == "{place}":
                return Reading(command=name, confidence=0.9, place=words[rest[-1]].stem)
            return _with_topic(reading, clause, clause.said(rest))
    return None


def _before_ending(clause: Clause, start: int, ending: Phrase) -> int | None:
    if not ending:
        return max(start, clause.end)
    for end in range(clause.end, len(clause.words)):
        at = end - len(ending)
        if (
            at >= start
            and clause.words[at].form == ending[0]
            and tuple(word.form for word in clause.words[at:end]) == ending
        ):
            return at
    return None


def _fills(clause: Clause, slot: str, rest: range) -> bool:
    words = clause.words
    # "{rest} is fine" must not swallow "I'll pay tomorrow, if that is fine".
    if clause.within("promise.opens", rest) or any(words[at].roles & I_WILL for at in rest):
        return False
    # Nor a whole sentence that merely ends like it: "No water in Tower A, Tower B is fine".
    if rest and rest.start == clause.start and slot == "{rest}":
        has_a_pause = any(words[at].roles & PAUSE for at in rest[:-1])
        return not has_a_pause and not clause.within("talk.condition", rest)
    match slot:
        case "{when}":
            when, timed = clause.time()
            others = (words[at] for at in rest if at not in timed)
            return when is not None and all(word.roles & (FILLER | DANGLING) for word in others)
        case "{rest_with_time}":
            return clause.time()[0] is not None
        case "{rest_to_when}":
            first = min(clause.time()[1], default=-1)
            return clause.within("task.until", range(first - 2, first + 1))
        case "{place}":
            is_bare = all(words[at].roles & GRAMMAR for at in rest[:-1])
            return is_bare and bool(words[rest[-1]].roles & DESTINATION) and not clause.is_question
    return True


def _with_topic(reading: Reading, clause: Clause, title: str) -> Reading:
    return replace(
        reading,
        title=title,
        category=category_of(topics(clause)),
        place=reading.place or place_of(clause),
        hazard=bool(clause.spans("report.hazard", unless="report.idiom")),
    )
