"""What people ask about themselves: their settings, their channels and their data."""

from collections.abc import Sequence

from core import ids
from core.cases import Tick
from core.effects import Effect, Record, Save, Send, Start, Tell
from core.errors import InputError
from core.jobs import Files, Heard, Job
from core.membership import claims, forgetting
from core.membership.forgetting import Forgetting
from core.membership.holdings import SendData
from core.membership.invitations import SendInvitation
from core.membership.preferences import Choose, Preference, channel_name, describe, settings_of
from core.membership.references import answering_to, label
from core.messages import Phrase, phrase
from core.people import PERSON_SAVED, SECRETARIES, Person
from core.reach.ways import Ways
from core.turns import Words

_PREFERENCES = {preference.value: preference for preference in Preference}


class Membership(Job):
    cases = {Forgetting: forgetting.decide, claims.Vouching: claims.decide}
    follows = frozenset({forgetting.ERASURE_FAILED, PERSON_SAVED})

    def __init__(self, choose: Choose) -> None:
        self._choose = choose

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        if event.event == PERSON_SAVED:
            person = files.neighbourhood.people.get(event.facts["person"])
            return claims.ask_about_claims(person, files.now) if person else ()
        secretaries = files.neighbourhood.with_role(*SECRETARIES)
        return [Tell(person.id, Phrase("privacy.forget.failed")) for person in secretaries]

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        command, turn, me = heard.reading.command, heard.turn, heard.person
        words = turn.body
        if command is None or not isinstance(words, Words):
            return None
        by_slash = words.text.lstrip().startswith("/")
        if heard.group and not by_slash:  # there, "speak in Hindi" is said to a neighbour
            return None
        here = files.neighbourhood
        match command:
            case "settings":
                return [Tell(me.id, phrase("member.settings", settings=settings_of(me, here)))]
            case "link":
                return [_invitation(me, heard, files)]
            case "invite":
                return [_invite_another(heard, files)]
            case "mydata":
                via = None if turn.line.is_open else turn.sender
                send = SendData(key=_key(heard), neighbourhood=here.id, person=me.id, via=via)
                return [send] if via else [send, Tell(me.id, Phrase("privacy.data.on_its_way"))]
            case "forgetme":
                until = files.now + forgetting.PATIENCE
                earlier = (Send(id, Tick()) for id in heard.cases(files, Forgetting))
                return [*earlier, Start(Forgetting(person=me.id, via=turn.sender, until=until))]
            case _ if command in _PREFERENCES:
                preference, rest = _PREFERENCES[command], heard.reading.title
                said = rest if by_slash or preference is Preference.ZONE else words.text
                return self._prefer(me, preference, said, files)
        return None

    def _prefer(self, me: Person, preference: Preference, said: str, files: Files) -> list[Effect]:
        here = files.neighbourhood
        try:
            me = self._choose(me, preference, said)
        except InputError:
            how = Phrase(f"member.how.{preference.value}")
            now = describe(preference, me, here)
            return [Tell(me.id, phrase("member.unclear", setting=now, how=how))]
        note = None
        if preference is Preference.QUIET:
            note = Phrase("member.quiet_note")
        elif preference is Preference.CHANNELS:
            usable = {route.channel for route in here.policy(Ways).routes(me)}
            if missing := [channel_name(each) for each in me.channel_order if each not in usable]:
                note = phrase("member.not_linked", channels=missing)
        told = phrase("member.set", setting=describe(preference, me, here), note=note)
        return [Save(me), Tell(me.id, told)]


def _key(heard: Heard) -> str:
    return ids.keyed_id(heard.turn.key, heard.reading.command or "")


def _invitation(person: Person, heard: Heard, files: Files) -> Effect:
    me, turn = heard.person.id, heard.turn
    if turn.line.is_open:  # anyone in the room can hear, and a caller's number can be faked
        return Tell(me, Phrase("member.link.in_writing"))
    here = files.neighbourhood.id
    return SendInvitation(
        key=_key(heard), neighbourhood=here, person=me, invited=person.id, via=turn.sender
    )


def _invite_another(heard: Heard, files: Files) -> Effect:
    me, here, name = heard.person, files.neighbourhood, heard.reading.title
    if not me.has_role(*SECRETARIES):
        return Tell(me.id, Phrase("member.invite.secretary_only"))
    match answering_to(here, name):
        case []:
            return Tell(me.id, Phrase("member.invite.who"))
        case [person]:
            return _invitation(person, heard, files)
        case several:
            names = (label(here, person) for person in several)
            return Tell(me.id, phrase("member.invite.which", names=names))
