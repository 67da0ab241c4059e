"""A volunteer's visit: who makes it, and what they report."""

from datetime import UTC, datetime, time, timedelta

from msgspec.structs import replace

from core.cases import Input
from core.checkins import alarms, alerts, carers, codes
from core.checkins.checkin import CheckIn, Step, Visit
from core.checkins.policy import CheckInTimes
from core.checkins.rota import FindVolunteer, HandedOn, TookATurn, to_the_rota
from core.effects import Ask, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice
from core.reach.secretary import in_charge
from core.reach.ways import those_reached

ACCEPT = Choice("yes", Phrase("choice.will_visit"))


class Offers(Input, frozen=True):
    """Someone said that they will visit today."""

    by: str


class VolunteerAway(Input, frozen=True):
    pass


def begin(checkin: CheckIn, scene: Scene) -> Step:
    here = scene.neighbourhood
    midnight = datetime.combine(
        checkin.day + timedelta(days=1), time(0), here.zone_of(checkin.elder)
    )
    checkin = replace(checkin, visit=Visit(codes_until=midnight.astimezone(UTC)))
    return codes.send(checkin, scene).then(_find_someone, scene)


def assigned(checkin: CheckIn, volunteer: str | None, scene: Scene) -> Step:
    checkin = checkin.with_visit(volunteer=volunteer, accepted=False, remind_at=None)
    if volunteer is None:
        in_hand = checkin.ladder is None or checkin.ladder.is_held
        return Outcome(checkin) if in_hand else alarms.climb(checkin, scene)
    checkin = checkin.with_visit(remind_at=_time_to_remind(checkin, scene))
    record = Record("checkin.assigned", {"volunteer": volunteer})
    return Outcome(checkin, record, _ask_volunteer(checkin, "checkin.visit.asked", scene))


def accepted(checkin: CheckIn, scene: Scene) -> Step:
    checkin = checkin.with_visit(accepted=True)
    return Outcome(checkin, _what_to_do(checkin, scene))


def handed_on(checkin: CheckIn, scene: Scene, made_up_later: bool = False) -> Step:
    visit = checkin.visiting
    assert visit.volunteer is not None
    passed_over = (*visit.passed_over, visit.volunteer)
    checkin = checkin.with_visit(volunteer=None, remind_at=None, passed_over=passed_over)
    handed = HandedOn(visit.volunteer, checkin.day, made_up_later)
    return Outcome(checkin, *to_the_rota(handed, scene.neighbourhood)).then(_find_someone, scene)


def remind(checkin: CheckIn, scene: Scene) -> Step:
    checkin = checkin.with_visit(remind_at=None)
    key = "checkin.visit.reminder" if checkin.visiting.accepted else "checkin.visit.asked_again"
    return Outcome(checkin, _ask_volunteer(checkin, key, scene))


def offer(checkin: CheckIn, person: str, scene: Scene) -> Step:
    if person == checkin.visiting.volunteer:
        return Outcome(checkin, _ask_volunteer(checkin, "checkin.visit.yours", scene))
    text = phrase("checkin.visit.offer", who=carers.with_home(scene.neighbourhood, checkin.elder))
    question = alerts.ask_calmly(person, "offer", text, scene, ACCEPT, Choice("no"))
    return Outcome(checkin.with_visit(offered_to=person), question)


def take_over(checkin: CheckIn, person: str, scene: Scene) -> Step:
    here, relieved = scene.neighbourhood, checkin.visiting.volunteer
    remind_at = _time_to_remind(checkin, scene)
    checkin = checkin.with_visit(
        volunteer=person, accepted=True, offered_to=None, remind_at=remind_at
    )
    news = phrase(
        "checkin.visit.relieved", name=here.name_of(person), elder=here.name_of(checkin.elder)
    )
    return Outcome(
        checkin,
        Record("checkin.assigned", {"volunteer": person}),
        _what_to_do(checkin, scene),
        Tell(relieved, news, Urgency.CHOSEN) if relieved else None,
        *to_the_rota(TookATurn(person, checkin.day), here),
    )


def pass_on_need(checkin: CheckIn, person: str, scene: Scene) -> list[Tell]:
    here = scene.neighbourhood
    who = carers.with_home(here, checkin.elder)
    news = phrase("checkin.visit.needs", name=here.name_of(person), who=who)
    hearers = (
        *(each.id for each in in_charge(here)),
        *carers.contacts(here, here.people[checkin.elder]),
    )
    told = [id for id in dict.fromkeys(hearers) if id != person]
    thanks = those_reached(here, told, "checkin.visit.needs_told")
    return [
        *(Tell(id, news) for id in told),
        Tell(person, thanks if told else Phrase("checkin.thanks")),
    ]


def _find_someone(checkin: CheckIn, scene: Scene) -> Step:
    besides = (checkin.elder, *checkin.visiting.passed_over)
    wanted = FindVolunteer(scene.case_id, checkin.day, besides)
    return Outcome(checkin, *to_the_rota(wanted, scene.neighbourhood))


def _what_to_do(checkin: CheckIn, scene: Scene) -> Ask:
    """Its buttons are for later, so an "ok" now needs no reply."""
    return replace(_ask_volunteer(checkin, "checkin.visit.accepted", scene), awaited=False)


def _ask_volunteer(checkin: CheckIn, key: str, scene: Scene) -> Ask:
    visit = checkin.visiting
    assert visit.volunteer is not None
    text = phrase(key, who=carers.with_home(scene.neighbourhood, checkin.elder), due=checkin.due)
    if not visit.accepted:
        return alerts.ask_calmly(
            visit.volunteer, "assignment", text, scene, ACCEPT, alerts.CANNOT, Choice("swap")
        )
    choices = (alerts.THEY_ARE_FINE, alerts.NEEDS_SOMETHING, alerts.NO_ANSWER, alerts.CANNOT)
    return alerts.ask_calmly(visit.volunteer, "report", text, scene, *choices)


def _time_to_remind(checkin: CheckIn, scene: Scene) -> datetime:
    assert checkin.due is not None
    wait = timedelta(minutes=scene.neighbourhood.policy(CheckInTimes).visit_reminder)
    return checkin.due + wait if checkin.due + wait > scene.now else scene.now + wait
