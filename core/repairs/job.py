from collections.abc import Sequence
from typing import ClassVar

from core.cases import Case, Input
from core.effects import Effect, Outcome, Record, Send
from core.engine.clerk import PERSON_REMOVED, PERSON_SAVED
from core.jobs import Files, Heard, Job, Scene, cases_tagged
from core.neighbourhoods import Policy
from core.people import Role
from core.readings import Kind
from core.repairs import digest, doubts, from_committee, from_homes, from_vendors, intake
from core.repairs.decide import decide
from core.repairs.digest import Digest
from core.repairs.doubts import Doubt
from core.repairs.hearing import RepairReader
from core.repairs.inputs import RosterChanged
from core.repairs.policy import RepairPolicy, is_steward
from core.repairs.repair import LIVE, Repair
from core.repairs.reports import home_of

SETTINGS_CHANGED = "settings.changed"


class Repairs(Job):
    cases: ClassVar[tuple[type[Case], ...]] = (Repair, Doubt, Digest)
    policies: ClassVar[tuple[type[Policy], ...]] = (RepairPolicy,)
    follows: ClassVar[frozenset[str]] = frozenset(
        {PERSON_SAVED, PERSON_REMOVED, SETTINGS_CHANGED, doubts.SETTLED, digest.DUE}
    )

    def __init__(self, read: RepairReader, has_model: bool) -> None:
        self._read = read
        self._has_model = has_model

    def decide(self, case: Repair | Doubt | Digest, input: Input, scene: Scene) -> Outcome:
        if isinstance(case, Repair):
            return decide(case, input, scene)
        if isinstance(case, Doubt):
            return doubts.decide(case, input, scene)
        return digest.decide(case, input)

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading = heard.reading
        if (effects := from_vendors.route(heard, files, self._read)) is not None:
            return effects
        if (effects := from_homes.route(heard, files, self._read)) is not None:
            return effects
        if reading.kind is Kind.REPORT or (reading.command == "report" and reading.title):
            return intake.report(heard, files, self._read, self._has_model)
        return from_committee.route(heard, files)

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        if event.event == doubts.SETTLED:
            return intake.doubt_settled(event, files)
        if event.event == digest.DUE:
            return digest.send(files)
        id = event.facts.get("person")
        person = files.neighbourhood.people.get(id or "")
        matters_to_all = person is None or is_steward(person) or Role.VENDOR in person.roles
        return [
            Send(case_id, RosterChanged())
            for case_id, repair in cases_tagged(files, LIVE, Repair).items()
            if matters_to_all or id in repair.involved or (person and repair.home(home_of(person)))
        ]
