"""Which rule answers each thing that can happen to a day's check-in."""

from core.cases import Answer, Input, Left, Proof, State, Tick, Undelivered
from core.checkins import alarms, alerts, codes, emergencies, endings, mornings, visits
from core.checkins.checkin import (
    Begin,
    CalledOff,
    CheckIn,
    Comfort,
    Raise,
    SaidFine,
    Settled,
    Step,
    StepsIn,
    Way,
)
from core.checkins.endings import Found
from core.checkins.ladder import Worry
from core.checkins.plan import SkipTomorrow, plan_id
from core.checkins.rota import Assigned
from core.effects import Outcome, Send, Tell
from core.jobs import Scene
from core.messages import Phrase


def decide(checkin: CheckIn, input: Input, scene: Scene) -> Step:
    is_open = checkin.state is State.OPEN
    if checkin.elder not in scene.neighbourhood.people or input == Left(checkin.elder):
        return endings.called_off(checkin, scene) if is_open else Outcome(checkin)
    match input:
        case Raise():
            return emergencies.report(checkin, input, scene)
        case Answer(person, _, "help", value):
            worry = Worry.DOOR if value == "door" else Worry.HELP
            visitor, rung = person != checkin.elder, checkin.way is Way.CALL
            raised = Raise(worry, person, on_a_call=rung, at_the_door=visitor)
            return emergencies.report(checkin, raised, scene)
        case Answer(person, "how", "needs"):
            return Outcome(checkin, *visits.pass_on_need(checkin, person, scene))
        case Answer(person, "how"):
            return _thank(checkin, person, "checkin.thanks")
        case Begin() if checkin.way is None or checkin.state is State.CANCELLED:
            return mornings.begin(checkin, input, scene)
        case SaidFine(by) if not is_open:
            return _thank(checkin, by, "checkin.glad")
    if not is_open:
        return Outcome(checkin)
    return _on_a_visit(checkin, input, scene) or _while_open(checkin, input, scene)


def _while_open(checkin: CheckIn, input: Input, scene: Scene) -> Step:
    match input:
        case Tick():
            return _on_timer(checkin, scene)
        case Answer(person, spoken=True) if checkin.needs_a_button:
            return mornings.said_fine(checkin, SaidFine(person), scene)
        case Answer(person, _, "fine"):
            return endings.on_the_word_of(checkin, person, scene)
        case Answer(person, topic, "cared_for"):
            found = Found.NOTHING_MORE if topic == "stand_down" else Found.CARED_FOR
            return endings.on_the_word_of(checkin, person, scene, found)
        case Answer(person, _, "skip"):
            ended = endings.close(checkin, person, Proof.SAID, scene)
            return ended.also(Send(plan_id(person), SkipTomorrow()))
        case Answer(person, _, "going"):
            return alarms.going(checkin, person, scene)
        case StepsIn(by) if checkin.is_alarm and by not in checkin.alerted:
            return alarms.going(checkin.with_ladder(asked=(*checkin.alerted, by)), by, scene)
        case Answer(person, "alert"):
            return alarms.said_no(checkin, person, scene)
        case Answer(person, "found", "no") if person in checkin.alerted:
            # Whoever was holding the ladder has come to nothing, so others are asked now.
            return alarms.said_no(checkin.with_ladder(repeat_at=scene.now), person, scene)
        case Left(person):
            return alarms.refused(checkin, person, scene)
        case Undelivered(person, "alert") if checkin.is_alarm:
            return alarms.unreached(checkin, person, scene)
        # A call that rings out is one of the tries. A message that cannot arrive is no try at all.
        case Undelivered(_, "well") if checkin.way is Way.MESSAGE and not checkin.needs_a_button:
            return alarms.climb(checkin, scene)
        case SaidFine():
            return mornings.said_fine(checkin, input, scene)
        case Comfort(text):
            return alerts.comforted(checkin, text)
        case Settled():
            return mornings.settled_elsewhere(checkin, input, scene)
        case CalledOff():
            return mornings.paused(checkin, input, scene)
    return Outcome(checkin)


def _on_a_visit(checkin: CheckIn, input: Input, scene: Scene) -> Step | None:
    visit = checkin.visit
    if visit is None:
        return None
    match input:
        case Assigned(volunteer):
            return visits.assigned(checkin, volunteer, scene)
        case Answer(_, "assignment", "yes"):
            return visits.accepted(checkin, scene)
        case Answer(person, "assignment" | "report", "no"):
            return _thank(checkin, person, "checkin.passed_on").then(visits.handed_on, scene)
        case Answer(person, "assignment", "swap"):
            thanked = _thank(checkin, person, "checkin.visit.swapped")
            return thanked.then(visits.handed_on, scene, made_up_later=True)
        case Undelivered(person, "assignment") if person == visit.volunteer and not visit.accepted:
            return visits.handed_on(checkin, scene, made_up_later=True)
        case visits.VolunteerAway():
            return visits.handed_on(checkin, scene)
        case Left(person) if person == visit.volunteer:
            return alarms.refused(checkin, person, scene).then(visits.handed_on, scene)
        case Answer(person, "report", choice):
            need = visits.pass_on_need(checkin, person, scene) if choice == "needs" else []
            return Outcome(checkin, *need).then(codes.without_code, person, scene)
        case Answer(person, "vouch", "yes"):
            return endings.on_the_word_of(checkin, person, scene)
        case Answer(person, "offer", "yes"):
            return visits.take_over(checkin, person, scene)
        case Answer(person, "vouch" | "offer"):
            return _thank(checkin, person, "checkin.break.unchanged")
        case visits.Offers(by):
            return visits.offer(checkin, by, scene)
        case codes.Code():
            return codes.try_code(checkin, input, scene)
        case codes.WantsCode(by):
            return codes.send_again(checkin, by, scene)
        case SaidFine(by) if codes.must_show_code(checkin, by, scene):
            return codes.without_code(checkin, by, scene)
    return None


def _on_timer(checkin: CheckIn, scene: Scene) -> Step:
    if checkin.ends_at and checkin.ends_at <= scene.now:
        return endings.missed(checkin)
    step = Outcome(checkin)
    for due, rule in (
        (checkin.next_try, mornings.try_her),
        (checkin.visit and checkin.visit.remind_at, visits.remind),
        (checkin.ladder and checkin.ladder.wake_at, alarms.on_timer),
    ):
        if due and due <= scene.now:
            step = step.then(rule, scene)
    return step


def _thank(checkin: CheckIn, person: str, key: str) -> Step:
    return Outcome(checkin, Tell(person, Phrase(key)))
