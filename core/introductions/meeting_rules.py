"""Everyone gets the same question, and only a yes from each books it.

A no changes nothing that the others can see, so to them it is a proposal that lapsed.
"""

from msgspec.structs import replace

from core.cases import Answer, Input, Left, Opened, Tick
from core.effects import Outcome, Record, Tell
from core.introductions import meeting as m
from core.introductions import meeting_steps as steps
from core.introductions import reviews, wire
from core.introductions.meeting import Meeting, Stage
from core.introductions.need import LookAgain
from core.introductions.slots import AHEAD
from core.jobs import Scene
from core.messages import Phrase, phrase

MOVE_WANTED = "introductions.move_wanted"


def decide(meeting: Meeting, input: Input, scene: Scene) -> Outcome:
    match input:
        case wire.Received(_, body):
            return _from_guest(meeting, body, scene)
        case _ if not meeting.is_ahead:
            return reviews.decide(meeting, input, scene)
        case Opened():
            return Outcome(meeting, Record("introductions.proposed"), *steps.ask(meeting, scene))
        case Answer(person) if person in meeting.no:
            return Outcome(meeting, Tell(person, meeting.status(scene.neighbourhood, person)))
        case Answer(person, choice="yes"):
            return _yes(replace(meeting, yes=(*meeting.yes, person)), person, scene)
        case Answer(person, choice="move", value=at):
            return Outcome(meeting, Record(MOVE_WANTED, {"person": person, "at": at}))
        case Answer(choice="keep"):
            return Outcome(meeting)
        case m.SecondThoughts():
            return Outcome(meeting, steps.rethink(meeting, input, scene))
        case Answer(person) | m.Withdrew(person) | Left(person):
            if meeting.stage is Stage.BOOKED:
                return steps.call_off(meeting, scene)
            return _no(meeting, person, isinstance(input, Left))
        case m.Moved(at):
            moved = steps.move(meeting, input, meeting.round + 1, scene)
            told = steps.write(meeting, scene, wire.Move, at=at, round=meeting.round + 1)
            return Outcome(moved.case, told, *moved.effects)
        case m.Unmoved(person):
            is_asked = meeting.stage is Stage.ASKING and person not in meeting.yes
            again = [ask for ask in steps.ask(meeting, scene) if is_asked and ask.person == person]
            return Outcome(meeting, Tell(person, Phrase("intro.change.no_time")), *again)
        case Tick() if meeting.stage is Stage.ASKING:
            return _lapse(meeting, scene)
        case Tick() if scene.now < meeting.at:
            return steps.remind(meeting, scene)
        case Tick():
            return reviews.begin(meeting, scene)
    return Outcome(meeting)


def _yes(meeting: Meeting, person: str, scene: Scene) -> Outcome:
    has_all = set(meeting.yes) >= set(meeting.everyone)
    if has_all and not meeting.guest:
        return steps.book(meeting, scene)
    meeting, told = steps.yes_to_guest(meeting, scene)
    return Outcome(meeting, told, None if has_all else steps.waiting(meeting, person))


def _no(meeting: Meeting, person: str, has_left: bool) -> Outcome:
    yes = tuple(id for id in meeting.yes if id != person)
    meeting = replace(meeting, yes=yes, no=(*meeting.no, person))
    if set(meeting.no) >= set(meeting.everyone):
        meeting = replace(meeting, stage=Stage.CALLED_OFF)
    return Outcome(
        meeting,
        None if has_left else Tell(person, Phrase("intro.declined")),
        steps.to_need(meeting, LookAgain()) if person == meeting.parties[0].id else None,
    )


def _lapse(meeting: Meeting, scene: Scene) -> Outcome:
    here, asker = scene.neighbourhood, meeting.parties[0].id
    told = [
        Tell(id, phrase(key, plan=meeting.plan(here, id)), silent=True)
        for id in meeting.neighbours
        if id not in meeting.no and (id == asker or id in meeting.yes or meeting.was_booked)
        for key in [
            "intro.lapsed_looking" if id == asker and not meeting.was_booked else "intro.lapsed"
        ]
    ]
    may_be_booked_there = meeting.guest and meeting.guest.knows_both
    return Outcome(
        replace(meeting, stage=Stage.CALLED_OFF),
        Record("introductions.lapsed"),
        *told,
        steps.write(meeting, scene, wire.CallOff) if may_be_booked_there else None,
        steps.to_need(meeting, LookAgain()),
    )


def _from_guest(meeting: Meeting, body: wire.Body, scene: Scene) -> Outcome:
    guest = meeting.guest
    assert guest, "only a meeting with a guest has an id that a peer can reach"
    match body:
        case wire.Yes(both=True) if meeting.stage is Stage.CALLED_OFF:
            return Outcome(meeting, steps.write(meeting, scene, wire.CallOff))
        case wire.Yes(at=meeting.at, round=meeting.round) if meeting.stage is Stage.ASKING:
            meeting = replace(meeting, yes=tuple(dict.fromkeys((*meeting.yes, guest.id))))
            if set(meeting.yes) < set(meeting.everyone):
                withdrawn = steps.write(meeting, scene, wire.CallOff) if body.both else None
                return Outcome(meeting, withdrawn)
            meeting = replace(meeting, guest=replace(guest, phone=body.phone or guest.phone))
            meeting, told = (
                (meeting, None) if guest.knows_both else steps.yes_to_guest(meeting, scene)
            )
            booked = steps.book(meeting, scene) if body.both else Outcome(meeting)
            return Outcome(booked.case, told, *booked.effects)
        case wire.Move(at=at, round=round) if meeting.is_ahead and round <= m.MOST_MOVES:
            # If both sides moved it at once, the later time stands on both.
            is_newer = (round, at) > (meeting.round, meeting.at)
            if is_newer and scene.now + m.REMIND_BEFORE < at < scene.now + 2 * AHEAD:
                return steps.move(meeting, m.Moved(at), round, scene)
        case wire.CallOff() if meeting.stage is Stage.BOOKED:
            return steps.call_off(meeting, scene, tell_guest=False)
    return Outcome(meeting)
