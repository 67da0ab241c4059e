from collections.abc import Sequence
from typing import ClassVar

from core.cases import Case, Input
from core.checkins import days, decide, enrolment, hearing, plan_rules, rota, visits
from core.checkins.checkin import CLOSED, CheckIn, Settled
from core.checkins.plan import DayClosed, Plan, RosterChanged, plan_id
from core.checkins.policy import CheckInTimes
from core.checkins.rota import Rota
from core.effects import Effect, Outcome, Record, Send, Start, Tell
from core.engine.clerk import PERSON_SAVED
from core.jobs import Files, Heard, Job, Scene
from core.neighbourhoods import General, Policy
from core.readings import Kind
from core.turns import Words

PLAN_COMMANDS = (*hearing.ABOUT_ONESELF, "pause", "resume", "end", "news", "nonews")
VISITING = ("visit", "check", "see", "meet", "look")


class CheckIns(Job):
    cases: ClassVar[tuple[type[Case], ...]] = (CheckIn, Plan, Rota)
    policies: ClassVar[tuple[type[Policy], ...]] = (CheckInTimes,)
    follows: ClassVar[frozenset[str]] = frozenset({PERSON_SAVED, CLOSED, days.DAY_BEGINS})

    def decide(self, case: CheckIn | Plan | Rota, input: Input, scene: Scene) -> Outcome:
        match case:
            case CheckIn():
                return decide.decide(case, input, scene)
            case Plan():
                return plan_rules.decide(case, input, scene)
        return rota.decide(case, input, scene)

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading, me = heard.reading, heard.person.id
        match reading.kind, reading.command:
            case Kind.ALARM, _:
                return hearing.call_for_help(heard, files)
            case Kind.PROMISE, _ if reading.person and reading.task.action in VISITING:
                return hearing.offer_to_visit(heard, files)
            case Kind.DONE, _ if reading.task.action in VISITING or self._is_about_one(
                heard, files
            ):
                return hearing.they_are_fine(heard, files)
            case _, "fine":
                return hearing.i_am_fine(heard, files)
            case _, "theyarefine":
                return hearing.they_are_fine(heard, files)
            case _, "code":
                return [
                    Send(id, visits.WantsCode()) for id in hearing.open_checkins(me, files)
                ] or None
            case _, "ladder":
                return [Tell(me, files.neighbourhood.policy(CheckInTimes).in_plain_words())]
            case _, command if command in PLAN_COMMANDS:
                return hearing.change_plan(heard, files)
        words = heard.turn.body
        if isinstance(words, Words) and len(words.text) < 20 and words.text[:1].isdecimal():
            digits = "".join(str(int(each)) for each in words.text if each.isdecimal())
            if len(digits) >= 4 and not words.text.strip("0123456789०१२३४५६७८९ ,.-"):
                return hearing.visit_code(heard, digits, files)
        return None

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        facts = event.facts
        if event.event == PERSON_SAVED:
            return _follow_roster(facts["person"], files)
        elder, still_open = facts["elder"], hearing.open_checkins(facts["elder"], files)
        if event.event == CLOSED:
            closed = DayClosed(facts["day"], facts["worried"], facts["well"], facts["told"])
            others = (Send(id, Settled(facts["by"], facts["proof"])) for id in still_open)
            return [Send(plan_id(elder), closed), *others]
        beside_an_alarm = any(
            each.is_alarm and each.day < facts["day"] for each in still_open.values()
        )
        checkin, id = days.new_checkin(elder, facts["day"], files.now, (), beside_an_alarm)
        return [Start(checkin, id), Send(id, facts["begin"])]

    def _is_about_one(self, heard: Heard, files: Files) -> bool:
        about = files.get(heard.turn.about) if heard.turn.about else None
        return about is not None and isinstance(about.case, CheckIn)


def _follow_roster(person_id: str, files: Files) -> Sequence[Effect]:
    """Everyone in one import is saved before this runs, so her contact and responders are known."""
    here, id = files.neighbourhood, plan_id(person_id)
    person = here.people.get(person_id)
    if person is None or here.policy(General).purpose == "family":
        return ()
    if files.get(id):
        return [Send(id, RosterChanged())]
    if wanted := enrolment.wanted_by(person):
        plan = Plan(elder=person_id, way=wanted[0], at=wanted[1], consent_until=files.now)
        return [Start(plan, id)]
    return ()
