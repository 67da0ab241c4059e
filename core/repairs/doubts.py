"""A report that may be of a known fault waits here, briefly, until its reporter says."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from core.cases import Answer, Case, Input, Opened, Standing, State, Tick, Undelivered
from core.effects import Ask, Errand, Outcome, Record
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice
from core.repairs.repair import Repair
from core.repairs.reports import LONGEST_READ, Report

SETTLED = "repairs.doubt_settled"
PATIENCE = timedelta(hours=1)
MODEL_PATIENCE = timedelta(minutes=1)
REPORTS_SHOWN = 3
CHOICES = (
    Choice("yes", Phrase("repair.choice.same"), sayable=True),
    Choice("no", Phrase("repair.choice.different"), sayable=True),
)


class Candidate(Struct, frozen=True):
    case_id: str
    name: Phrase


class CompareReports(Errand, frozen=True, kw_only=True):
    name: ClassVar[str] = "compare_reports"

    neighbourhood: str
    doubt: str
    new: str
    known: dict[str, list[str]]
    """The reports of each repair that the rules allow."""
    all_private: bool
    """None of the words were said in a group, or forwarded."""
    people: tuple[str, ...]
    """Whose words these are, so that forgetting any of them finds the errand."""


class ModelSays(Input, frozen=True):
    same_as: str | None


class Doubt(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "repair_doubt"
    listed: ClassVar[bool] = False

    report: Report
    candidates: tuple[Candidate, ...]
    """Only those that the rules allow. The first is the one being asked about."""
    with_model: bool = False
    only_agrees: bool = False
    """It was just "same here", which with no answer reports nothing."""
    until: datetime | None = None

    def standing(self) -> Standing:
        if self.until is None:
            return Standing(state=State.DONE)
        people = (self.report.person,)
        return Standing(state=State.OPEN, people=people, waiting_for=people, wake_at=self.until)

    def terms(self, topic: str) -> object:
        return self.candidates[0].case_id if self.until else None

    def owners(self) -> tuple[str, ...]:
        return (self.report.person,)


def for_a_model(
    new: Report, repairs: Mapping[str, Repair], neighbourhood: str, doubt: str
) -> CompareReports:
    shown = {id: repair.reports[:REPORTS_SHOWN] for id, repair in repairs.items()}
    everyone = [new, *(report for reports in shown.values() for report in reports)]
    return CompareReports(
        neighbourhood=neighbourhood,
        doubt=doubt,
        new=new.text[:LONGEST_READ],
        known={id: [each.text[:LONGEST_READ] for each in shown[id]] for id in shown},
        all_private=not any(each.group or each.forwarded for each in everyone),
        people=tuple(each.person for each in everyone),
    )


def decide(doubt: Doubt, input: Input, scene: Scene) -> Outcome:
    allowed = [each.case_id for each in doubt.candidates]
    match input:
        case Opened() if doubt.with_model:
            return Outcome(replace(doubt, until=scene.now + MODEL_PATIENCE))
        case Opened():
            return _ask(doubt, scene)
        case _ if doubt.until is None:
            return Outcome(doubt)
        case ModelSays(same_as) if doubt.with_model and same_as in allowed:
            return _settle(doubt, same_as)
        case ModelSays() | Tick() if doubt.with_model:
            return _ask(doubt, scene)
        case Answer(choice="yes"):
            return _settle(doubt, allowed[0])
        case Answer() if allowed[1:]:
            return _ask(replace(doubt, candidates=doubt.candidates[1:]), scene)
        case Tick() | Undelivered() if doubt.only_agrees:
            return Outcome(replace(doubt, until=None))
        case Answer() | Tick() | Undelivered():
            return _settle(doubt, None)
    return Outcome(doubt)


def _ask(doubt: Doubt, scene: Scene) -> Outcome:
    until, text = scene.now + PATIENCE, phrase("repair.ask_same", what=doubt.candidates[0].name)
    ask = Ask(doubt.report.person, "same", text, CHOICES, until, Urgency.REPLY)
    return Outcome(replace(doubt, until=until, with_model=False), ask)


def _settle(doubt: Doubt, same_as: str | None) -> Outcome:
    """The repair may have ended meanwhile, so the job, which can see it, takes the next step."""
    return Outcome(replace(doubt, until=None), Record(SETTLED, {"same_as": same_as}))
