"""Joining, leaving and muting a circle. Nobody is put in one without a button."""

from datetime import timedelta

from msgspec.structs import replace

from core.cases import Input
from core.circles import circle as circles
from core.circles.circle import Circle, Invitation
from core.effects import Ask, Outcome, Record, Remove, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.questions import Choice
from core.reach.ways import if_reached, those_reached

PATIENCE = timedelta(days=7)


class InviteToCircle(Input, frozen=True):
    people: tuple[str, ...]
    by: str


class Knock(Input, frozen=True):
    person: str


class Leave(Input, frozen=True):
    person: str


class Mute(Input, frozen=True):
    person: str
    muted: bool


class SetDigest(Input, frozen=True):
    by: str
    digest: bool


def invite(circle: Circle, invite: InviteToCircle, scene: Scene) -> Outcome:
    name_of, until = scene.neighbourhood.name_of, scene.now + PATIENCE
    new = [person for person in dict.fromkeys(invite.people) if person not in circle.members]
    others = (each for each in circle.invitations if each.person not in new)
    text = phrase("circle.invitation", name=name_of(invite.by), circle=circle.name)
    choices = (
        Choice("yes", Phrase("choice.join_circle")),
        Choice("no", Phrase("choice.no_thanks")),
    )
    told = those_reached(scene.neighbourhood, new, "circle.invited", circle=circle.name)
    return Outcome(
        replace(circle, invitations=(*others, *(Invitation(each, each, until) for each in new))),
        Tell(invite.by, told if new else phrase("circle.ready", circle=circle.name)),
        *(Ask(person, person, text, choices, until) for person in new),
    )


def knock(circle: Circle, person: str, scene: Scene) -> Outcome:
    if person in circle.members:
        return Outcome(circle, Tell(person, phrase("circle.ready", circle=circle.name)))
    name_of, host, until = scene.neighbourhood.name_of, circle.members[0], scene.now + PATIENCE
    knocked = phrase("circle.knocked", name=name_of(host), circle=circle.name)
    waiting = Tell(person, if_reached(scene.neighbourhood, host, knocked))
    earlier = _invitation(circle, person)
    if earlier and earlier.asked == person:
        return answer(circle, person, True, scene)
    if earlier:
        return Outcome(circle, waiting)
    text = phrase("circle.knock", name=name_of(person), circle=circle.name)
    return Outcome(
        replace(circle, invitations=(*circle.invitations, Invitation(person, host, until))),
        waiting,
        Ask(host, person, text, (Choice("yes"), Choice("no")), until),
    )


def answer(circle: Circle, person: str, yes: bool, scene: Scene) -> Outcome:
    invitation = _invitation(circle, person)
    circle = replace(circle, invitations=tuple(i for i in circle.invitations if i.person != person))
    if not yes:
        knocked = invitation is not None and invitation.asked != person
        refused = Tell(person, phrase("circle.not_admitted", circle=circle.name))
        return Outcome(circle, refused if knocked else None)
    circle = replace(circle, members=(*circle.members, person))
    key = "circle.welcome_digest" if circle.gets_digest else "circle.welcome"
    names = map(scene.neighbourhood.name_of, circle.members)
    welcome = Tell(person, phrase(key, circle=circle.name, names=names))
    return Outcome(circle, Record("circle.joined", {"person": person}), welcome)


def leave(circle: Circle, person: str, scene: Scene) -> Outcome:
    members = tuple(member for member in circle.members if member != person)
    circle = replace(
        circle,
        members=members,
        muted=tuple(member for member in circle.muted if member != person),
        invitations=tuple(
            i for i in circle.invitations if members and person not in (i.person, i.asked)
        ),
        held=tuple(post for post in circle.held if members and post.author != person),
    )
    left = Record("circle.left", {"person": person})
    return Outcome(circle, left, None if members else Remove(scene.case_id))


def mute(circle: Circle, mute: Mute) -> Outcome:
    muted = tuple(member for member in circle.muted if member != mute.person)
    told = phrase("circle.muted" if mute.muted else "circle.unmuted", circle=circle.name)
    circle = replace(circle, muted=(*muted, mute.person) if mute.muted else muted)
    return Outcome(circle, Tell(mute.person, told))


def on_timer(circle: Circle, scene: Scene) -> Outcome:
    outcome: Outcome = Outcome(circle)
    if circle.digest_at and circle.digest_at <= scene.now:
        outcome = circles.send_digest(circle)
    for invitation in circle.invitations:
        if invitation.until <= scene.now:
            assert isinstance(outcome.case, Circle)
            lapsed = answer(outcome.case, invitation.person, False, scene)
            outcome = Outcome(lapsed.case, *outcome.effects, *lapsed.effects)
    return outcome


def _invitation(circle: Circle, person: str) -> Invitation | None:
    return next((each for each in circle.invitations if each.person == person), None)
