"""What happens to a meeting, whether a person here or a peer set it off."""

from msgspec import to_builtins
from msgspec.structs import replace

from core.cases import Input
from core.effects import Ask, Effect, Outcome, Record, Send, Tell
from core.introductions import meeting as m
from core.introductions import wire
from core.introductions.meeting import Meeting, Stage
from core.introductions.need import Dropped
from core.introductions.slots import LENGTH
from core.jobs import Scene
from core.messages import Attachment, Phrase, Urgency, phrase
from core.neighbourhoods import Neighbourhood
from core.questions import Choice

_MOVE = Choice("move", Phrase("intro.choice.move"))
_IN = (Choice("yes", Phrase("intro.choice.in")), Choice("no", Phrase("intro.choice.out")))
_OFF_OR_KEEP = (
    Choice("no", Phrase("intro.choice.call_off")),
    Choice("keep", Phrase("intro.choice.keep")),
)


def ask(meeting: Meeting, scene: Scene) -> list[Ask]:
    here = scene.neighbourhood
    choices = (*_IN, _MOVE) if meeting.round < m.MOST_MOVES else _IN
    key = "intro.ask_again" if meeting.round else "intro.ask"
    return [
        Ask(id, m.MEET, text, choices, meeting.wait_until)
        for id in meeting.neighbours
        if id not in meeting.no
        for text in [phrase(key, plan=meeting.plan(here, id), why=_why(meeting, id, here))]
    ]


def _why(meeting: Meeting, reader: str, here: Neighbourhood) -> list[Phrase]:
    def of(party: m.Party, what: str) -> Phrase:
        key = f"intro.why.own_{what}" if party.id == reader else f"intro.why.{what}"
        return phrase(key, name=meeting.name_of(party.id, here), need=meeting.need, line=party.line)

    asker, *others = meeting.parties
    cards = (of(party, "card") for party in (*others, asker) if party.line)
    return [of(asker, "need" if meeting.need else "no_need"), *cards]


def rethink(meeting: Meeting, thoughts: m.SecondThoughts, scene: Scene) -> Ask:
    """Loose words change nothing by themselves."""
    status, at = meeting.status(scene.neighbourhood, thoughts.person), thoughts.at
    text = phrase("intro.rethink_at" if at else "intro.rethink", status=status, when=at)
    move = Choice("move", Phrase("intro.choice.suggest"), at.isoformat()) if at else _MOVE
    choices = (move, *_OFF_OR_KEEP) if meeting.round < m.MOST_MOVES else _OFF_OR_KEEP
    return Ask(thoughts.person, m.RETHINK, text, choices, meeting.at, awaited=False)


def waiting(meeting: Meeting, person: str) -> Ask:
    """A yes can be taken back before it shares their number."""
    text = phrase("intro.waiting", until=meeting.wait_until)
    take_back = Choice("no", Phrase("intro.choice.take_back"))
    return Ask(person, m.RETHINK, text, (take_back,), meeting.wait_until, awaited=False)


def book(meeting: Meeting, scene: Scene) -> Outcome:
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
    return Outcome(meeting, Record("introductions.booked"), *told, to_need(meeting, Dropped()))


def remind(meeting: Meeting, scene: Scene) -> Outcome:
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


def call_off(meeting: Meeting, scene: Scene, tell_guest: bool = True) -> Outcome:
    return Outcome(
        replace(meeting, stage=Stage.CALLED_OFF),
        Record("introductions.called_off"),
        *_unbook(meeting, scene),
        write(meeting, scene, wire.CallOff) if tell_guest else None,
    )


def move(meeting: Meeting, to: m.Moved, round: int, scene: Scene) -> Outcome:
    moved = replace(
        meeting,
        at=to.at,
        stage=Stage.ASKING,
        round=round,
        yes=(),
        wait_until=m.answer_by(to.at, scene.now),
        guest=meeting.guest and replace(meeting.guest, knows_both=False),
    )
    return Outcome(moved, *_unbook(meeting, scene), *ask(moved, scene))


def yes_to_guest(meeting: Meeting, scene: Scene) -> tuple[Meeting, Effect | None]:
    if meeting.guest is None:
        return meeting, None
    both = meeting.guest.id in meeting.yes
    is_direct = len(meeting.guest.route) == 1  # an install on the way can read what it relays
    phone = scene.neighbourhood.people[meeting.neighbours[0]].phone if both and is_direct else None
    told = write(
        meeting, scene, wire.Yes, at=meeting.at, round=meeting.round, both=both, phone=phone
    )
    return replace(meeting, guest=replace(meeting.guest, knows_both=both)), told


def write(meeting: Meeting, scene: Scene, kind: type[wire.Body], **fields: object) -> Effect | None:
    if meeting.guest is None:
        return None
    return wire.Write(
        neighbourhood=scene.neighbourhood.id,
        route=meeting.guest.route,
        body=kind(thread=meeting.guest.thread, **fields),  # type: ignore[arg-type]
        about=meeting.neighbours,
    )


def to_need(meeting: Meeting, input: Input) -> Send | None:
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
