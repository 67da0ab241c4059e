from collections.abc import Sequence

from core.cases import Input
from core.checkins import absences, breaks, days, decide, enrolment, greetings, plan_rules, rota
from core.checkins.checkin import CLOSED, CalledOff, CheckIn, Settled
from core.checkins.greetings import Greeting
from core.checkins.hearing import changes, family, reports, volunteers, whom
from core.checkins.hearing.help import call_for_help
from core.checkins.hearing.reports import VISITING
from core.checkins.plan import DayClosed, Plan, RosterChanged, plan_id
from core.checkins.policy import CheckInTimes
from core.checkins.rota import Rota
from core.effects import Effect, Outcome, Record, Send, Start, Tell
from core.hints import Hints
from core.jobs import Files, Heard, Job, Scene
from core.neighbourhoods import General
from core.people import PERSON_SAVED
from core.readings import Kind, Reading


class CallsForHelp(Job):
    """Comes before every other job, so that none can take an alarm for something else."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        if heard.reading.kind is not Kind.ALARM:
            return None
        return call_for_help(heard, files, self._hints)


def _decide_rota(case: Rota, input: Input, scene: Scene) -> Outcome:
    return absences.decide(case, input, scene) or rota.decide(case, input, scene)


class CheckIns(Job):
    cases = {
        CheckIn: decide.decide,
        Plan: plan_rules.decide,
        Rota: _decide_rota,
        Greeting: greetings.decide,
    }
    policies = (CheckInTimes,)
    follows = frozenset(
        {PERSON_SAVED, CLOSED, days.DAY_BEGINS, breaks.PAUSED_TODAY, absences.WENT_AWAY}
    )

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading, action = heard.reading, heard.reading.task.action
        tells_of_a_visit = reading.kind is Kind.DONE or reading.command == "theyarefine"
        if tells_of_a_visit and (code := reports.visit_code(heard, files, among_words=True)):
            return code
        match reading.kind, reading.command:
            case Kind.PROMISE, _ if _is_a_visit(reading):
                return reports.offer_to_visit(heard, files)
            case Kind.DONE, _ if _is_about_one(heard, files):
                return reports.they_are_fine(heard, files)
            case Kind.DONE, _ if action in VISITING:  # "checked the pump" is no visit
                return reports.they_are_fine(heard, files, only_by_name=action != "visit")
            case _, "fine":
                return reports.i_am_fine(heard, files)
            case _, "theyarefine":
                return reports.they_are_fine(heard, files)
            case _, "howis":
                return family.how_is(heard, files)
            case _, "code":
                return reports.wants_code(heard, files)
            case _, "ladder":
                times = files.neighbourhood.policy(CheckInTimes)
                return [Tell(heard.person.id, times.in_plain_words())]
            case _, command if command in changes.COMMANDS:
                return changes.change_plan(heard, files)
        return reports.visit_code(heard, files)

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        """A code is small talk to a group, and being away may concern other jobs too."""
        if heard.reading.command in changes.ABOUT_ONESELF:
            return volunteers.away_or_back(heard, files)
        if heard.group and heard.reading.is_small_talk:
            return reports.visit_code(heard, files) or ()
        return ()

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        facts = event.facts
        if event.event == PERSON_SAVED:
            return _follow_roster(facts["person"], files)
        if event.event == absences.WENT_AWAY:
            return volunteers.hand_on_visits(facts["volunteer"], facts["absence"], files)
        elder, still_open = facts["elder"], whom.open_checkins(facts["elder"], files)
        if event.event == breaks.PAUSED_TODAY:
            return [Send(id, CalledOff(facts["by"])) for id in still_open]
        day = facts["day"]
        if event.event == CLOSED:
            closed = DayClosed(day, facts["worried"], facts["well"], facts["told"])
            settled = Settled(facts["by"], day, facts["proof"], facts["well"], facts["by_code"])
            return [Send(plan_id(elder), closed), *(Send(id, settled) for id in still_open)]
        beside_an_alarm = any(each.is_alarm and each.day < day for each in still_open.values())
        checkin, id = days.new_checkin(
            files.neighbourhood.people[elder], day, files.now, (), beside_an_alarm
        )
        return [Start(checkin, id), Send(id, facts["begin"])]


def _is_a_visit(reading: Reading) -> bool:
    """ "I'll go see Lakshmi" is one, but not "I'll go to the bank for Lakshmi"."""
    task, name = reading.task, (reading.person or "").split()
    others = [word for word in task.objects if word not in VISITING]
    return bool(name) and (
        task.action in VISITING or (task.action == "go" and len(others) <= len(name))
    )


def _is_about_one(heard: Heard, files: Files) -> bool:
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
