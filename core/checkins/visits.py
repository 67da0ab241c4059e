"""A volunteer's visit, and the code that proves it."""

import hashlib
from datetime import UTC, datetime, time, timedelta

from msgspec.structs import replace

from core.cases import Input, Proof
from core.checkins import alarms, alerts, carers, endings
from core.checkins.checkin import CheckIn, Visit
from core.checkins.policy import CheckInTimes
from core.checkins.rota import FindVolunteer, TookATurn, to_the_rota
from core.effects import Ask, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice
from core.reach.secretary import in_charge

CODE_DIGITS = 6
MOST_WRONG_CODES = 5
MOST_CODES = 4

NEEDS_SOMETHING = Choice("needs", Phrase("choice.needs_something"))
ACCEPT = Choice("yes", Phrase("choice.will_visit"))


class Code(Input, frozen=True):
    by: str
    digits: str


class WantsCode(Input, frozen=True):
    pass


class Offers(Input, frozen=True):
    """Someone said that they will visit today."""

    by: str


def begin(checkin: CheckIn, scene: Scene) -> Outcome:
    here = scene.neighbourhood
    midnight = datetime.combine(checkin.day + timedelta(days=1), time(0), here.zone)
    checkin = replace(checkin, visit=Visit(codes_until=midnight.astimezone(UTC)))
    coded = send_code(checkin, scene)
    assert isinstance(coded.case, CheckIn)
    return Outcome(coded.case, *coded.effects, *_find_someone(coded.case, scene).effects)


def assigned(checkin: CheckIn, volunteer: str | None, scene: Scene) -> Outcome:
    checkin = _with(checkin, volunteer=volunteer, accepted=False, remind_at=None)
    if volunteer is None:
        return Outcome(checkin) if checkin.is_alarm else alarms.climb(checkin, scene)
    checkin = _with(checkin, remind_at=_time_to_remind(checkin, scene))
    record = Record("checkin.assigned", {"volunteer": volunteer})
    return Outcome(checkin, record, _ask_volunteer(checkin, "checkin.visit.asked", scene))


def accepted(checkin: CheckIn, scene: Scene) -> Outcome:
    checkin = _with(checkin, accepted=True)
    return Outcome(checkin, _ask_volunteer(checkin, "checkin.visit.accepted", scene))


def handed_on(checkin: CheckIn, scene: Scene, swap: bool = False) -> Outcome:
    visit = _visit(checkin)
    assert visit.volunteer is not None
    passed_over = (*visit.passed_over, visit.volunteer)
    checkin = _with(checkin, volunteer=None, remind_at=None, passed_over=passed_over)
    return _find_someone(checkin, scene, visit.volunteer if swap else None)


def remind(checkin: CheckIn, scene: Scene) -> Outcome:
    checkin = _with(checkin, remind_at=None)
    return Outcome(checkin, _ask_volunteer(checkin, "checkin.visit.reminder", scene))


def offer(checkin: CheckIn, person: str, scene: Scene) -> Outcome:
    if person == _visit(checkin).volunteer:
        return Outcome(checkin, _ask_volunteer(checkin, "checkin.visit.yours", scene))
    text = phrase("checkin.visit.offer", who=carers.with_home(scene.neighbourhood, checkin.elder))
    question = _ask(person, "offer", text, scene, ACCEPT, Choice("no"))
    return Outcome(_with(checkin, offered_to=person), question)


def take_over(checkin: CheckIn, person: str, scene: Scene) -> Outcome:
    here, relieved = scene.neighbourhood, _visit(checkin).volunteer
    remind_at = _time_to_remind(checkin, scene)
    checkin = _with(checkin, volunteer=person, accepted=True, offered_to=None, remind_at=remind_at)
    news = phrase(
        "checkin.visit.relieved", name=here.name_of(person), elder=here.name_of(checkin.elder)
    )
    return Outcome(
        checkin,
        Record("checkin.assigned", {"volunteer": person}),
        _ask_volunteer(checkin, "checkin.visit.accepted", scene),
        Tell(relieved, news, Urgency.CHOSEN) if relieved else None,
        *to_the_rota(TookATurn(person, checkin.day), scene),
    )


def send_code(checkin: CheckIn, scene: Scene) -> Outcome:
    """Only its hash is kept, and the message itself is deleted once it is sent."""
    code = f"{int(scene.seed, 16) % (9 * 10 ** (CODE_DIGITS - 1)) + 10 ** (CODE_DIGITS - 1)}"
    hashes = (*_visit(checkin).code_hashes, _digest(code, scene.case_id))[-MOST_CODES:]
    text = phrase("checkin.visit.code", code=code)
    message = Tell(checkin.elder, text, Urgency.CHOSEN, topic="code", fleeting=True)
    return Outcome(_with(checkin, code_hashes=hashes, code_lost=False), message)


def code_lost(checkin: CheckIn) -> Outcome:
    return Outcome(_with(checkin, code_lost=True))


def is_its_code(checkin: CheckIn, case_id: str, digits: str) -> bool:
    return checkin.visit is not None and _digest(digits, case_id) in checkin.visit.code_hashes


def try_code(checkin: CheckIn, code: Code, scene: Scene) -> Outcome:
    visit, elder = _visit(checkin), scene.neighbourhood.name_of(checkin.elder)
    if visit.wrong_codes >= MOST_WRONG_CODES or scene.now >= visit.codes_until:
        return without_code(checkin, code.by, scene, "checkin.visit.code_closed")
    if not is_its_code(checkin, scene.case_id, code.digits):
        checkin = _with(checkin, wrong_codes=visit.wrong_codes + 1)
        left = MOST_WRONG_CODES - visit.wrong_codes - 1
        if not left:
            return without_code(checkin, code.by, scene, "checkin.visit.code_closed")
        wrong = phrase("checkin.visit.wrong_code", elder=elder, count=left)
        return Outcome(checkin, Record("checkin.wrong_code"), Tell(code.by, wrong))
    if checkin.ladder and checkin.ladder.worry.is_emergency:
        # The code shows that they got in, and not that she is all right.
        return Outcome(checkin, alerts.what_did_you_find(checkin, code.by, "checkin.how_is", scene))
    ended = endings.all_is_well(checkin, code.by, Proof.WITNESSED, scene)
    text = phrase("checkin.visit.confirmed", elder=elder)
    how = _ask(
        code.by, "how", text, scene, alerts.THEY_ARE_FINE, NEEDS_SOMETHING, alerts.THEY_NEED_HELP
    )
    return Outcome(ended.case, replace(how, awaited=False), *ended.effects)


def without_code(checkin: CheckIn, person: str, scene: Scene, key: str) -> Outcome:
    """A visit on the visitor's word alone stays open, unless the secretary vouches for it."""
    here, visit = scene.neighbourhood, _visit(checkin)
    elder = here.name_of(checkin.elder)
    text = phrase("checkin.visit.vouch", name=here.name_of(person), elder=elder)
    vouch = (Choice("yes", Phrase("choice.vouch")), Choice("no", Phrase("choice.not_yet")))
    secretaries = [] if visit.unproven else in_charge(here)
    outcome = Outcome(_with(checkin, unproven=person, remind_at=None))
    assert isinstance(outcome.case, CheckIn)
    if visit.code_lost and visit.wrong_codes < MOST_WRONG_CODES:
        outcome = send_code(outcome.case, scene)  # the visitor is there now, to hear it with her
    return Outcome(
        outcome.case,
        Tell(person, phrase(key, elder=elder)),
        *outcome.effects,
        *(_ask(each.id, "vouch", text, scene, *vouch) for each in secretaries),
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
    thanks = phrase("checkin.visit.needs_told", names=map(here.name_of, told))
    return [
        *(Tell(id, news) for id in told),
        Tell(person, thanks if told else Phrase("checkin.thanks")),
    ]


def _find_someone(checkin: CheckIn, scene: Scene, swapping: str | None = None) -> Outcome:
    besides = (checkin.elder, *_visit(checkin).passed_over)
    return Outcome(
        checkin, *to_the_rota(FindVolunteer(scene.case_id, checkin.day, besides, swapping), scene)
    )


def _ask_volunteer(checkin: CheckIn, key: str, scene: Scene) -> Ask:
    visit = _visit(checkin)
    assert visit.volunteer is not None
    text = phrase(key, who=carers.with_home(scene.neighbourhood, checkin.elder), due=checkin.due)
    if not visit.accepted:
        return _ask(
            visit.volunteer, "assignment", text, scene, ACCEPT, alerts.CANNOT, Choice("swap")
        )
    choices = (alerts.THEY_ARE_FINE, NEEDS_SOMETHING, alerts.NO_ANSWER, alerts.CANNOT)
    return _ask(visit.volunteer, "report", text, scene, *choices)


def _ask(person: str, topic: str, text: Phrase, scene: Scene, *choices: Choice) -> Ask:
    return replace(alerts.ask(person, topic, text, scene, *choices), urgency=Urgency.CHOSEN)


def _time_to_remind(checkin: CheckIn, scene: Scene) -> datetime:
    assert checkin.due is not None
    wait = timedelta(minutes=scene.neighbourhood.policy(CheckInTimes).visit_reminder)
    return checkin.due + wait if checkin.due + wait > scene.now else scene.now + wait


def _digest(code: str, case_id: str) -> str:
    return hashlib.sha256(f"{case_id}:{code}".encode()).hexdigest()


def _visit(checkin: CheckIn) -> Visit:
    assert checkin.visit is not None
    return checkin.visit


def _with(checkin: CheckIn, **changes: object) -> CheckIn:
    return replace(checkin, visit=replace(_visit(checkin), **changes))
