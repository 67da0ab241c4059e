"""Words about a promise that already exists: done, cancel, snooze, a new time, "I'm home"."""

from collections.abc import Sequence
from datetime import timedelta

from core.cases import Input, Proof, State
from core.conversation.picks import which_case
from core.effects import Effect, React, Send, Tell
from core.jobs import Files, Heard
from core.messages import Phrase
from core.promises.matching import Match, match
from core.promises.promise import Cancel, Promise, Reschedule, SaidDone, Snooze, Triggered

JUST_MENTIONED = timedelta(minutes=30)
WAITS_FOR_A_TIME = timedelta(hours=12)


def done(heard: Heard, files: Files) -> Sequence[Effect] | None:
    me, everything = heard.person.id, heard.cases(files, Promise)
    named = {person.id for person in files.neighbourhood.named(heard.reading.person or "")}
    theirs = {
        id: promise
        for id, promise in everything.items()
        if promise.made_to == me and (promise.is_owed or promise.proof is Proof.SAID)
        if not named or promise.owner in named
    }
    owed = {id: p for id, p in _owed(heard, files).items() if counts_yet(p, files)}
    for candidates in (owed, theirs):
        if effects := _send_to_match(heard, candidates, SaidDone(me), "done.which", files):
            if heard.group and candidates is owed and isinstance(effects[0], Send):
                return [*effects, React(heard.group.id, heard.turn.ref)]
            return effects
    return None


def command(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """Cancel, snooze or move."""
    reading, owed = heard.reading, _owed(heard, files)
    change: Input = Reschedule(reading.when) if reading.when else Snooze()
    if reading.command == "cancel":
        change = Cancel()
    question = "promise.which_cancel" if reading.command == "cancel" else "promise.which_move"
    if reading.task.action or reading.task.objects:
        effects = _send_to_match(heard, owed, change, question, files)
    else:
        effects = _send_to_topic(heard, owed, change, question, files)
    if effects or heard.group:
        return effects
    return [Tell(heard.person.id, Phrase("done.no_match" if owed else "done.nothing_open"))]


def bare_time(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """A time and nothing else, in private, right after a promise was the topic."""
    when, owed = heard.reading.when, _owed(heard, files)
    if when is None or heard.group is not None:
        return None
    wanting = [
        id for id, p in owed.items() if p.wants_time and files.now - p.touched_at < WAITS_FOR_A_TIME
    ]
    if wanting:
        return [Send(max(wanting, key=lambda id: owed[id].touched_at), Reschedule(when))]
    if heard.turn.about in owed or _just_mentioned(owed, files):
        return _send_to_topic(heard, owed, Reschedule(when), "promise.which_move", files)
    return None


def arrived(heard: Heard, files: Files) -> Sequence[Effect] | None:
    owed, place = _owed(heard, files), heard.reading.place
    return [Send(id, Triggered()) for id, p in owed.items() if p.trigger_place == place] or None


def _owed(heard: Heard, files: Files) -> dict[str, Promise]:
    mine = heard.cases(files, Promise).items()
    return {id: p for id, p in mine if p.owner == heard.person.id and p.is_owed}


def counts_yet(promise: Promise, files: Files) -> bool:
    counts_from = promise.repeat.counts_from if promise.repeat else None
    return counts_from is None or counts_from <= files.now


def _just_mentioned(promises: dict[str, Promise], files: Files) -> list[str]:
    return [id for id, p in promises.items() if files.now - p.touched_at < JUST_MENTIONED]


def _send_to_match(
    heard: Heard, promises: dict[str, Promise], input: Input, question: str, files: Files
) -> list[Effect] | None:
    if heard.turn.about in promises:
        return [Send(heard.turn.about, input)]
    scores = {id: match(heard.reading.task, promise.task) for id, promise in promises.items()}
    best = max(scores.values(), default=Match.NONE)
    if best is Match.NONE or (best is Match.MAYBE and heard.reading.confidence < 0.5):
        return None
    found = [id for id in promises if scores[id] is best]
    if len({promises[id].title for id in found}) == 1:
        # The same task twice, or a repeat: the open one that is due first.
        found.sort(
            key=lambda id: (promises[id].state is not State.OPEN, promises[id].due or files.now)
        )
        found = found[:1]
    if len(found) == 1 and best > Match.MAYBE:
        return [Send(found[0], input)]
    return [which_case(heard, question, {id: promises[id].title for id in found}, files.now)]


def _send_to_topic(
    heard: Heard, promises: dict[str, Promise], input: Input, question: str, files: Files
) -> list[Effect] | None:
    """No task is named, so it is the promise under discussion, if there is just one."""
    if heard.turn.about in promises:
        return [Send(heard.turn.about, input)]
    current = {id: p for id, p in promises.items() if counts_yet(p, files)} or promises
    found = _just_mentioned(current, files) or ([] if heard.group else list(current))
    if not found:
        return None
    found = sorted(found, key=lambda id: promises[id].touched_at)[::-1]
    # A new time is shown back and easily changed again, so it goes to the one mentioned last.
    just_mentioned = files.now - promises[found[0]].touched_at < JUST_MENTIONED
    if heard.group is None and (
        len(found) == 1 or (just_mentioned and not isinstance(input, Cancel))
    ):
        return [Send(found[0], input)]
    return [which_case(heard, question, {id: promises[id].title for id in found}, files.now)]
