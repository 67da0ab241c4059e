from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core.cases import PUBLIC, Answer, Case, Input, Opened, Standing, State, Tick
from core.effects import Ask, Effect, Favour, Outcome, Record, Save, Start, Tell
from core.jobs import Files, Heard, Job, Scene
from core.messages import Phrase, Urgency, phrase
from core.people import SECRETARIES, WALKED_IN, Group, Role
from core.questions import Choice
from core.reach.ways import if_reached
from core.turns import Added

PATIENCE = timedelta(days=2)


class SendPin(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "send_pin"


class Opening(Case, frozen=True, kw_only=True):
    """Anyone can be the admin of some group, so a secretary's button lets its members in."""

    kind: ClassVar[str] = "group_opening"
    listed: ClassVar[bool] = False

    group: str
    admin: str
    approver: str
    until: datetime | None

    def standing(self) -> Standing:
        waiting = (self.approver,) if self.until else ()
        state = State.PROPOSED if self.until else State.DONE
        return Standing(state=state, people=waiting, waiting_for=waiting, wake_at=self.until)

    def terms(self, topic: str) -> object:
        return self.group if self.until else None


def decide(case: Opening, input: Input, scene: Scene) -> Outcome:
    group = scene.neighbourhood.groups.get(case.group)
    over = replace(case, until=None)
    match input:
        case Opened() if group and case.until:
            name = scene.neighbourhood.name_of(case.admin)
            text = phrase("group.open_question", name=name, group=group.title)
            choices = (Choice("yes"), Choice("no"))
            return Outcome(case, Ask(case.approver, "open", text, choices, case.until))
        case Answer(choice="yes") if group:
            news = Tell(group.id, Phrase("group.opened"), Urgency.REPLY)
            opened = Record("group.opened", {"group": group.id})
            return Outcome(over, Save(replace(group, open=True)), opened, news)
        case Answer() | Tick() if group:
            return Outcome(over, Tell(case.admin, phrase("group.not_opened", group=group.title)))
    return Outcome(over)


class Groups(Job):
    cases = {Opening: decide}
    follows = frozenset({WALKED_IN})

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        group, body, command = heard.group, heard.turn.body, heard.reading.command
        if command == "status":
            return [Tell(heard.person.id, status_text(files))]
        if command == "pin":
            turn, here = heard.turn, files.neighbourhood.id
            return [
                SendPin(key=turn.key, neighbourhood=here, person=heard.person.id, via=turn.sender)
            ]
        if group is None:
            return None
        if isinstance(body, Added):
            hello = Phrase("group.hello" if body.hears_all else "group.hello_deaf")
            return [Tell(group.id, hello, Urgency.REPLY)]
        if command == "join":
            return []
        return _open_or_close(heard, group, files) if command in ("open", "close") else None

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        here = files.neighbourhood
        name, group = here.name_of(event.facts["person"]), here.groups[event.facts["group"]]
        news = phrase("group.newcomer", name=name, group=group.title)
        return [
            Tell(group.id, phrase("group.press_start", name=name), Urgency.REPLY, silent=True),
            *(Tell(each.id, news, silent=True) for each in here.with_role(Role.SECRETARY)),
        ]


def status_text(files: Files) -> Phrase:
    """What the whole neighbourhood may know, ready to paste into any group."""
    here = files.neighbourhood
    lines = [file.case.status(here, "") for file in files.tagged(PUBLIC)]
    key = "group.status" if lines else "group.status_empty"
    return phrase(key, place=here.name, at=files.now, cases=lines)


def _open_or_close(heard: Heard, group: Group, files: Files) -> Sequence[Effect]:
    person = heard.person
    is_secretary = person.has_role(*SECRETARIES)
    if not (heard.turn.group_admin or is_secretary):
        return [Tell(person.id, Phrase("group.admins_only"))]
    if heard.reading.command == "close":
        closed = Tell(person.id, phrase("group.closed", group=group.title))
        return [
            Save(replace(group, open=False)),
            Record("group.closed", {"group": group.id}),
            closed,
        ]
    approver = (
        person if is_secretary else next(iter(files.neighbourhood.with_role(*SECRETARIES)), person)
    )
    opening = Opening(
        group=group.id, admin=person.id, approver=approver.id, until=files.now + PATIENCE
    )
    waiting = if_reached(
        files.neighbourhood, approver.id, phrase("group.open_asked", name=approver.name)
    )
    return [Start(opening), *([] if approver is person else [Tell(person.id, waiting)])]
