"""Climbing the ladder. Only a button brings it down."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from msgspec.structs import replace

from core.checkins import alerts, carers
from core.checkins.checkin import CheckIn, Step
from core.checkins.ladder import EMERGENCY_STEP, Going, Worry
from core.checkins.policy import CheckInTimes, emergency_number
from core.effects import Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.people import SECRETARIES
from core.reach.ways import reachable

TIME_TO_SAY_WHAT_THEY_FOUND = timedelta(minutes=10)
MOST_ASKED = 20
"""When the network is down every message fails, and that must not rouse every flat."""


def on_timer(checkin: CheckIn, scene: Scene) -> Step:
    ladder = checkin.climb
    if ladder.going and ladder.going.until <= scene.now:
        return _after_going(checkin, ladder.going, scene)
    if ladder.rungs and ladder.rungs[0].at <= scene.now:
        return climb(checkin, scene)
    return _ask_again(checkin, scene)


def climb(checkin: CheckIn, scene: Scene) -> Step:
    """Ask the next rung that has someone on it, and any others that are overdue."""
    rungs = list(checkin.climb.rungs)
    people: list[str] = []
    while rungs and (not people or rungs[0].at <= scene.now):
        people += not_yet_asked(checkin, rungs.pop(0).people, scene)
    checkin = checkin.with_ladder(rungs=tuple(rungs))
    if people := people or _reserves(checkin, scene):
        return ask(checkin, people, scene)
    if checkin.is_alarm and checkin.climb.repeat_at > scene.now:
        return Outcome(checkin)  # nobody new to ask, which must not put off the next repeat
    return _ask_again(checkin, scene)


def going(checkin: CheckIn, person: str, scene: Scene) -> Step:
    """Going is not "she's fine": it only holds the ladder for a little while."""
    here, ladder = scene.neighbourhood, checkin.climb
    until = scene.now + timedelta(minutes=here.policy(CheckInTimes).going)
    is_family = person in carers.contacts(here, here.people[checkin.elder])
    holds = not (is_family and checkin.is_emergency)
    if holds or not ladder.is_held:
        checkin = _willing_again(checkin, [person]).with_ladder(going=Going(person, until, holds))
    news = phrase(
        "checkin.family_on_it" if is_family else "checkin.on_the_way",
        name=here.name_of(person),
        elder=here.name_of(checkin.elder),
    )
    hearers = [id for id in ladder.hopeful if id != person and holds]
    # Not silent, or it would never ring a landline.
    to_her = Tell(
        checkin.elder, phrase("checkin.coming", name=here.name_of(person)), Urgency.CHOSEN
    )
    return Outcome(
        checkin,
        Record("checkin.going"),
        alerts.what_did_you_find(checkin, person, "checkin.thanks_for_going", scene),
        *(Tell(id, news, Urgency.CHOSEN, silent=True) for id in hearers),
        to_her if ladder.worry is Worry.HELP and holds else None,
    )


def said_no(checkin: CheckIn, person: str, scene: Scene) -> Step:
    """They can still go after all. If nobody is left, those who can send for help hear so."""
    step, here = refused(checkin, person, scene), scene.neighbourhood
    ladder, elder, gone = step.case.climb, here.people[checkin.elder], checkin.climb.going
    if gone and gone.person == person and gone.holds and ladder.worry is Worry.HELP:
        # She was told that they are on the way.
        not_coming = phrase("knock.not_coming", name=here.name_of(person))
        step = step.also(Tell(elder.id, not_coming, Urgency.CHOSEN))
    if ladder.hopeful or ladder.rungs or ladder.repeat_at <= scene.now:
        return step.also(alerts.after_all(person, Phrase("checkin.passed_on"), scene))
    news = phrase(
        "knock.nobody_left",
        who=carers.with_home(here, elder.id),
        again=ladder.repeat_at,
        number=emergency_number(here),
    )
    hearers = (person, *carers.contacts(here, elder), *carers.in_role(here, elder, *SECRETARIES))
    questions = (alerts.after_all(id, news, scene) for id in dict.fromkeys(hearers))
    return step.also(*(replace(each, urgency=Urgency.ALARM) for each in questions))


def refused(checkin: CheckIn, person: str, scene: Scene) -> Step:
    """They said "I can't", or have left the neighbourhood."""
    if person not in checkin.alerted:
        return Outcome(checkin)
    refusers = tuple(dict.fromkeys((*checkin.climb.refused, person)))
    return _pass_over(checkin.with_ladder(refused=refusers), person, scene)


def unreached(checkin: CheckIn, person: str, scene: Scene) -> Step:
    if person not in checkin.climb.hopeful:
        return Outcome(checkin)
    out_of_reach = (*checkin.climb.unreached, person)
    return _pass_over(checkin.with_ladder(unreached=out_of_reach), person, scene)


def ask(checkin: CheckIn, people: Sequence[str], scene: Scene, again: bool = False) -> Step:
    """Put the worry to these people, and set the time by which someone is asked next."""
    ladder, people = checkin.climb, list(dict.fromkeys(people))
    pause = timedelta(minutes=scene.neighbourhood.policy(CheckInTimes).repeat)
    pause = min(pause, EMERGENCY_STEP) if ladder.worry.is_emergency else pause
    checkin = _willing_again(checkin, people).with_ladder(
        raised=True,
        asked=tuple(dict.fromkeys((*ladder.asked, *people))),
        repeat_at=max(scene.now, ladder.since) + pause,
    )
    questions = (alerts.alert(checkin, id, scene, again) for id in people)
    return Outcome(checkin, Record("checkin.alerted", {"people": people}), *questions)


def not_yet_asked(checkin: CheckIn, people: Iterable[str], scene: Scene) -> list[str]:
    new = (id for id in people if id not in checkin.alerted)
    return reachable(scene.neighbourhood, new)


def _after_going(checkin: CheckIn, gone: Going, scene: Scene) -> Step:
    """Ask what they found. If that too goes unanswered, the ladder moves on."""
    if not gone.asked_what_they_found:
        until = scene.now + TIME_TO_SAY_WHAT_THEY_FOUND
        checkin = checkin.with_ladder(going=replace(gone, until=until, asked_what_they_found=True))
        question = alerts.what_did_you_find(checkin, gone.person, "checkin.how_is", scene)
        asked = Outcome(checkin, question)
        return asked.then(on_timer, scene) if checkin.climb.wake_at <= scene.now else asked
    return climb(checkin.with_ladder(going=None, repeat_at=scene.now), scene)


def _pass_over(checkin: CheckIn, person: str, scene: Scene) -> Step:
    ladder = checkin.climb
    if ladder.going and ladder.going.person == person:
        checkin = checkin.with_ladder(going=None)
    return Outcome(checkin) if checkin.climb.is_held else climb(checkin, scene)


def _ask_again(checkin: CheckIn, scene: Scene) -> Step:
    """A neighbour who said no is left in peace, unless nobody else may answer."""
    here, ladder = scene.neighbourhood, checkin.climb
    family = carers.contacts(here, here.people[checkin.elder])
    within_reach = reachable(here, ladder.asked)
    people = [id for id in within_reach if id not in ladder.refused or id in family]
    if not _anyone_at_hand(checkin, scene):
        people = [*within_reach, *_reserves(checkin, scene)]
    # The roster may have gained a contact since the ladder was made.
    people += [] if ladder.rungs else not_yet_asked(checkin, family, scene)
    asked = ask(checkin, people, scene, again=True)
    return asked if ladder.rungs else asked.also(alerts.to_the_elder(asked.case, scene))


def _reserves(checkin: CheckIn, scene: Scene) -> list[str]:
    """Wider help, once nobody on the ladder is left who could knock."""
    here, ladder = scene.neighbourhood, checkin.climb
    if ladder.rungs or len(ladder.asked) >= MOST_ASKED or _anyone_at_hand(checkin, scene):
        return []
    return not_yet_asked(checkin, checkin.responders, scene) or carers.reserves(
        here, here.people[checkin.elder], ladder.asked
    )


def _anyone_at_hand(checkin: CheckIn, scene: Scene) -> bool:
    """Whoever raised the alarm is asking for help, and in an emergency the family is too far."""
    here, ladder = scene.neighbourhood, checkin.climb
    far = carers.contacts(here, here.people[checkin.elder]) if checkin.is_emergency else []
    helpers = (id for id in ladder.hopeful if id != ladder.reporter and id not in far)
    return bool(reachable(here, helpers))


def _willing_again(checkin: CheckIn, people: Sequence[str]) -> CheckIn:
    ladder = checkin.climb
    return checkin.with_ladder(
        refused=tuple(id for id in ladder.refused if id not in people),
        unreached=tuple(id for id in ladder.unreached if id not in people),
    )
