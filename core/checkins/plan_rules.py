"""Which rule answers each thing that can happen to an elder's arrangement."""

from msgspec.structs import replace

from core.cases import Answer, Input, Left, Opened, Tick
from core.checkins import breaks, days, enrolment
from core.checkins.plan import (
    AskForBreak,
    Break,
    Consent,
    DayClosed,
    Family,
    FamilyNews,
    Plan,
    Resume,
    RosterChanged,
    SkipTomorrow,
    StartEarly,
)
from core.effects import Outcome, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.reach.ways import open_routes


def decide(plan: Plan, input: Input, scene: Scene) -> Outcome[Plan]:
    if plan.elder not in scene.neighbourhood.people:
        return Outcome(enrolment.stopped(plan))
    match input:
        case Left(person) if person == plan.elder:
            return _taken_off_the_roster(plan, scene)
        case RosterChanged():
            return _roster_changed(plan, scene)
        case Opened():
            return enrolment.ask_consent(plan, scene)
        case Resume(by) if plan.consent is not Consent.GIVEN:
            asked = enrolment.ask_consent(plan, scene)
            news = Tell(by, asked.case.status(scene.neighbourhood, by))
            return asked.also(None if by == plan.elder else news)
        case Answer(_, "consent", choice):
            return (enrolment.consented if choice == "yes" else enrolment.declined)(plan, scene)
        case Tick() if plan.consent is Consent.ASKED:
            return enrolment.no_answer_yet(plan, scene)
    return _while_running(plan, input, scene) if plan.consent is Consent.GIVEN else Outcome(plan)


def _while_running(plan: Plan, input: Input, scene: Scene) -> Outcome[Plan]:
    match input:
        case Tick() if plan.responders_until and plan.responders_until <= scene.now:
            return enrolment.no_responder(plan, scene).then(_while_running, input, scene)
        case Tick() if plan.next_start and plan.next_start <= scene.now:
            return days.start_day(plan, scene)
        case StartEarly() if plan.next_day == days.today(plan, scene):
            return days.start_day(plan, scene)
        case DayClosed():
            return days.day_closed(plan, input, scene)
        case Answer(person, "responder", choice):
            return enrolment.responder_answered(plan, person, choice == "yes", scene)
        case Answer(_, "family_offer", "yes"):
            return enrolment.family_wants_news(plan, scene)
        case Answer(person, "family_offer" | "family_consent", choice):
            return enrolment.family_decided(plan, person, choice == "yes", scene)
        case FamilyNews(by, wanted) if plan.contact:
            if wanted:
                return enrolment.family_wants_news(plan, scene)
            return enrolment.family_decided(plan, by, False, scene)
        case AskForBreak(wanted):
            return breaks.ask(plan, wanted, scene)
        case Answer(_, "break", "yes") if plan.asking:
            return breaks.take(plan, plan.asking, scene)
        case Answer(person, "break"):
            return Outcome(
                replace(plan, asking=None), Tell(person, Phrase("checkin.break.unchanged"))
            )
        case Left(person) if person == plan.contact:
            return Outcome(replace(plan, contact=None, family=Family.OFF))
        case SkipTomorrow():
            return breaks.skip_tomorrow(plan, scene)
        case Resume(by) | Answer(by, "resume", "yes"):
            return breaks.resume(plan, by, scene)
    return Outcome(plan)


def _roster_changed(plan: Plan, scene: Scene) -> Outcome[Plan]:
    elder = scene.neighbourhood.people[plan.elder]
    wanted = enrolment.wanted_by(elder)
    if wanted is None:
        return _taken_off_the_roster(plan, scene)
    changed = wanted != (plan.way, plan.at)
    plan = replace(plan, way=wanted[0], at=wanted[1])
    if plan.consent is not Consent.GIVEN:
        routes = tuple(map(str, open_routes(scene.neighbourhood, plan.elder)))
        has_joined = not set(routes) <= set(plan.reached_at)
        ask_again = changed or plan.dropped or (plan.consent is Consent.ASKED and has_joined)
        if ask_again:
            return enrolment.ask_consent(replace(plan, dropped=False), scene)
        return Outcome(replace(plan, reached_at=routes))
    assert plan.next_day is not None
    plan = days.scheduled(plan, plan.next_day, scene)  # her time zone may have changed too
    news = Tell(plan.elder, phrase("checkin.plan.changed", way=enrolment.described(plan, scene)))
    return Outcome(plan, news if changed else None).then(enrolment.enlist, scene)


def _taken_off_the_roster(plan: Plan, scene: Scene) -> Outcome[Plan]:
    ended = Outcome(enrolment.stopped(plan))
    if plan.consent is Consent.GIVEN:
        ended = breaks.take(plan, Break(by="", for_good=True), scene)
    return Outcome(replace(ended.case, dropped=True), *ended.effects)
