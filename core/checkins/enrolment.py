"""Consent first, then the people who will stand by."""

from datetime import datetime, time, timedelta

from msgspec.structs import replace

from core.checkins import carers, days
from core.checkins.checkin import Way
from core.checkins.plan import Consent, Family, Plan
from core.checkins.policy import emergency_number
from core.effects import Ask, Effect, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.people import Person
from core.questions import Choice
from core.reach.secretary import tell_secretary
from core.reach.ways import can_be_reached, can_ring, if_reached, open_routes, reachable

PATIENCE = timedelta(hours=24)
BUTTONS_LAST = timedelta(days=7)
USUAL_TIME = "09:00"
YES_OR_NO = (Choice("yes"), Choice("no", Phrase("choice.no_thanks")))


def wanted_by(elder: Person) -> tuple[Way, time] | None:
    if elder.checkin is None:
        return None
    return Way(elder.checkin), time.fromisoformat(elder.checkin_at or USUAL_TIME)


def described(plan: Plan, scene: Scene) -> Phrase:
    at = datetime.combine(scene.now.date(), plan.at, scene.neighbourhood.zone_of(plan.elder))
    way = Way.MESSAGE if plan.way is Way.CALL and not can_ring(scene.neighbourhood) else plan.way
    return phrase(f"checkin.plan.way.{way.value}", at=at)


def ask_consent(plan: Plan, scene: Scene) -> Outcome[Plan]:
    plan = replace(
        plan,
        consent=Consent.ASKED,
        consent_until=scene.now + PATIENCE,
        secretary_told=False,
        reached_at=tuple(map(str, open_routes(scene.neighbourhood, plan.elder))),
    )
    return Outcome(plan, _consent_question(plan, scene))


def no_answer_yet(plan: Plan, scene: Scene) -> Outcome[Plan]:
    """The secretary hears after a day, and she is asked once more. After a week it lapses."""
    here = scene.neighbourhood
    was_asked = can_be_reached(here, plan.elder)
    if plan.secretary_told and was_asked:
        return Outcome(stopped(plan), Record("checkin.consent", {"given": False}))
    if plan.secretary_told:  # a question that she never got does not lapse
        return Outcome(replace(plan, consent_until=scene.now + BUTTONS_LAST))
    key = "checkin.plan.no_consent_yet" if was_asked else "reach.news.not_asked"
    news = phrase(key, who=carers.with_home(here, plan.elder))
    plan = replace(plan, secretary_told=True, consent_until=scene.now + BUTTONS_LAST)
    return Outcome(plan, _consent_question(plan, scene), *tell_secretary(here, news))


def declined(plan: Plan, scene: Scene) -> Outcome[Plan]:
    here = scene.neighbourhood
    news = phrase("checkin.plan.declined_news", who=carers.with_home(here, plan.elder))
    return Outcome(
        stopped(plan),
        Record("checkin.consent", {"given": False}),
        Tell(plan.elder, Phrase("checkin.plan.declined")),
        *tell_secretary(here, news),
    )


def consented(plan: Plan, scene: Scene) -> Outcome[Plan]:
    """Check-ins start on her yes alone; nobody else's answer holds them up."""
    here = scene.neighbourhood
    plan = replace(plan, consent=Consent.GIVEN, consent_until=None, contact=None, away=None)
    plan = days.scheduled_afresh(plan, scene)
    thanks = phrase(
        "checkin.plan.started",
        first=days.due_on(plan, plan.next_day, scene),
        number=emergency_number(here),
    )
    record = Record("checkin.consent", {"given": True, "way": plan.way, "at": plan.at})
    return Outcome(plan, record, Tell(plan.elder, thanks)).then(enlist, scene)


def enlist(plan: Plan, scene: Scene) -> Outcome[Plan]:
    """Ask any responder, and any contact, who has not been asked yet."""
    here = scene.neighbourhood
    elder, who = here.people[plan.elder], carers.with_home(here, plan.elder)
    keys = carers.key_holders(here, elder)
    key = phrase("checkin.key", names=map(here.name_of, keys)) if keys else None
    until = scene.now + BUTTONS_LAST
    new = [id for id in days.responders(plan, scene) if id not in plan.responders_asked]
    text = phrase("checkin.plan.responder", who=who, key=key)
    effects: list[Effect] = [Ask(id, "responder", text, YES_OR_NO, until) for id in new]
    if new or not plan.responders_asked:
        waits_until = (
            None if plan.responders_accepted else plan.responders_until or scene.now + PATIENCE
        )
        plan = replace(
            plan, responders_asked=(*plan.responders_asked, *new), responders_until=waits_until
        )
    contact = next(iter(carers.contacts(here, elder)), None)
    if contact != plan.contact:
        plan = replace(plan, contact=contact, family=Family.OFFERED if contact else Family.OFF)
        if contact:
            offer = phrase(
                "checkin.plan.family_offer",
                elder=elder.name,
                way=described(plan, scene),
                greeting=Phrase("checkin.greeting.offer") if plan.way is Way.CALL else None,
            )
            effects.append(Ask(contact, "family_offer", offer, YES_OR_NO, until))
    return Outcome(plan, *effects)


def responder_answered(plan: Plan, person: str, yes: bool, scene: Scene) -> Outcome[Plan]:
    if yes:
        accepted = (*plan.responders_accepted, person)
        plan = replace(plan, responders_accepted=accepted, responders_until=None)
        return Outcome(plan, Tell(person, Phrase("checkin.thanks")))
    accepted = tuple(id for id in plan.responders_accepted if id != person)
    plan = replace(
        plan, responders_accepted=accepted, responders_declined=(*plan.responders_declined, person)
    )
    return enlist(plan, scene) if days.responders(plan, scene) else no_responder(plan, scene)


def no_responder(plan: Plan, scene: Scene) -> Outcome[Plan]:
    here = scene.neighbourhood
    news = phrase("checkin.plan.no_responder", who=carers.with_home(here, plan.elder))
    return Outcome(replace(plan, responders_until=None), *tell_secretary(here, news))


def family_wants_news(plan: Plan, scene: Scene) -> Outcome[Plan]:
    here = scene.neighbourhood
    text = phrase("checkin.plan.family_consent", name=here.name_of(plan.contact))
    waiting = phrase("checkin.plan.family_waiting", elder=here.name_of(plan.elder))
    return Outcome(
        replace(plan, family=Family.WANTED),
        Ask(plan.elder, "family_consent", text, YES_OR_NO, scene.now + BUTTONS_LAST),
        Tell(plan.contact, if_reached(here, plan.elder, waiting)) if plan.contact else None,
    )


def family_decided(plan: Plan, by: str, shared: bool, scene: Scene) -> Outcome[Plan]:
    """The contact always hears, since they take a missing "all well" as a reason to ring."""
    key = "checkin.plan.family_on" if shared else "checkin.plan.family_off"
    news = phrase(key, elder=scene.neighbourhood.name_of(plan.elder))
    return Outcome(
        replace(plan, family=Family.SHARED if shared else Family.OFF),
        Record("checkin.family_news", {"shared": shared}),
        Tell(by, Phrase("checkin.thanks")) if by != plan.contact else None,
        Tell(plan.contact, news) if plan.contact else None,
    )


def stopped(plan: Plan) -> Plan:
    return Plan(
        elder=plan.elder, way=plan.way, at=plan.at, consent=Consent.NOT_GIVEN, round=plan.round + 1
    )


def _consent_question(plan: Plan, scene: Scene) -> Ask:
    here = scene.neighbourhood
    has_family = reachable(here, carers.contacts(here, here.people[plan.elder]))
    text = phrase(
        "checkin.plan.consent",
        name=here.name_of(plan.elder),
        place=here.name,
        way=described(plan, scene),
        then=Phrase(f"checkin.plan.then_{'family' if has_family else 'neighbour'}"),
    )
    via = carers.by_call(here, plan.elder) if plan.way is Way.CALL else None
    return Ask(plan.elder, "consent", text, YES_OR_NO, scene.now + BUTTONS_LAST, via=via)
