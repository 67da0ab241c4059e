from collections.abc import Sequence

from core.effects import Effect, Record, Send
from core.jobs import Files, Heard, Job, cases_tagged
from core.people import PERSON_REMOVED, PERSON_SAVED, Role
from core.readings import Kind
from core.repairs import (
    dangers,
    digest,
    doubts,
    echoes,
    from_committee,
    from_homes,
    from_vendors,
    guesses,
    hazards,
    intake,
)
from core.repairs.decide import decide
from core.repairs.digest import Digest
from core.repairs.doubts import Doubt
from core.repairs.hearing import RepairReader
from core.repairs.inputs import RosterChanged, VendorBusy
from core.repairs.policy import RepairPolicy, is_steward
from core.repairs.repair import LIVE, Repair
from core.repairs.reports import home_of

SETTINGS_CHANGED = "settings.changed"
PROPOSED = "repair.proposed"


class Repairs(Job):
    cases = {
        Repair: decide,
        Doubt: doubts.decide,
        Digest: digest.decide,
        guesses.Guess: guesses.decide,
        hazards.Hazard: hazards.decide,
    }
    policies = (RepairPolicy,)
    follows = frozenset(
        {PERSON_SAVED, PERSON_REMOVED, SETTINGS_CHANGED, doubts.SETTLED, digest.DUE, PROPOSED}
    )

    def __init__(self, read: RepairReader, has_model: bool) -> None:
        self._read = read
        self._has_model = has_model

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading = heard.reading
        if (effects := from_vendors.route(heard, files, self._read)) is not None:
            return effects
        if (effects := from_homes.route(heard, files, self._read)) is not None:
            return effects
        if reading.kind is Kind.REPORT or (reading.command == "report" and reading.title):
            return intake.report(heard, files, self._read, self._has_model)
        if reading.kind in (Kind.NONE, Kind.REPLY) and reading.command in (None, "same"):
            return echoes.route(heard, files, self._read)
        return from_committee.route(heard, files)

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        """In a group, "+1" and "running late" are small talk unless a repair is under way."""
        if heard.group and heard.reading.is_small_talk and files.tagged(LIVE):
            return self.route(heard, files) or ()
        return dangers.overheard(heard, files)

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        if event.event == doubts.SETTLED:
            return intake.doubt_settled(event, files)
        if event.event == digest.DUE:
            return digest.send(files)
        if event.event == PROPOSED:
            return _avoid_clashes(event.case_id or "", files)
        id = event.facts.get("person")
        person = files.neighbourhood.people.get(id or "")
        matters_to_all = person is None or is_steward(person) or Role.VENDOR in person.roles
        return [
            Send(case_id, RosterChanged())
            for case_id, repair in cases_tagged(files, LIVE, Repair).items()
            if matters_to_all or id in repair.involved or (person and repair.home(home_of(person)))
        ]


def _avoid_clashes(case_id: str, files: Files) -> list[Effect]:
    """A vendor has one pair of hands, so the newer proposal moves before anyone is asked."""
    plans = {id: r.plan.terms for id, r in cases_tagged(files, LIVE, Repair).items() if r.plan}
    if (new := plans.pop(case_id, None)) is None:
        return []
    busy = tuple(each.when for each in plans.values() if each.quote.vendor == new.quote.vendor)
    clashes = any(each.start < new.when.end and new.when.start < each.end for each in busy)
    return [Send(case_id, VendorBusy(busy))] if clashes else []
