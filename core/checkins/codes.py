"""The code that proves a visit. Only its hash is kept, and its message is deleted once sent."""

import hashlib

from msgspec.structs import replace

from core.cases import Input, Proof
from core.checkins import alerts, endings
from core.checkins.checkin import CheckIn, Step
from core.effects import Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice
from core.reach.secretary import in_charge
from core.reach.ways import if_reached, open_routes

SMALLEST_CODE = 100_000
MOST_WRONG_CODES = 5
MOST_CODES = 4
VOUCH = (Choice("yes", Phrase("choice.vouch")), Choice("no", Phrase("choice.not_yet")))


class Code(Input, frozen=True):
    by: str
    digits: str
    answer: bool = True
    """A wrong code counts against each of a volunteer's visits, but is answered only once."""


class WantsCode(Input, frozen=True):
    by: str


def send(checkin: CheckIn, scene: Scene) -> Step:
    code = str(SMALLEST_CODE + int(scene.seed, 16) % (9 * SMALLEST_CODE))
    hashes = (*checkin.visiting.code_hashes, _digest(code, scene.case_id))[-MOST_CODES:]
    text = phrase("checkin.visit.code", code=code)
    message = Tell(checkin.elder, text, Urgency.CHOSEN, topic="code", fleeting=True)
    return Outcome(checkin.with_visit(code_hashes=hashes), message)


def send_again(checkin: CheckIn, by: str, scene: Scene) -> Step:
    """It goes to her, whoever asks. A visitor cannot make her phone ring without end."""
    elder = scene.neighbourhood.name_of(checkin.elder)
    too_many = by != checkin.elder and len(checkin.visiting.code_hashes) >= MOST_CODES
    if too_many or _is_closed(checkin, scene):
        return Outcome(checkin, Tell(by, phrase("checkin.visit.no_more_codes", elder=elder)))
    again = phrase("checkin.visit.code_again", elder=elder)
    told = Tell(by, if_reached(scene.neighbourhood, checkin.elder, again))
    return send(checkin, scene).also(told if by != checkin.elder else None)


def is_its_code(checkin: CheckIn, case_id: str, digits: str) -> bool:
    return checkin.visit is not None and _digest(digits, case_id) in checkin.visit.code_hashes


def try_code(checkin: CheckIn, code: Code, scene: Scene) -> Step:
    if not _is_closed(checkin, scene) and is_its_code(checkin, scene.case_id, code.digits):
        return _right_code(checkin, code.by, scene)
    checkin = checkin.with_visit(wrong_codes=checkin.visiting.wrong_codes + 1)
    counted = Outcome(checkin, Record("checkin.wrong_code"))
    if not code.answer:
        return counted
    if _is_closed(checkin, scene):
        return counted.then(without_code, code.by, scene)
    left = MOST_WRONG_CODES - checkin.visiting.wrong_codes
    return counted.also(Tell(code.by, phrase("checkin.visit.wrong_code", count=left)))


def must_show_code(checkin: CheckIn, person: str, scene: Scene) -> bool:
    """The secretary may vouch, and whoever was alerted may answer. Other visitors need the code."""
    if person in (checkin.elder, *checkin.alerted):
        return False
    is_in_charge = any(each.id == person for each in in_charge(scene.neighbourhood))
    return person == checkin.visiting.volunteer or not (is_in_charge or checkin.is_alarm)


def without_code(checkin: CheckIn, person: str, scene: Scene) -> Step:
    """A visit on the visitor's word alone stays open, unless the secretary vouches for it."""
    if checkin.is_emergency:
        return _how_is_she(checkin, person, scene)
    here, first_time = scene.neighbourhood, checkin.visiting.unproven is None
    elder, closed = here.name_of(checkin.elder), _is_closed(checkin, scene)
    text = phrase("checkin.visit.vouch", name=here.name_of(person), elder=elder)
    secretaries = in_charge(here, besides=person) if first_time else []
    key = "checkin.visit.code_closed" if closed else "checkin.visit.code_please"
    step = Outcome(
        checkin.with_visit(unproven=person, remind_at=None),
        Tell(person, phrase(key, elder=elder)),
        *(alerts.ask_calmly(each.id, "vouch", text, scene, *VOUCH) for each in secretaries),
    )
    # A code that was read out at seven is easily lost. Now the visitor is there to hear it too.
    on_a_landline = all(each.channel == "call" for each in open_routes(here, checkin.elder))
    return step.then(send, scene) if first_time and on_a_landline and not closed else step


def _right_code(checkin: CheckIn, by: str, scene: Scene) -> Step:
    if checkin.is_emergency:
        return _how_is_she(checkin, by, scene)
    text = phrase("checkin.visit.confirmed", elder=scene.neighbourhood.name_of(checkin.elder))
    choices = (alerts.THEY_ARE_FINE, alerts.NEEDS_SOMETHING, alerts.THEY_NEED_HELP)
    how = replace(alerts.ask_calmly(by, "how", text, scene, *choices), awaited=False)
    return endings.close(checkin, by, Proof.WITNESSED, scene).also(how)


def _how_is_she(checkin: CheckIn, person: str, scene: Scene) -> Step:
    """A visit shows that they got in, and not that the emergency is over."""
    return Outcome(checkin, alerts.what_did_you_find(checkin, person, "checkin.how_is", scene))


def _is_closed(checkin: CheckIn, scene: Scene) -> bool:
    visit = checkin.visiting
    return visit.wrong_codes >= MOST_WRONG_CODES or scene.now >= visit.codes_until


def _digest(code: str, case_id: str) -> str:
    return hashlib.sha256(f"{case_id}:{code}".encode()).hexdigest()
