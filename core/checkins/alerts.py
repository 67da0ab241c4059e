"""The questions that a check-in puts to the elder and to those who look out for her."""

from datetime import timedelta

from core.checkins import carers
from core.checkins.checkin import CheckIn, Raise, Way
from core.checkins.ladder import Worry
from core.checkins.policy import emergency_number
from core.effects import Ask
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice

BUTTONS_LAST = timedelta(days=7)

WELL = Choice("fine", Phrase("choice.i_am_well"), sayable=True)
NEED_HELP = Choice("help", Phrase("choice.i_need_help"), sayable=True)
SKIP_TOMORROW = Choice("skip", Phrase("choice.skip_tomorrow"))
MISTAKE = Choice("fine", Phrase("choice.mistake"))
GOING, CANNOT = Choice("going"), Choice("no", Phrase("choice.cannot"))
THEY_ARE_FINE = Choice("fine", Phrase("choice.they_are_fine"))
THEY_NEED_HELP = Choice("help", Phrase("choice.they_need_help"))
NO_ANSWER = Choice("help", Phrase("choice.no_answer"), "door")
CARED_FOR = Choice("cared_for")
FOR_FAMILY = (
    Choice("going", Phrase("choice.finding_out")),
    CANNOT,
    Choice("fine", Phrase("choice.i_spoke")),
)


def ask(
    person: str, topic: str, text: Phrase, scene: Scene, *choices: Choice, ring: bool = False
) -> Ask:
    via = carers.by_call(scene.neighbourhood, person) if ring else None
    return Ask(person, topic, text, choices, scene.now + BUTTONS_LAST, Urgency.ALARM, via=via)


def are_you_well(checkin: CheckIn, key: str, scene: Scene, ring: bool = False) -> Ask:
    text = phrase(key, name=scene.neighbourhood.name_of(checkin.elder))
    return ask(checkin.elder, "well", text, scene, WELL, NEED_HELP, SKIP_TOMORROW, ring=ring)


def to_the_elder(checkin: CheckIn, scene: Scene) -> Ask | None:
    """While an alarm is open, she can always end it herself. Nobody rings her at night for it."""
    here = scene.neighbourhood
    asleep = here.quiet_hours_of(checkin.elder).release(scene.now, here.zone) > scene.now
    if (
        asleep
        or checkin.way is None
        or checkin.ladder is None
        or checkin.ladder.worry is Worry.HELP
    ):
        return None
    return are_you_well(checkin, "checkin.worried", scene, ring=checkin.way is Way.CALL)


def alert(checkin: CheckIn, person: str, scene: Scene, repeating: bool = False) -> Ask:
    here = scene.neighbourhood
    elder = here.people[checkin.elder]
    is_family = person in carers.contacts(here, elder)
    keys = carers.key_holders(here, elder)
    details = [phrase("checkin.key", names=map(here.name_of, keys))] if keys else []
    if is_family:
        nearby = [here.people.get(id) for id in dict.fromkeys((*checkin.responders, *keys))]
        numbers = [
            phrase("checkin.number", name=each.name, phone=each.phone)
            for each in nearby
            if each and each.phone and each.id != person
        ]
        details += [phrase("checkin.numbers", numbers=numbers)] if numbers else []
    if checkin.ladder and checkin.ladder.worry.is_emergency:
        details.append(phrase("checkin.emergency_number", number=emergency_number(here)))
    text = phrase(
        "checkin.alert_family" if is_family else "checkin.alert",
        still=Phrase("checkin.still") if repeating else None,
        worry=_worry(checkin, scene),
        details=details,
    )
    choices = FOR_FAMILY if is_family else (GOING, CANNOT, THEY_ARE_FINE)
    return ask(person, "alert", text, scene, *choices, ring=repeating)


def what_did_you_find(checkin: CheckIn, person: str, key: str, scene: Scene) -> Ask:
    here = scene.neighbourhood
    text = phrase(key, elder=here.name_of(checkin.elder), number=emergency_number(here))
    if checkin.ladder and checkin.ladder.worry.is_emergency:
        return ask(person, "found", text, scene, THEY_ARE_FINE, CARED_FOR, THEY_NEED_HELP)
    return ask(person, "found", text, scene, THEY_ARE_FINE, THEY_NEED_HELP, NO_ANSWER)


def to_the_caller(checkin: CheckIn, raised: Raise, scene: Scene) -> list[Ask]:
    """Say truthfully who has been asked, and ring the person back in case it was a mistake."""
    assert checkin.ladder is not None
    here, ladder = scene.neighbourhood, checkin.ladder
    names = [here.name_of(id) for id in ladder.asked if id != raised.by and id not in ladder.unable]
    text = phrase(
        "checkin.help_called" if names else "checkin.nobody_to_call",
        names=names,
        number=emergency_number(here),
    )
    if raised.by == checkin.elder:
        asks = [ask(raised.by, "mistake", text, scene, MISTAKE)]
        call_back = ask(raised.by, "mistake", text, scene, MISTAKE, ring=True)
        return [*asks, call_back] if call_back.via and not raised.on_a_call else asks
    asks = [ask(raised.by, "found", text, scene, THEY_ARE_FINE, CARED_FOR, THEY_NEED_HELP)]
    if ladder.reporter == raised.by and ladder.since == scene.now:
        asks.append(are_you_well(checkin, "checkin.worried", scene, ring=True))
    return asks


def _worry(checkin: CheckIn, scene: Scene) -> Phrase:
    assert checkin.ladder is not None
    here, ladder, visit = scene.neighbourhood, checkin.ladder, checkin.visit
    who, key = carers.with_home(here, checkin.elder), ladder.worry.value
    if ladder.worry is Worry.SILENCE and checkin.way:
        key = f"silence_{checkin.way.value}"
    elif ladder.worry is Worry.NO_VISIT and visit and visit.volunteer is None:
        key = "no_volunteer"
    elif ladder.worry is Worry.HELP and ladder.reporter != checkin.elder:
        key = "help_reported"
    return phrase(
        f"checkin.worry.{key}",
        who=who,
        count=checkin.tries,
        since=ladder.since,
        name=here.name_of(ladder.reporter or (visit.volunteer if visit else None)),
        words=phrase("checkin.words", words=ladder.words) if ladder.words else None,
    )
