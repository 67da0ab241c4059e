"""The questions that a check-in puts to the elder and to those who look out for her."""

from datetime import timedelta

from msgspec.structs import replace

from core.checkins import carers
from core.checkins.checkin import CheckIn, Raise, Step, Way
from core.checkins.ladder import Worry
from core.checkins.policy import emergency_number
from core.effects import Ask, Outcome, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.questions import Choice

BUTTONS_LAST = timedelta(days=7)

WELL = Choice("fine", Phrase("choice.i_am_well"), sayable=True)
NEED_HELP = Choice("help", Phrase("choice.i_need_help"), sayable=True, calls_for_help=True)
SKIP_TOMORROW = Choice("skip", Phrase("choice.skip_tomorrow"))
MISTAKE = Choice("fine", Phrase("choice.mistake"))
GOING, CANNOT = Choice("going"), Choice("no", Phrase("choice.cannot"))
THEY_ARE_FINE = Choice("fine", Phrase("choice.they_are_fine"))
THEY_NEED_HELP = Choice("help", Phrase("choice.they_need_help"), calls_for_help=True)
NEEDS_SOMETHING = Choice("needs", Phrase("choice.needs_something"))
NO_ANSWER = Choice("help", Phrase("choice.no_answer"), "door")
CANNOT_GO = Choice("no", Phrase("knock.cannot_go"))
OUT_OF_REACH = Choice("no", Phrase("knock.out_of_reach"))
IN_AN_EMERGENCY = (THEY_ARE_FINE, Choice("cared_for"), THEY_NEED_HELP)
NOTHING_MORE = Choice("cared_for", Phrase("choice.nothing_more"))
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


def ask_calmly(person: str, topic: str, text: Phrase, scene: Scene, *choices: Choice) -> Ask:
    return Ask(person, topic, text, choices, scene.now + BUTTONS_LAST, Urgency.CHOSEN)


def are_you_well(checkin: CheckIn, key: str, scene: Scene, ring: bool = False) -> Ask:
    text = phrase(key, name=scene.neighbourhood.name_of(checkin.elder))
    return ask(checkin.elder, "well", text, scene, WELL, NEED_HELP, SKIP_TOMORROW, ring=ring)


def to_the_elder(checkin: CheckIn, scene: Scene) -> Ask | None:
    """While an alarm is open, she can always end it herself. Nobody rings her at night for it."""
    asleep = scene.neighbourhood.is_asleep(checkin.elder, scene.now)
    if asleep or checkin.way is None or checkin.climb.worry is Worry.HELP:
        return None
    return are_you_well(checkin, "checkin.worried", scene, ring=checkin.way is Way.CALL)


def alert(checkin: CheckIn, person: str, scene: Scene, again: bool = False) -> Ask:
    """Once no rung is left, a repeat rings their phone."""
    here = scene.neighbourhood
    if checkin.is_emergency and person == checkin.climb.reporter:
        return what_did_you_find(checkin, person, "checkin.how_is", scene)
    is_family = person in carers.contacts(here, here.people[checkin.elder])
    details = _whom_to_ring(checkin, person, scene)
    if checkin.is_emergency:
        details.append(phrase("checkin.emergency_number", number=emergency_number(here)))
    elif checkin.comfort:
        details.append(checkin.comfort)
    text = phrase(
        "checkin.alert_family" if is_family else "checkin.alert",
        still=Phrase("checkin.still") if again else None,
        worry=_worry(checkin, scene),
        details=details,
    )
    choices = FOR_FAMILY if is_family else (GOING, CANNOT, THEY_ARE_FINE)
    return ask(person, "alert", text, scene, *choices, ring=again and not checkin.climb.rungs)


def after_all(person: str, text: Phrase, scene: Scene) -> Ask:
    going = Choice("going", Phrase("knock.after_all"))
    return replace(ask_calmly(person, "after_all", text, scene, going), awaited=False)


def comforted(checkin: CheckIn, text: Phrase) -> Step:
    """Those already alerted hear of the first sign only; later alerts carry the newest."""
    ladder, told = checkin.ladder, list[Tell]()
    if ladder and not ladder.worry.is_emergency and checkin.comfort is None:
        told = [Tell(id, text, Urgency.CHOSEN, silent=True) for id in ladder.waiting_for]
    return Outcome(replace(checkin, comfort=text), *told)


def what_did_you_find(checkin: CheckIn, person: str, key: str, scene: Scene) -> Ask:
    here = scene.neighbourhood
    text = phrase(key, elder=here.name_of(checkin.elder), number=emergency_number(here))
    is_far = person in carers.contacts(here, here.people[checkin.elder])
    is_far = is_far and not here.people[person].home
    choices: tuple[Choice, ...] = IN_AN_EMERGENCY
    if not checkin.is_emergency:
        choices = (THEY_ARE_FINE, THEY_NEED_HELP, OUT_OF_REACH if is_far else NO_ANSWER)
    going = checkin.ladder.going if checkin.ladder else None
    if going and going.person == person and not is_far:  # or the ladder would wait for nothing
        choices = (*choices, CANNOT_GO)
    return ask(person, "found", text, scene, *choices)


def shall_i_stand_down(checkin: CheckIn, person: str, scene: Scene) -> Ask:
    """For whoever paused check-ins during an alarm. She may be in hospital, or may have died."""
    text = phrase("checkin.alarm_still_open", elder=scene.neighbourhood.name_of(checkin.elder))
    return ask(person, "stand_down", text, scene, NOTHING_MORE)


def to_the_caller(checkin: CheckIn, caller: str, scene: Scene, ring: bool = False) -> Ask:
    """Say truthfully who has been asked."""
    here = scene.neighbourhood
    names = [here.name_of(id) for id in checkin.climb.hopeful if id != caller]
    text = phrase(
        "checkin.help_called" if names else "checkin.nobody_to_call",
        names=names,
        number=emergency_number(here),
        details=_whom_to_ring(checkin, caller, scene) if caller != checkin.elder else (),
    )
    if caller == checkin.elder:
        return ask(caller, "mistake", text, scene, MISTAKE, ring=ring)
    return ask(caller, "found", text, scene, *IN_AN_EMERGENCY)


def call_back(checkin: CheckIn, raised: Raise, scene: Scene) -> Ask | None:
    """She is rung at the same moment, in case it was a mistake."""
    if raised.by != checkin.elder:
        seen = raised.at_the_door and raised.worry is Worry.HELP
        return None if seen else are_you_well(checkin, "checkin.worried", scene, ring=True)
    question = to_the_caller(checkin, raised.by, scene, ring=True)
    return question if question.via and not raised.on_a_call else None


def _whom_to_ring(checkin: CheckIn, reader: str, scene: Scene) -> list[Phrase]:
    """Who has a key and, for the family, the neighbours' numbers."""
    here = scene.neighbourhood
    elder = here.people[checkin.elder]
    keys = carers.key_holders(here, elder)
    details = [phrase("checkin.key", names=map(here.name_of, keys))] if keys else []
    if reader in keys:
        details = [Phrase("checkin.your_key")]
    if reader in carers.contacts(here, elder):
        nearby = (here.people.get(id) for id in dict.fromkeys((*checkin.responders, *keys)))
        numbers = [
            phrase("checkin.number", name=each.name, phone=each.phone)
            for each in nearby
            if each and each.phone and each.id != reader
        ]
        details += [phrase("checkin.numbers", numbers=numbers)] if numbers else []
    return details


def _worry(checkin: CheckIn, scene: Scene) -> Phrase:
    here, ladder, visit = scene.neighbourhood, checkin.climb, checkin.visit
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
