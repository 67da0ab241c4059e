"""Everyone gets the same question, and only a yes from each books it.

A no changes nothing that the others can see, so to them it is a proposal that lapsed.
"""

from msgspec import to_builtins
from msgspec.structs import replace

from core.cases import Answer, Input, Left, Opened, Tick
from core.effects import Ask, Effect, Outcome, Record, Send, Tell
from core.introductions import meeting as m
from core.introductions import reviews, wire
from core.introductions.meeting import Meeting, Stage
from core.introductions.need import Dropped, LookAgain
from core.introductions.slots import AHEAD, LENGTH
from core.jobs import Scene
from core.messages import Attachment, Phrase, Urgency, phrase
from core.questions import Choice

MOVE_WANTED = "introductions.move_wanted"
_MOVE = Choice("move", Phrase("intro.choice.move"))
_IN = (Choice("yes", Phrase("intro.choice.in")), Choice("no", Phrase("intro.choice.out")))


def decide(meeting: Meeting, input: Input, scene: Scene) -> Outcome:
    match input:
        case wire.Received(_, body):
            return _from_guest(meeting, body, scene)
        case _ if not meeting.is_ahead:
            return reviews.decide(meeting, input, scene)
        case Opened():
            return Outcome(meeting, Record("introductions.proposed"), *_ask(meeting, scene))
        case Answer(person) if person in meeting.no:
            return Outcome(meeting, Tell(person, meeting.status(scene.neighbourhood, person)))
        case Answer(person, choice="yes"):
            return _yes(replace(meeting, yes=(*meeting.yes, person)), person, scene)
        case Answer(person, choice="move"):
            return Outcome(meeting, Record(MOVE_WANTED, {"person": person}))
        case Answer(person) | m.Withdrew(person) | Left(person):
            if meeting.stage is Stage.BOOKED:
                return _call_off(meeting, scene)
            return _no(meeting, person, isinstance(input, Left))
        case m.Moved(at):
            moved = _move(meeting, input, meeting.round + 1, scene)
            told = _write(meeting, scene, wire.Move, at=at, round=meeting.round + 1)
            return Outcome(moved.case, told, *moved.effects)
        case m.Unmoved(person):
            is_asked = meeting.stage is Stage.ASKING and person not in meeting.yes
            again = [ask for ask in _ask(meeting, scene) if is_asked and ask.person == person]
            return Outcome(meeting, Tell(person, Phrase("intro.change.no_time")), *again)
        case Tick() if meeting.stage is Stage.ASKING:
            return _lapse(meeting, scene)
        case Tick() if scene.now < meeting.at:
            return _remind(meeting, scene)
        case Tick():
            return reviews.begin(meeting, scene)
    return Outcome(meeting)


def _ask(meeting: Meeting, scene: Scene) -> list[Ask]:
    here, asker = scene.neighbourhood, meeting.parties[0]
    why = [
        phrase("intro.why.need", name=meeting.name_of(asker.id, here), need=meeting.need)
        if meeting.need
        else phrase("intro.why.no_need", name=meeting.name_of(asker.id, here)),
        *(
            phrase("intro.why.card", name=meeting.name_of(party.id, here), line=party.line)
            for party in (*meeting.parties[1:], asker)
            if party.line
        ),
    ]
    choices = (*_IN, _MOVE) if meeting.round < m.MOST_MOVES else _IN
    key = "intro.ask_again" if meeting.round else "intro.ask"
    return [
        Ask(id, m.MEET, text, choices, meeting.wait_until)
        for id in meeting.neighbours
        if id not in meeting.no
        for text in [phrase(key, plan=meeting.plan(here, id), why=why)]
    ]


def _yes(meeting: Meeting, person: str, scene: Scene) -> Outcome:
    has_all = set(meeting.yes) >= set(meeting.everyone)
    if has_all and not meeting.guest:
        return _book(meeting, scene)
    meeting, told = _yes_to_guest(meeting, scene)
    waiting = Tell(person, phrase("intro.waiting", until=meeting.wait_until))
    return Outcome(meeting, told, None if has_all else waiting)


def _no(meeting: Meeting, person: str, has_left: bool) -> Outcome:
    yes = tuple(id for id in meeting.yes if id != person)
    meeting = replace(meeting, yes=yes, no=(*meeting.no, person))
    if set(meeting.no) >= set(meeting.everyone):
        meeting = replace(meeting, stage=Stage.CALLED_OFF)
    return Outcome(
        meeting,
        None if has_left else Tell(person, Phrase("intro.declined")),
        _to_need(meeting, LookAgain()) if person == meeting.parties[0].id else None,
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
        _write(meeting, scene, wire.CallOff) if may_be_booked_there else None,
        _to_need(meeting, LookAgain()),
    )


def _book(meeting: Meeting, scene: Scene) -> Outcome:
    here, guest = scene.neighbourhood, meeting.guest
    remind_at = meeting.at - m.REMIND_BEFORE
    wait_until = remind_at if remind_at > scene.now else meeting.at + m.REVIEW_AFTER
    meeting = replace(meeting, stage=Stage.BOOKED, was_booked=True, wait_until=wait_until)
    phones = {id: here.people[id].phone for id in meeting.neighbours}
    phones |= {guest.id: guest.phone} if guest else {}
    contacts = {
        id: phrase("intro.contact" if phone else "intro.no_contact", name=name, phone=phone)
        for id, phone in phones.items()
        for name in [meeting.name_of(id, here)]
    }
    told = [
        _invite(
            meeting, id, phrase("intro.booked", plan=meeting.plan(here, id), contacts=theirs), scene
        )
        for id in meeting.neighbours
        for theirs in [[contact for other, contact in contacts.items() if other != id]]
    ]
    return Outcome(meeting, Record("introductions.booked"), *told, _to_need(meeting, Dropped()))


def _remind(meeting: Meeting, scene: Scene) -> Outcome:
    choices = (_MOVE, Choice("no", Phrase("choice.cannot")))
    reminders = [
        Ask(id, m.CHANGE, text, choices, meeting.at, awaited=False)
        for id in meeting.neighbours
        for text in [phrase("intro.reminder", plan=meeting.plan(scene.neighbourhood, id))]
    ]
    return Outcome(replace(meeting, wait_until=meeting.at + m.REVIEW_AFTER), *reminders)


def _unbook(meeting: Meeting, scene: Scene) -> list[Tell]:
    here = scene.neighbourhood
    return [
        _invite(meeting, id, phrase("intro.off", plan=meeting.plan(here, id)), scene, off=True)
        for id in meeting.neighbours
        if meeting.stage is Stage.BOOKED
    ]


def _call_off(meeting: Meeting, scene: Scene, tell_guest: bool = True) -> Outcome:
    return Outcome(
        replace(meeting, stage=Stage.CALLED_OFF),
        Record("introductions.called_off"),
        *_unbook(meeting, scene),
        _write(meeting, scene, wire.CallOff) if tell_guest else None,
    )


def _move(meeting: Meeting, to: m.Moved, round: int, scene: Scene) -> Outcome:
    moved = replace(
        meeting,
        at=to.at,
        stage=Stage.ASKING,
        round=round,
        yes=(),
        wait_until=m.answer_by(to.at, scene.now),
        guest=meeting.guest and replace(meeting.guest, knows_both=False),
    )
    return Outcome(moved, *_unbook(meeting, scene), *_ask(moved, scene))


def _from_guest(meeting: Meeting, body: wire.Body, scene: Scene) -> Outcome:
    guest = meeting.guest
    assert guest, "only a meeting with a guest has an id that a peer can reach"
    match body:
        case wire.Yes(both=True) if meeting.stage is Stage.CALLED_OFF:
            return Outcome(meeting, _write(meeting, scene, wire.CallOff))
        case wire.Yes(at=meeting.at, round=meeting.round) if meeting.stage is Stage.ASKING:
            meeting = replace(meeting, yes=tuple(dict.fromkeys((*meeting.yes, guest.id))))
            if set(meeting.yes) < set(meeting.everyone):
                withdrawn = _write(meeting, scene, wire.CallOff) if body.both else None
                return Outcome(meeting, withdrawn)
            meeting = replace(meeting, guest=replace(guest, phone=body.phone or guest.phone))
            meeting, told = (meeting, None) if guest.knows_both else _yes_to_guest(meeting, scene)
            booked = _book(meeting, scene) if body.both else Outcome(meeting)
            return Outcome(booked.case, told, *booked.effects)
        case wire.Move(at=at, round=round) if meeting.is_ahead and round <= m.MOST_MOVES:
            # If both sides moved it at once, the later time stands on both.
            is_newer = (round, at) > (meeting.round, meeting.at)
            if is_newer and scene.now + m.REMIND_BEFORE < at < scene.now + 2 * AHEAD:
                return _move(meeting, m.Moved(at), round, scene)
        case wire.CallOff() if meeting.stage is Stage.BOOKED:
            return _call_off(meeting, scene, tell_guest=False)
    return Outcome(meeting)


def _yes_to_guest(meeting: Meeting, scene: Scene) -> tuple[Meeting, Effect | None]:
    if meeting.guest is None:
        return meeting, None
    both = meeting.guest.id in meeting.yes
    phone = scene.neighbourhood.people[meeting.neighbours[0]].phone if both else None
    told = _write(
        meeting, scene, wire.Yes, at=meeting.at, round=meeting.round, both=both, phone=phone
    )
    return replace(meeting, guest=replace(meeting.guest, knows_both=both)), told


def _write(
    meeting: Meeting, scene: Scene, kind: type[wire.Body], **fields: object
) -> Effect | None:
    if meeting.guest is None:
        return None
    return wire.Write(
        neighbourhood=scene.neighbourhood.id,
        route=meeting.guest.route,
        body=kind(thread=meeting.guest.thread, **fields),  # type: ignore[arg-type]
        about=meeting.neighbours,
    )


def _to_need(meeting: Meeting, input: Input) -> Send | None:
    return Send(meeting.need_id, input) if meeting.need_id else None


def _invite(meeting: Meeting, to: str, text: Phrase, scene: Scene, off: bool = False) -> Tell:
    event = {
        "uid": scene.case_id,
        "sequence": 2 * meeting.round + off,
        "start": meeting.at,
        "end": meeting.at + LENGTH,
        "summary": phrase("intro.event", names=meeting.others(to, scene.neighbourhood)),
        "place": meeting.venue or scene.neighbourhood.name,
        "cancelled": off,
    }
    # Quiet hours must not send someone to a meeting that is off.
    is_soon = off and meeting.at - scene.now < 2 * m.REMIND_BEFORE
    urgency = Urgency.CHOSEN if is_soon else Urgency.ROUTINE
    return Tell(to, text, urgency, attachment=Attachment("calendar", to_builtins(event)))
