"""A call for help. When in doubt, two reports are two emergencies."""

from collections.abc import Sequence
from datetime import timedelta

from core.cases import EMERGENCIES
from core.checkins import carers, days
from core.checkins.checkin import CheckIn, Raise
from core.checkins.hearing import whom
from core.checkins.ladder import Worry
from core.effects import Effect, Send, Start
from core.hints import Hint, Hints
from core.jobs import Files, Heard, cases_tagged
from core.people import Person
from core.turns import Words

LONGEST_QUOTE = 300
SOS = "/sos "
SAME_EMERGENCY = timedelta(minutes=30)


def call_for_help(heard: Heard, files: Files, hints: Hints) -> Sequence[Effect]:
    reading, me, body = heard.reading, heard.person, heard.turn.body
    subject = _asked_about(heard, files, hints) or _in_trouble(heard, files, hints)
    raised = Raise(
        Worry.HELP,
        me.id,
        (body.text.removeprefix(SOS) if isinstance(body, Words) else reading.title)[:LONGEST_QUOTE],
        reading.place,
        on_a_call=heard.turn.sender.channel == "call",
        # Whoever has fallen in an elder's home, her family should know.
        about_a_stranger=subject is None and me.checkin is None,
    )
    if subject is None and (same := _same_emergency(heard, files, hints)):
        return [Send(same, raised)]
    return raise_for(subject or me, raised, files)


def raise_for(elder: Person, raised: Raise, files: Files) -> Sequence[Effect]:
    if open_ones := whom.open_checkins(elder.id, files):
        worst = max(open_ones, key=lambda id: (open_ones[id].is_emergency, open_ones[id].is_alarm))
        return [Send(worst, raised)]
    plan, today = whom.plan_of(elder.id, files), whom.today_of(elder, files)
    declined = plan.responders_declined if plan else ()
    responders = tuple(carers.responders(files.neighbourhood, elder, declined))
    checkin, id = days.new_checkin(elder, today, files.now, responders)
    return [Start(checkin, id), Send(id, raised)]


def _asked_about(heard: Heard, files: Files, hints: Hints) -> Person | None:
    """A bare "help", by a check-in's button or in reply to its message, is for its person."""
    reading, file = heard.reading, files.get(heard.turn.about) if heard.turn.about else None
    is_bare = not (reading.person or reading.place or hints.is_in(Hint.MYSELF, reading.title))
    if is_bare and file and isinstance(file.case, CheckIn):
        return files.neighbourhood.people.get(file.case.elder)
    return None


def _in_trouble(heard: Heard, files: Files, hints: Hints) -> Person | None:
    """None if the words are about a danger, or about someone who cannot be told from them."""
    me, here, name = heard.person, files.neighbourhood, heard.reading.person
    named, residents = here.named(name or ""), whom.living_at(heard.reading.place, files)
    is_of_myself = name is None and hints.is_in(Hint.MYSELF, heard.reading.title)
    if residents and me not in residents and not is_of_myself and len(named) != 1:
        return next((person for person in named if person in residents), residents[0])
    if name is None and _is_forwarded(heard):
        return None
    if name is None:
        return None if heard.reading.place and not is_of_myself and me.checkin is None else me
    if len(named) > 1:
        named = [person for person in named if person.checkin]
    elif not named and hints.is_just(Hint.SPOKEN_OF, name):
        looking_in_on = {each.elder for each in heard.cases(files, CheckIn).values()} - {me.id}
        named = [here.people[id] for id in looking_in_on] or whom.in_my_care(me, files)
    elif not named and hints.is_just(Hint.PARENT, name):
        named = whom.in_my_care(me, files)
    return named[0] if len(named) == 1 else None


def _same_emergency(heard: Heard, files: Files, hints: Hints) -> str | None:
    """The one that is at the same place or, in a group, the only one that "she" can mean."""
    place, name = (heard.reading.place or "").casefold(), heard.reading.person
    if name and not (hints.is_just(Hint.SPOKEN_OF, name) or hints.is_just(Hint.ANYONE, name)):
        return None
    places = {
        id: (checkin.climb.place or "").casefold()
        for id, checkin in cases_tagged(files, EMERGENCIES, CheckIn).items()
        if files.now - checkin.climb.since < SAME_EMERGENCY
    }
    if place:
        return next((id for id in places if places[id] == place), None)
    is_her = heard.group and name and hints.is_just(Hint.SPOKEN_OF, name)
    return next(iter(places)) if is_her and len(places) == 1 else None


def _is_forwarded(heard: Heard) -> bool:
    return isinstance(heard.turn.body, Words) and heard.turn.body.forwarded
