"""Which rule answers each thing that can happen to a day's check-in."""

from datetime import timedelta

from msgspec.structs import replace

from core.cases import Answer, Input, Left, Proof, State, Tick, Undelivered
from core.checkins import alarms, alerts, endings, ladder, visits
from core.checkins.checkin import Begin, CalledOff, CheckIn, Raise, SaidFine, Settled, Way
from core.checkins.ladder import Worry
from core.checkins.plan import SkipTomorrow, plan_id
from core.checkins.policy import CheckInTimes
from core.checkins.rota import Assigned
from core.effects import Outcome, Record, Send, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase

STILL_NEWS = timedelta(hours=2)


def decide(checkin: CheckIn, input: Input, scene: Scene) -> Outcome:
    if checkin.elder not in scene.neighbourhood.people or input == Left(checkin.elder):
        return (
            endings.called_off(checkin, scene) if checkin.state is State.OPEN else Outcome(checkin)
        )
    match input:
        case Raise():
            return alarms.emergency(checkin, input, scene)
        case Answer(person, _, "help", value):
            worry = Worry.DOOR if value == "door" else Worry.HELP
            raised = Raise(worry, person, on_a_call=checkin.way is Way.CALL)
            return alarms.emergency(checkin, raised, scene)
        case Answer(person, "how", "needs"):
            return Outcome(checkin, *visits.pass_on_need(checkin, person, scene))
        case Begin() if checkin.way is None:
            return _begin(checkin, input, scene)
        case SaidFine(by) if checkin.state is State.DONE:
            return Outcome(checkin, Tell(by, Phrase("checkin.glad")))
    if checkin.state is not State.OPEN:
        return Outcome(checkin)
    return _on_a_visit(checkin, input, scene) or _while_open(checkin, input, scene)


def _while_open(checkin: CheckIn, input: Input, scene: Scene) -> Outcome:
    match input:
        case Tick():
            return _on_timer(checkin, scene)
        case Answer(_, "well", spoken=True) if checkin.is_alarm:
            return Outcome(checkin, alerts.are_you_well(checkin, "checkin.press_to_end", scene))
        case Answer(person, _, "fine" | "cared_for" as choice):
            return endings.by_button(checkin, person, scene, choice == "cared_for")
        case Answer(person, _, "skip"):
            ended = endings.all_is_well(checkin, person, Proof.SAID, scene)
            return Outcome(ended.case, *ended.effects, Send(plan_id(person), SkipTomorrow()))
        case Answer(person, _, "going"):
            return alarms.going(checkin, person, scene)
        case Answer(person, "alert"):
            passed = alarms.unable(checkin, person, scene)
            return Outcome(passed.case, Tell(person, Phrase("checkin.passed_on")), *passed.effects)
        case Undelivered(person, "alert") | Left(person) if checkin.ladder:
            return alarms.unable(checkin, person, scene)
        # A call that rings out is one of the tries. A message that cannot arrive is no try at all.
        case Undelivered(_, "well") if checkin.way is Way.MESSAGE and checkin.ladder:
            return Outcome(checkin) if checkin.is_alarm else alarms.climb(checkin, scene)
        case SaidFine():
            return _said_fine(checkin, input, scene)
        case Settled(by, proof):
            return endings.all_is_well(checkin, by, proof, scene)
        case CalledOff(by) if not checkin.is_alarm:
            if by == checkin.elder and checkin.way is not Way.VISIT:
                return endings.all_is_well(checkin, checkin.elder, Proof.SAID, scene)
            return endings.called_off(checkin, scene)
        case CalledOff(by) if by:
            return _said_fine(checkin, SaidFine(by), scene)
    return Outcome(checkin)


def _on_a_visit(checkin: CheckIn, input: Input, scene: Scene) -> Outcome | None:
    visit = checkin.visit
    if visit is None:
        return None
    match input:
        case Assigned(volunteer):
            return visits.assigned(checkin, volunteer, scene)
        case Answer(_, "assignment", "yes"):
            return visits.accepted(checkin, scene)
        case Answer(person, "assignment" | "report", "no" | "swap" as choice):
            handed = visits.handed_on(checkin, scene, swap=choice == "swap")
            thanks = Phrase("checkin.visit.swapped" if choice == "swap" else "checkin.passed_on")
            return Outcome(handed.case, Tell(person, thanks), *handed.effects)
        case Undelivered(person, "assignment") | Left(person) if person == visit.volunteer:
            return visits.handed_on(checkin, scene)
        case Undelivered(_, "code"):
            return visits.code_lost(checkin)
        case Answer(person, "report", choice):
            unproven = visits.without_code(checkin, person, scene, "checkin.visit.code_please")
            need = visits.pass_on_need(checkin, person, scene) if choice == "needs" else []
            return Outcome(unproven.case, *need, *unproven.effects)
        case Answer(person, "vouch", "yes"):
            return endings.by_button(checkin, person, scene)
        case Answer(person, "offer", "yes"):
            return visits.take_over(checkin, person, scene)
        case Answer(_, "vouch" | "offer"):
            return Outcome(checkin)
        case visits.Offers(by):
            return visits.offer(checkin, by, scene)
        case visits.Code():
            return visits.try_code(checkin, input, scene)
        case visits.WantsCode():
            return visits.send_code(checkin, scene)
        case SaidFine(by) if by == visit.volunteer and by not in _alerted(checkin):
            return visits.without_code(checkin, by, scene, "checkin.visit.code_please")
    return None


def _begin(checkin: CheckIn, begin: Begin, scene: Scene) -> Outcome:
    here = scene.neighbourhood
    checkin = replace(checkin, way=begin.way, due=begin.due, responders=begin.responders)
    # A call for help came first today. It stands for the check-in, unless it ended hours ago.
    if checkin.settled_at and checkin.settled_at < begin.due - STILL_NEWS:
        checkin = replace(
            checkin, state=State.OPEN, proof=None, ladder=None, round=checkin.round + 1
        )
    elif checkin.ladder:
        return Outcome(checkin)
    began, elder = Record("checkin.began", {"way": begin.way}), here.people[checkin.elder]
    if checkin.ends_at is None and begin.way is Way.VISIT:
        # After downtime the volunteer still gets time to go before anyone is alarmed.
        climb = ladder.after_no_visit(here, elder, max(begin.due, scene.now))
        outcome = visits.begin(replace(checkin, ladder=climb, next_try=None), scene)
    else:
        start = max(begin.due, scene.now)
        climb_or_not = (
            None if checkin.ends_at else ladder.after_silence(here, elder, begin.responders, start)
        )
        outcome = _on_timer(replace(checkin, ladder=climb_or_not, next_try=start), scene)
    return Outcome(outcome.case, began, *outcome.effects)


def _on_timer(checkin: CheckIn, scene: Scene) -> Outcome:
    if checkin.ends_at and checkin.ends_at <= scene.now:
        return endings.called_off(checkin, scene, State.MISSED)
    outcome = Outcome(checkin)
    for due, rule in (
        (checkin.next_try, _try),
        (checkin.visit and checkin.visit.remind_at, visits.remind),
        (checkin.ladder and checkin.ladder.wake_at, alarms.on_timer),
    ):
        if due and due <= scene.now:
            assert isinstance(outcome.case, CheckIn)
            step = rule(outcome.case, scene)
            outcome = Outcome(step.case, *outcome.effects, *step.effects)
    return outcome


def _try(checkin: CheckIn, scene: Scene) -> Outcome:
    times = scene.neighbourhood.policy(CheckInTimes)
    gap = timedelta(minutes=times.unanswered_responders) / times.tries
    tries = checkin.tries + 1
    checkin = replace(
        checkin, tries=tries, next_try=scene.now + gap if tries < times.tries else None
    )
    key = "checkin.first_try" if tries == 1 else "checkin.another_try"
    return Outcome(checkin, alerts.are_you_well(checkin, key, scene, ring=checkin.way is Way.CALL))


def _said_fine(checkin: CheckIn, said: SaidFine, scene: Scene) -> Outcome:
    """Her own words end a routine check-in. Anything more takes a button."""
    if said.by != checkin.elder:
        return Outcome(
            checkin, alerts.what_did_you_find(checkin, said.by, "checkin.confirm_seen", scene)
        )
    if checkin.is_alarm:
        return Outcome(checkin, alerts.are_you_well(checkin, "checkin.press_to_end", scene))
    if checkin.visit:
        return Outcome(checkin, Tell(said.by, phrase("checkin.visit.still_on")))
    if said.on_a_call:
        return Outcome(checkin, alerts.are_you_well(checkin, "checkin.read_back", scene))
    return endings.by_button(checkin, said.by, scene)


def _alerted(checkin: CheckIn) -> tuple[str, ...]:
    return checkin.ladder.asked if checkin.ladder else ()
