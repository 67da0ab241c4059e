"""One transaction's work: find who is speaking, and pass each turn to the rules."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from core import ids
from core.conversation.picks import who_is_speaking
from core.effects import Effect, Notice, Save, Tell
from core.engine import taps
from core.engine.clerk import Clerk, Rulebook
from core.engine.docket import Docket
from core.jobs import Heard, circumstances_of
from core.messages import Delivery, Message, Phrase, Urgency, audience_of, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Address, Group, Person
from core.ports import Invitation, Receipt
from core.questions import read_button
from core.readings import Kind, Reader, Reading
from core.turns import File, GroupMoved, Join, Line, Tap, Turn, Words

Speaker = tuple[Docket, Person]
NOTHING = (Reading(),)


def stranger_key(turn: Turn) -> str:
    """A stranger is answered once a day, however much they write."""
    day = turn.at.astimezone(UTC).date().isoformat()
    return f"stranger:{ids.keyed_id(str(turn.sender), day)}"


def _is_voice_note(turn: Turn) -> bool:
    return isinstance(turn.body, File) and turn.body.is_audio


class Sitting:
    def __init__(
        self,
        rules: Rulebook,
        reader: Reader,
        now: datetime,
        dockets: dict[str, Docket],
        located: dict[Address, set[str]],
        invitations: dict[str, Invitation],
        seen: set[str],
    ) -> None:
        self.keys: list[str] = []
        self.to_strangers: list[Message] = []
        self._rules = rules
        self._reader = reader
        self._now = now
        self._dockets = dockets
        self._located = located
        self._invitations = invitations
        self._seen = seen
        self._replies: list[Delivery] = []

    def load_cases_for(self, turns: Iterable[Turn]) -> None:
        """Fetch what the turns are likely to need in a few queries, not one each."""
        people: dict[Docket, set[str]] = {}
        cases: dict[Docket, set[str]] = {}
        for turn in turns:
            for docket, person in self._speakers(turn):
                if not isinstance(turn.body, Tap):
                    people.setdefault(docket, set()).add(person.id)
                elif press := read_button(turn.body.data):
                    cases.setdefault(docket, set()).add(press.case_id)
        for docket, person_ids in people.items():
            docket.load_tagged(person_ids)
        for docket, case_ids in cases.items():
            docket.load(case_ids)

    def take(self, item: Turn | Notice) -> Receipt:
        if item.key in self._seen:
            return Receipt()
        self._replies = []
        if isinstance(item, Notice):
            if docket := self._dockets.get(item.neighbourhood):
                self.carry_out(Clerk(self._rules, docket), item.effects)
            self._remember(item.key)
        elif self._turn(item):
            self._remember(item.key)
        return Receipt(tuple(self._replies))

    def apologise(self, item: Turn | Notice) -> Receipt:
        """Set aside a turn that the rules fail on, so that it cannot hold up all later ones."""
        if isinstance(item, Turn):
            for speaker in self._speakers(item)[:1]:
                self._refuse(item, speaker, Phrase("trouble.turn"))
        self._remember(item.key)
        return Receipt(tuple(self._replies))

    def carry_out(self, clerk: Clerk, effects: Iterable[Effect]) -> None:
        clerk.carry_out(effects)
        for message in clerk.replies:
            self._reply(message, clerk.docket.neighbourhood)
        for turn in clerk.again:
            self._turn(turn)

    def _turn(self, turn: Turn) -> bool:
        """False if the turn meant nothing, and so leaves no trace."""
        match turn.body:
            case Tap(data):
                self._tap(turn, data)
            case Join(code):
                self._join(turn, code)
            case GroupMoved(to):
                self._move_group(turn, to)
            case _:
                return self._hear(turn)
        return True

    def _speakers(self, turn: Turn) -> list[Speaker]:
        homes = self._located.get(turn.sender, set())
        if turn.group is not None:
            homes = homes & self._located.get(turn.group, homes)
        if turn.speaker is not None:
            dockets = (self._dockets[id] for id in homes)
            known = ((docket, docket.neighbourhood.people.get(turn.speaker)) for docket in dockets)
            return [(docket, person) for docket, person in known if person]
        return [
            (docket, person)
            for docket in map(self._dockets.__getitem__, sorted(homes))
            for person in docket.neighbourhood.people_at(turn.sender)
        ]

    def _hear(self, turn: Turn) -> bool:
        speakers = self._speakers(turn)
        if not speakers:
            if turn.group is None and (turn.line.is_open or self._remember(stranger_key(turn))):
                self._refuse(turn, None, Phrase("join.stranger"))
            return False
        # From a shared phone, an alarm is taken as the most frail person's rather than held up.
        docket, person = min(speakers, key=lambda speaker: speaker[1].checkin is None)
        readings = self._read(turn, docket.neighbourhood, person)
        meant = [reading for reading in readings if not reading.is_small_talk]
        body = turn.body
        matters = bool(meant) or not isinstance(body, Words) or body.edited
        # A voice note may turn out to be an alarm, so it is asked about only once it is words.
        can_wait = all(r.kind is not Kind.ALARM for r in meant)
        if len(speakers) > 1 and matters and can_wait and not _is_voice_note(turn):
            options = [(docket.neighbourhood, person) for docket, person in speakers]
            question = who_is_speaking(turn, person, options, self._now)
            self.carry_out(Clerk(self._rules, docket, turn, person.id), [question])
            return True

        group = self._group(turn, docket, register=matters)
        heard = Heard(turn, person, group, readings[0])
        overheard = [e for job in self._rules.overhearing for e in job.overhear(heard, docket)]
        if overheard:
            self.carry_out(Clerk(self._rules, docket, turn, person.id), overheard)
        # In private, words that mean nothing alone may be what a case is waiting for.
        if matters or turn.group is None:
            for reading in meant or readings[:1]:
                matters |= self._route(Heard(turn, person, group, reading), docket)
        return matters or bool(overheard)

    def _route(self, heard: Heard, docket: Docket) -> bool:
        for job in self._rules.jobs:
            if (effects := job.route(heard, docket)) is not None:
                self.carry_out(Clerk(self._rules, docket, heard.turn, heard.person.id), effects)
                return True
        return False

    def _read(self, turn: Turn, neighbourhood: Neighbourhood, person: Person) -> Sequence[Reading]:
        words = turn.body
        if not isinstance(words, Words):
            return NOTHING
        return words.readings or self._reader(
            words.text, circumstances_of(turn, neighbourhood, person)
        )

    def _group(self, turn: Turn, docket: Docket, register: bool) -> Group | None:
        if turn.group is None:
            return None
        if known := docket.neighbourhood.group_at(turn.group):
            return known
        group = Group(id=ids.new_id(self._now), address=turn.group, title=turn.group_title)
        if register:
            Clerk(self._rules, docket).carry_out([Save(group)])
            self._located[turn.group] = {docket.neighbourhood.id}
        return group

    def _tap(self, turn: Turn, data: str) -> None:
        speakers, press = self._speakers(turn), read_button(data)
        for docket, _ in speakers if press else ():
            if press and (file := docket.get(press.case_id)):
                here = {person.id: person for other, person in speakers if other is docket}
                person = here.get(taps.asked_of(file, press) or "") or next(iter(here.values()))
                clerk = Clerk(self._rules, docket, turn, person.id)
                refusal = taps.press_button(clerk, file, press, here)
                # Words that waited for this answer are now answered the way the answer came.
                clerk.again[:] = [replace(again, line=turn.line) for again in clerk.again]
                self.carry_out(clerk, ())
                if refusal:
                    self._refuse(turn, (docket, person), refusal)
                return
        if speakers:
            self._refuse(turn, speakers[0], taps.UNKNOWN)
        else:
            self._refuse(turn, None, taps.NOT_YOURS)

    def _join(self, turn: Turn, code: str) -> None:
        invitation = self._invitations.pop(code, None)
        docket = self._dockets[invitation.neighbourhood_id] if invitation else None
        person = invitation and docket and docket.neighbourhood.people.get(invitation.person_id)
        if not (invitation and docket and person and invitation.until > self._now):
            if speakers := self._speakers(turn):
                self._refuse(turn, speakers[0], phrase("join.already", name=speakers[0][1].name))
            elif turn.line.is_open or self._remember(f"{stranger_key(turn)}:join"):
                self._refuse(turn, None, Phrase("join.bad_code"))
            return
        docket.changes.used_invites.append(code)
        others = (old for old in person.linked if old.channel != turn.sender.channel)
        self._located.setdefault(turn.sender, set()).add(invitation.neighbourhood_id)
        welcome = phrase("join.welcome", name=person.name, place=docket.neighbourhood.name)
        self.carry_out(
            Clerk(self._rules, docket, turn, person.id),
            [Tell(person.id, welcome), Save(replace(person, linked=(turn.sender, *others)))],
        )

    def _move_group(self, turn: Turn, to: Address) -> None:
        old = turn.group or turn.sender
        for id in self._located.get(old, ()):
            docket = self._dockets[id]
            if group := docket.neighbourhood.group_at(old):
                Clerk(self._rules, docket).carry_out([Save(replace(group, address=to))])
                self._located[to] = {id}

    def _refuse(self, turn: Turn, speaker: Speaker | None, text: Phrase) -> None:
        to = speaker[1].id if speaker else None
        message = Message(text=text, to=to, via=turn.sender, urgency=Urgency.REPLY)
        if turn.line is not Line.CLOSED:
            self._reply(message, speaker[0].neighbourhood if speaker else None)
        elif speaker:
            speaker[0].changes.messages.append(message)
        else:
            self.to_strangers.append(message)

    def _reply(self, message: Message, neighbourhood: Neighbourhood | None) -> None:
        assert message.via is not None
        audience = audience_of(neighbourhood, message.to)
        self._replies.append(Delivery(message, message.via, audience, self._now))

    def _remember(self, key: str) -> bool:
        """False if the key was seen before."""
        if key in self._seen:
            return False
        self._seen.add(key)
        self.keys.append(key)
        return True
