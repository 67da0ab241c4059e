"""How an address comes to belong to a person or a group."""

from itertools import chain, count

from msgspec.structs import replace

from core import ids
from core.effects import Record, Save, Tell
from core.engine.docket import Docket
from core.engine.sitting import Sitting, Speaker
from core.membership import claims
from core.membership.references import answering_to
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import WALKED_IN, Address, Group, Person
from core.turns import Turn

LONGEST_NAME = 60


def by_invitation(sitting: Sitting, turn: Turn, code: str) -> None:
    invitation = sitting.invitations.pop(code, None)
    if invitation and invitation.until > sitting.now:
        docket = sitting.dockets[invitation.neighbourhood_id]
        if person := docket.neighbourhood.people.get(invitation.person_id):
            docket.changes.used_invites.append(code)
            sitting.located.setdefault(turn.sender, set()).add(invitation.neighbourhood_id)
            _join(sitting, turn, (docket, person), invitation.trusted)
            return
    if speakers := sitting.speakers(turn):
        sitting.refuse(turn, speakers[0], phrase("join.already", name=speakers[0][1].name))
    else:
        sitting.refuse(turn, None, Phrase("join.bad_code"))


def _join(sitting: Sitting, turn: Turn, speaker: Speaker, trusted: bool) -> None:
    docket, person = speaker
    joined = person.reached_by(turn.sender) if trusted else claims.proposed(person, turn.sender)
    if joined.claim_at(turn.sender):
        sitting.carry_out(docket, [Save(joined)])  # not as their turn: the old address is asked
        ask_to_wait(sitting, turn, (docket, joined))
        return
    if trusted and person.is_known:
        waiting = tuple(claim for claim in joined.claims if claim.way != turn.sender)
        joined = replace(joined, claims=waiting, unchecked=())
    welcome = phrase("join.welcome", name=person.name, place=docket.neighbourhood.name)
    sitting.carry_out(docket, [Tell(person.id, welcome), Save(joined)], turn, person)


def ask_to_wait(sitting: Sitting, turn: Turn, speaker: Speaker) -> None:
    docket, person = speaker
    claim = person.claim_at(turn.sender)
    if claim and (file := docket.get(claims.case_id(claim))):
        until = file.opened_at + claims.WAIT
        sitting.refuse(turn, speaker, claims.why_wait(person, until, docket.neighbourhood))


def note_heard(sitting: Sitting, turn: Turn) -> None:
    """From now on they have a past, which no new address inherits unasked."""
    for docket, person in sitting.speakers(turn):
        if (person.is_known and not person.unchecked) or turn.sender not in person.addresses():
            continue
        if not person.is_known:
            docket.neighbourhood.put(person := replace(person, heard=True))
            docket.changes.members.add(person.id)
        if turn.group is None and not turn.line.is_open:
            sitting.carry_out(docket, claims.ask_about_unchecked(person, turn.sender, sitting.now))


def newcomer(sitting: Sitting, turn: Turn) -> Speaker | None:
    """Who an unknown sender would be, if they wrote in a group whose members may join."""
    for id in sitting.located.get(turn.group, ()) if turn.group else ():
        docket = sitting.dockets[id]
        group = docket.neighbourhood.group_at(turn.group) if turn.group else None
        if group and group.open and (name := " ".join(turn.sender_name.split())[:LONGEST_NAME]):
            name = _unlike_others(name, docket.neighbourhood)
            return docket, Person(id=ids.new_id(sitting.now), name=name, linked=(turn.sender,))
    return None


def _unlike_others(name: str, here: Neighbourhood) -> str:
    """The roster gives posts by name, so a namesake would become someone's contact or responder."""
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(each for each in names if not answering_to(here, each))


def admit(sitting: Sitting, turn: Turn, speaker: Speaker, group: Group) -> None:
    docket, person = speaker
    sitting.located.setdefault(turn.sender, set()).add(docket.neighbourhood.id)
    walked_in = Record(WALKED_IN, {"person": person.id, "group": group.id})
    sitting.carry_out(docket, [Save(person), walked_in], turn, person)


def group_of(sitting: Sitting, turn: Turn, docket: Docket, remember: bool) -> Group | None:
    """A group is stored only once something is said in it that matters."""
    if turn.group is None:
        return None
    if known := docket.neighbourhood.group_at(turn.group):
        return known
    group = Group(id=ids.new_id(sitting.now), address=turn.group, title=turn.group_title)
    if remember:
        sitting.carry_out(docket, [Save(group)])
        sitting.located[turn.group] = {docket.neighbourhood.id}
    return group


def move_group(sitting: Sitting, turn: Turn, to: Address) -> None:
    for id in sitting.located.get(turn.sender, ()):
        docket = sitting.dockets[id]
        if group := docket.neighbourhood.group_at(turn.sender):
            sitting.carry_out(docket, [Save(replace(group, address=to))])
            sitting.located[to] = {id}
