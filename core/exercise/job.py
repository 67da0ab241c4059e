from collections.abc import Sequence

from core.conversation.picks import which_case
from core.effects import Effect, Record, Send, Start, Tell
from core.evidence.proofs import open_promises
from core.evidence.sensor import SIGNALLED, Use, at_home
from core.exercise import lock, tally
from core.exercise.lock import LOCKS, Lock, Release
from core.exercise.tally import FILMED, FindPoses, ReadExercise, Tally
from core.jobs import Files, Heard, Job, cases_tagged
from core.messages import Phrase
from core.promises.matching import Match, match
from core.turns import File

PROMISE_ENDS = ("promise.done", "promise.cancelled", "promise.missed")


class Exercises(Job):
    cases = {Tally: tally.decide, Lock: lock.decide}
    follows = frozenset({SIGNALLED, FILMED, *PROMISE_ENDS})

    def __init__(self, read: ReadExercise) -> None:
        self._read = read

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        turn, command = heard.turn, heard.reading.command
        if heard.group:
            return None
        if command == "lock":
            return _lock(heard, files)
        if command == "unlock":
            locks = [Send(id, Release("overridden")) for id in heard.cases(files, Lock)]
            return locks or [Tell(heard.person.id, Phrase("lock.off"))]
        clip = turn.body
        if not isinstance(clip, File) or not clip.media_type.startswith("video/"):
            return None
        if not any(tally.owed(heard.person.id, self._read, files)):
            return None
        return [
            FindPoses(
                key=turn.key,
                neighbourhood=files.neighbourhood.id,
                person=heard.person.id,
                via=turn.sender,
                clip=clip,
            )
        ]

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        facts = event.facts
        if event.event == FILMED:
            return tally.credit(facts["person"], facts["poses"], facts["clip"], self._read, files)
        if event.event == SIGNALLED:
            sensor, poses = facts["sensor"], facts["signal"].poses
            counts = poses and sensor.use is Use.PROOF
            return tally.credit(sensor.owner, poses, None, self._read, files) if counts else ()
        return [
            Send(id, Release(event.event.removeprefix("promise."), facts.get("proof")))
            for id, each in cases_tagged(files, LOCKS, Lock).items()
            if each.promise == event.case_id
        ]


def _lock(heard: Heard, files: Files) -> Sequence[Effect]:
    me, promises = heard.person.id, open_promises(heard, files)
    tvs = at_home(heard.person, Use.TV, files)
    if not tvs or not promises:
        return [Tell(me, Phrase("proof.no_promise" if tvs else "lock.no_tv"))]
    fitting = [id for id, p in promises.items() if match(heard.reading.task, p.task) >= Match.FITS]
    fitting = fitting or list(promises)
    if len(fitting) > 1:
        return [
            which_case(heard, "lock.which", {id: promises[id].title for id in fitting}, files.now)
        ]
    promise, title, until = fitting[0], promises[fitting[0]].title, files.now + lock.PATIENCE
    locked = {each.tv for each in heard.cases(files, Lock).values() if each.promise == promise}
    asked = [
        Start(Lock(owner=me, promise=promise, title=title, tv=tv, until=until))
        for tv in tvs
        if tv not in locked
    ]
    return asked or [Tell(me, Phrase("lock.already"))]
