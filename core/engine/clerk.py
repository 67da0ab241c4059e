"""Carries out the effects of one turn, notice or timer."""

from collections.abc import Iterable

from msgspec.structs import replace

from core import effects as fx
from core import ids
from core.cases import CaseFile, Input, Left, Opened, Tick
from core.conversation import picks
from core.engine import asking
from core.engine.docket import Docket
from core.engine.rulebook import BrokenRule, Rulebook
from core.jobs import Scene
from core.messages import Form, Message, Phrase, Urgency
from core.neighbourhoods import Policy
from core.people import PERSON_REMOVED, PERSON_SAVED, Group, Person
from core.turns import Line, Turn, Words

LONGEST_QUOTE = 500


class Clerk:
    def __init__(
        self, rules: Rulebook, docket: Docket, turn: Turn | None = None, speaker: str | None = None
    ) -> None:
        self.docket = docket
        self.replies: list[Message] = []
        """Direct replies that the channel will say itself, on its open line."""
        self.again: list[Turn] = []
        self._rules = rules
        self._turn = turn
        self._speaker = speaker
        self._trace = ids.new_id(docket.now)

    def carry_out(self, effects: Iterable[fx.Effect], file: CaseFile | None = None) -> None:
        docket, changes = self.docket, self.docket.changes
        case_id = file.id if file else None
        events: list[fx.Record] = []
        for effect in effects:
            match effect:
                case fx.Start(case, id):
                    if id is None or docket.get(id) is None:
                        trace = file.trace if file else self._trace
                        opened = CaseFile(id or ids.new_id(docket.now), trace, docket.now, case)
                        self.decide(opened, Opened())
                case fx.Record():
                    events.append(self._record(effect, file))
                case fx.Send(to, input):
                    if recipient := docket.get(to):
                        self.decide(recipient, input)
                case fx.Tell(to, text, urgency, silent, topic, via, fleeting, attachment):
                    self.post(
                        Message(
                            to=to,
                            text=text,
                            urgency=urgency,
                            silent=silent,
                            case_id=case_id,
                            topic=topic,
                            via=via,
                            fleeting=fleeting,
                            attachment=attachment,
                        )
                    )
                case fx.React(group, ref):
                    reaction = Phrase("reaction.noted")
                    self.post(
                        Message(
                            to=group,
                            text=reaction,
                            form=Form.REACTION,
                            ref=ref,
                            urgency=Urgency.REPLY,
                        )
                    )
                case fx.AskAgain():
                    if copy := asking.repeat(docket, effect):
                        self.post(copy)
                case fx.Card(group, text) if case_id:
                    slot = f"card:{group}"
                    docket.withdraw(case_id, slot)
                    self.post(
                        Message(
                            to=group,
                            text=text,
                            form=Form.CARD,
                            case_id=case_id,
                            slot=slot,
                            urgency=Urgency.REPLY,
                            silent=True,
                        )
                    )
                case fx.Hear(turn):
                    self.again.append(turn)
                case fx.Errand():
                    changes.errands.append(effect)
                case fx.Save(what):
                    events += self._save(what)
                case fx.Remove(member_id):
                    events += self._remove(member_id)
                case fx.Invite():
                    changes.invites.append(effect)
                case _:
                    raise BrokenRule(f"only a case can use {type(effect).__name__}")
        if saved := [event.facts["person"] for event in events if event.event == PERSON_SAVED]:
            own = (kind.id_for(person) for kind in self._rules.decide for person in saved)
            docket.expect(set(filter(None, own)))
        # Followers come last, so that they see all of a change, such as a whole roster.
        for event in events:
            for job in self._rules.followers.get(event.event, ()):
                self.carry_out(job.on_event(event, docket))

    def decide(self, file: CaseFile, input: Input) -> None:
        docket = self.docket
        scene = Scene(docket.now, docket.neighbourhood, file.id, ids.new_secret())
        outcome = self._rules.decide[type(file.case)](file.case, input, scene)
        case, standing = outcome.case, outcome.case.standing()
        if standing.wake_at is None:
            if standing.waiting_for:
                raise BrokenRule(f"a {case.kind} waits for someone and has no timer")
        elif standing.wake_at <= docket.now and isinstance(input, Tick):
            raise BrokenRule(f"a {case.kind} did not move its timer on")

        file = asking.close_stale(docket, replace(file, case=case))
        # Questions are filed first, since the other effects may come back to this case.
        rest: list[fx.Effect] = []
        asked: list[Message] = []
        for effect in outcome.effects:
            if isinstance(effect, fx.Ask):
                file, message = asking.pose(docket, file, effect)
                asked.append(message)
            else:
                rest.append(effect)
        docket.put(file, standing)
        self.carry_out(rest, file)
        if asked:
            still_open = {question.ref for question in docket.memory.files[file.id].questions}
            for message in asked:
                if message.slot in still_open:
                    self.post(message)

    def post(self, message: Message) -> None:
        turn, file = self._turn, self.docket.memory.files.get(message.case_id or "")
        message = replace(message, trace=file.trace if file else self._trace)
        is_reply = message.to == self._speaker and message.form is Form.NEW
        if turn and is_reply and message.via in (None, turn.sender):
            urgency = min(message.urgency, Urgency.REPLY)
            message = replace(message, urgency=urgency, via=turn.sender)
            if turn.line.is_open:
                self.replies.append(message)
                if turn.line is Line.OPEN or not message.awaited or message.topic == picks.TOPIC:
                    return
        self.docket.changes.messages.append(message)
        person = self.docket.neighbourhood.people.get(message.to or "")
        if person and person.claims and message.is_vital and not (turn and is_reply):
            # Their old phone may really be lost. With no topic, a failure here tells no case.
            copy = replace(message, to_claimant=True, via=None, topic=None)
            self.docket.changes.messages.append(copy)

    def _record(self, event: fx.Record, file: CaseFile | None = None) -> fx.Record:
        trace, case_id = (file.trace, file.id) if file else (self._trace, None)
        facts, turn = event.facts, self._turn
        if file and file.case.is_quoted() and turn and isinstance(turn.body, Words):
            facts = {
                **facts,
                "said_in_group" if turn.group else "said": turn.body.text[:LONGEST_QUOTE],
            }
        if event.kept:
            self.docket.record(event.event, facts, trace, case_id, self._speaker)
        return replace(event, case_id=case_id)

    def _save(self, what: Person | Group | Policy) -> list[fx.Record]:
        changes = self.docket.changes
        if isinstance(what, Policy):
            changes.neighbourhood.adopt(what)
            changes.settings_changed = True
            return [self._record(fx.Record("settings.changed", {what.section: what}))]
        changes.neighbourhood.put(what)
        changes.members.add(what.id)
        saved = fx.Record(PERSON_SAVED, {"person": what.id})
        return [self._record(saved)] if isinstance(what, Person) else []

    def _remove(self, member_id: str) -> list[fx.Record]:
        # The cases hear first, while the name is still known.
        live = self.docket.tagged(member_id)
        self.carry_out(fx.Send(file.id, Left(member_id)) for file in live)
        was_person = member_id in self.docket.neighbourhood.people
        self.docket.neighbourhood.remove(member_id)
        self.docket.changes.members.add(member_id)
        removed = fx.Record(PERSON_REMOVED, {"person": member_id})
        return [self._record(removed)] if was_person else []
