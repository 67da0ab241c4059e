"""Words about a promise that already exists: done, cancel, snooze, a new time, "I'm home"."""

from collections.abc import Sequence
from datetime import timedelta

from core.cases import Input, Proof, State
from core.conversation.picks import likelihood, which_case
from core.effects import Effect, React, Send, Tell
from core.jobs import Files, Heard, cases_tagged
from core.messages import Phrase
from core.promises.matching import Match, match
from core.promises.promise import (
    Cancel,
    HeldUp,
    Promise,
    Reschedule,
    SaidDone,
    Snooze,
    Triggered,
    WantsToUndo,
    Withdraw,
    said_done_tag,
)
from core.readings import Kind

JUST_MENTIONED = timedelta(minutes=30)
WAITS_FOR_A_TIME = timedelta(hours=12)


def done(heard: Heard, files: Files) -> Sequence[Effect] | None:
    me, everything = heard.person.id, heard.cases(files, Promise)
    if (about := everything.get(heard.turn.about or "")) and not counts_yet(about, files):
        # It is too soon for this occurrence of a repeat, so the one before it is meant.
        for id, before in cases_tagged(files, me, Promise).items():
            if before.successor == heard.turn.about and before.owner == me and before.is_owed:
                return [Send(id, SaidDone(me))]
    named = {person.id for person in files.neighbourhood.named(heard.reading.person or "")}
    theirs = {
        id: promise
        for id, promise in everything.items()
        if promise.made_to == me and (promise.is_owed or promise.proof is Proof.SAID)
        if not named or promise.owner in named
    }
    owed = {id: p for id, p in owed_by_speaker(heard, files).items() if counts_yet(p, files)}
    for candidates in (owed, theirs):
        if effects := _send_to_match(heard, candidates, SaidDone(me), "done.which", files):
            if heard.group and candidates is owed and isinstance(effects[0], Send):
                return [*effects, React(heard.group.id, heard.turn.ref)]
            return effects
    return None


def command(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """Cancel, snooze or move."""
    reading, me, owed = heard.reading, heard.person.id, owed_by_speaker(heard, files)
    change: Input = Snooze(reading.when)
    if reading.command == "cancel":
        change = Cancel()
        owed |= _begun_by_me(heard, files, State.PROPOSED, State.OPEN, State.MISSED)
    elif reading.command == "move" and reading.when:
        change = Reschedule(reading.when)
        owed |= _begun_by_me(heard, files, State.PROPOSED)
    question = "promise.which_cancel" if reading.command == "cancel" else "promise.which_move"
    if reading.task.action or reading.task.objects:
        effects = _send_to_match(heard, owed, change, question, files)
    else:
        effects = _send_to_topic(heard, owed, change, question, files)
    match effects:
        case [Send(id, Cancel())] if owed[id].owner != me:
            return [Send(id, Withdraw())]
    if effects or heard.group:
        return effects
    has_cases = any(file.case.listed for file in files.tagged(me))
    return [Tell(me, Phrase("done.no_match" if has_cases else "done.nothing_open"))]


def bare_time(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """A time and no task, after a promise was the topic. In a group, the speaker is asked."""
    when, owed = heard.reading.when, owed_by_speaker(heard, files)
    if when is None or (heard.group and heard.reading.kind is not Kind.PROMISE):
        return None
    if heard.group is None and (id := wanting_a_time(heard, files, WAITS_FOR_A_TIME)):
        return [Send(id, Reschedule(when))]
    change = Snooze(when) if heard.reading.kind is Kind.REMINDER else Reschedule(when)
    if heard.turn.about in owed or just_mentioned(owed, files):
        return _send_to_topic(heard, owed, change, "promise.which_move", files)
    overdue = {id: p for id, p in owed.items() if p.due and p.due <= files.now and not p.repeat}
    if heard.reading.kind is Kind.PROMISE:  # "I'll do it tomorrow" answers "Is it done?"
        return _send_to_topic(heard, overdue, change, "promise.which_move", files)
    return None


def wanting_a_time(heard: Heard, files: Files, within: timedelta) -> str | None:
    owed = owed_by_speaker(heard, files)
    asked = [id for id, p in owed.items() if p.wants_time and files.now - p.touched_at < within]
    return max(asked, key=lambda id: owed[id].touched_at, default=None)


def undo(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """About what was marked done last, unless an open promise has been the topic since."""
    if heard.group:
        return None
    lately = owed_by_speaker(heard, files)
    for moment in (files.now - JUST_MENTIONED, files.now):
        lately |= cases_tagged(files, said_done_tag(heard.person.id, moment), Promise)
    id = max(
        just_mentioned(lately, files),
        key=lambda id: (lately[id].touched_at, lately[id].can_be_undone),
        default=None,
    )
    if id is None:
        return None
    return [Send(id, WantsToUndo() if lately[id].can_be_undone else HeldUp())]


def arrived(heard: Heard, files: Files) -> Sequence[Effect] | None:
    owed, place = owed_by_speaker(heard, files), heard.reading.place
    waiting = (id for id, p in owed.items() if p.trigger_place and place in (None, p.trigger_place))
    return [Send(id, Triggered()) for id in waiting] or None


def owed_by_speaker(heard: Heard, files: Files) -> dict[str, Promise]:
    mine = heard.cases(files, Promise).items()
    return {id: p for id, p in mine if p.owner == heard.person.id and p.is_owed}


def _begun_by_me(heard: Heard, files: Files, *states: State) -> dict[str, Promise]:
    """My requests to others, and my own words that wait for my yes."""
    return {
        id: promise
        for id, promise in heard.cases(files, Promise).items()
        if (promise.asked_by or promise.owner) == heard.person.id and promise.state in states
    }


def soonest(promise: Promise, files: Files) -> tuple[bool, bool, timedelta]:
    return likelihood(promise.standing(), files.now)


def counts_yet(promise: Promise, files: Files) -> bool:
    counts_from = promise.repeat.counts_from if promise.repeat else None
    return counts_from is None or counts_from <= files.now


def just_mentioned(promises: dict[str, Promise], files: Files) -> list[str]:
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
        found = [min(found, key=lambda id: soonest(promises[id], files))]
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
    found = just_mentioned(current, files) or ([] if heard.group else list(current))
    if not found:
        return None
    found = sorted(found, key=lambda id: promises[id].touched_at)[::-1]
    # A new time is shown back and easily changed again, so it goes to the one mentioned last.
    # Cancelling is not, so it must be the only one that was mentioned.
    fresh, alone = files.now - promises[found[0]].touched_at < JUST_MENTIONED, len(found) == 1
    if heard.group is None and ((fresh and alone) if isinstance(input, Cancel) else fresh or alone):
        return [Send(found[0], input)]
    return [which_case(heard, question, {id: promises[id].title for id in found}, files.now)]
