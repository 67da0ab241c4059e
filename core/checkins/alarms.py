"""Climbing the ladder. Only a button brings it down."""

from collections.abc import Iterable
from datetime import timedelta

from msgspec.structs import replace

from core.cases import State
from core.checkins import alerts, carers, ladder
from core.checkins.checkin import CheckIn, Raise
from core.checkins.ladder import EMERGENCY_STEP, Going, Ladder, Worry
from core.checkins.policy import CheckInTimes
from core.effects import Effect, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Urgency, phrase

TIME_TO_SAY_WHAT_THEY_FOUND = timedelta(minutes=10)


def climb(checkin: CheckIn, scene: Scene) -> Outcome:
    """Ask the next rung that has someone on it, and any others that are overdue."""
    rungs = list(_ladder(checkin).rungs)
    people: list[str] = []
    while rungs and (not people or rungs[0].at <= scene.now):
        people += _new_and_reachable(checkin, rungs.pop(0).people, scene)
    checkin = _with(checkin, rungs=tuple(rungs))
    return _ask(checkin, list(dict.fromkeys(people)) or _reserves(checkin, scene), scene)


def on_timer(checkin: CheckIn, scene: Scene) -> Outcome:
    now = _ladder(checkin)
    if now.going and not now.going.asked_what_they_found:
        waiting = Going(now.going.person, scene.now + TIME_TO_SAY_WHAT_THEY_FOUND, True)
        question = alerts.what_did_you_find(checkin, waiting.person, "checkin.how_is", scene)
        return Outcome(_with(checkin, going=waiting), question)
    checkin = _with(checkin, going=None)
    return climb(checkin, scene) if now.rungs else _repeat(checkin, scene)


def going(checkin: CheckIn, person: str, scene: Scene) -> Outcome:
    """Going is not "she's fine": it only holds the ladder for a little while."""
    here, now = scene.neighbourhood, _ladder(checkin)
    hold = timedelta(minutes=here.policy(CheckInTimes).going)
    news = phrase(
        "checkin.on_the_way", name=here.name_of(person), elder=here.name_of(checkin.elder)
    )
    others = [id for id in now.asked if id != person and id not in now.unable]
    unable = tuple(id for id in now.unable if id != person)
    return Outcome(
        _with(checkin, going=Going(person, scene.now + hold), unable=unable),
        Record("checkin.going"),
        alerts.what_did_you_find(checkin, person, "checkin.thanks_for_going", scene),
        *(Tell(id, news, Urgency.CHOSEN, silent=True) for id in others),
        Tell(checkin.elder, news, Urgency.CHOSEN, silent=True) if now.worry is Worry.HELP else None,
    )


def unable(checkin: CheckIn, person: str, scene: Scene) -> Outcome:
    """They said "I can't", could not be reached, or have left."""
    now = _ladder(checkin)
    if person in now.unable or person not in now.asked:
        return Outcome(checkin)
    checkin = _with(checkin, unable=(*now.unable, person))
    if now.going and now.going.person != person:
        return Outcome(checkin)
    return climb(_with(checkin, going=None), scene)


def emergency(checkin: CheckIn, raised: Raise, scene: Scene) -> Outcome:
    here, earlier = scene.neighbourhood, checkin.ladder if checkin.is_alarm else None
    elder = here.people[checkin.elder]
    if earlier and earlier.worry in (Worry.HELP, raised.worry):
        return _one_alarm(checkin, raised, scene)

    at_hand = [*checkin.responders, *carers.key_holders(here, elder)]
    family = [] if raised.about_a_stranger else carers.contacts(here, elder)
    told = [id for id in earlier.asked if id not in earlier.unable] if earlier else []
    first = [id for id in dict.fromkeys((*at_hand, *family, *told)) if id != raised.by]
    fresh = replace(
        ladder.in_emergency(raised.worry, here, elder, first, scene.now),
        # Whoever raised it can also stand it down, and is owed the all-clear.
        asked=tuple(
            dict.fromkeys([*(earlier.unable if earlier else ()), *_reporter(checkin, raised)])
        ),
        unable=earlier.unable if earlier else (),
        reporter=raised.by,
        words=raised.words,
        place=raised.place,
    )
    checkin = replace(
        checkin,
        state=State.OPEN,
        ladder=fresh,
        proof=None,
        next_try=None,
        ends_at=None,
        visit=checkin.visit and replace(checkin.visit, remind_at=None),
        round=checkin.round + (checkin.state is not State.OPEN),
    )
    climbed = climb(checkin, scene)
    assert isinstance(climbed.case, CheckIn)
    return Outcome(
        climbed.case,
        Record("checkin.alarm", {"worry": raised.worry, "words": raised.words}),
        *climbed.effects,
        *alerts.to_the_caller(climbed.case, raised, scene),
    )


def _one_alarm(checkin: CheckIn, raised: Raise, scene: Scene) -> Outcome:
    """Another report of the same emergency. From the person who went, it ends the hold."""
    now = _ladder(checkin)
    checkin = _with(checkin, asked=tuple(dict.fromkeys((*now.asked, *_reporter(checkin, raised)))))
    outcome = Outcome(checkin)
    if now.going and now.going.person == raised.by:
        checkin = _with(checkin, going=None)
        outcome = climb(checkin, scene) if now.rungs else _repeat(checkin, scene)
    assert isinstance(outcome.case, CheckIn)
    again = Record("checkin.reported_again", {"words": raised.words})
    answer = alerts.to_the_caller(outcome.case, replace(raised, on_a_call=True), scene)
    return Outcome(outcome.case, again, *outcome.effects, *answer)


def _repeat(checkin: CheckIn, scene: Scene) -> Outcome:
    """Nobody is left to try, so everyone who might still help is asked again, by call."""
    now = _ladder(checkin)
    again = [id for id in now.waiting_for if carers.can_be_reached(scene.neighbourhood, id)]
    # Those whom a message could not reach last time may be back within reach.
    family = carers.contacts(scene.neighbourhood, scene.neighbourhood.people[checkin.elder])
    again += (id for id in family if id in now.unable and id not in again)
    repeated = _ask(checkin, again or _reserves(checkin, scene), scene, repeating=True)
    return Outcome(repeated.case, *repeated.effects, alerts.to_the_elder(checkin, scene))


def _ask(checkin: CheckIn, people: list[str], scene: Scene, repeating: bool = False) -> Outcome:
    now = _ladder(checkin)
    pause = timedelta(minutes=scene.neighbourhood.policy(CheckInTimes).repeat)
    pause = min(pause, EMERGENCY_STEP) if now.worry.is_emergency else pause
    # A refusal with nobody new to ask must not put off the next repeat.
    repeat_at = scene.now + pause
    if not people and not repeating and now.raised and now.repeat_at > scene.now:
        repeat_at = min(repeat_at, now.repeat_at)
    asked = tuple(dict.fromkeys((*now.asked, *people)))
    checkin = _with(checkin, raised=True, asked=asked, repeat_at=repeat_at)
    effects: list[Effect] = [alerts.alert(checkin, id, scene, repeating) for id in people]
    return Outcome(checkin, Record("checkin.alerted", {"people": people}), *effects)


def _reserves(checkin: CheckIn, scene: Scene) -> list[str]:
    """Wider help, once nobody on the ladder is left who could answer."""
    now, here = _ladder(checkin), scene.neighbourhood
    hopeful = (id for id in now.asked if id not in now.unable and id != now.reporter)
    if any(carers.can_be_reached(here, id) for id in hopeful):
        return []
    elder = here.people[checkin.elder]
    return _new_and_reachable(checkin, checkin.responders, scene) or carers.reserves(
        here, elder, now.asked
    )


def _new_and_reachable(checkin: CheckIn, people: Iterable[str], scene: Scene) -> list[str]:
    asked = _ladder(checkin).asked
    return [
        id for id in people if id not in asked and carers.can_be_reached(scene.neighbourhood, id)
    ]


def _reporter(checkin: CheckIn, raised: Raise) -> list[str]:
    return [] if raised.by == checkin.elder else [raised.by]


def _ladder(checkin: CheckIn) -> Ladder:
    assert checkin.ladder is not None
    return checkin.ladder


def _with(checkin: CheckIn, **changes: object) -> CheckIn:
    return replace(checkin, ladder=replace(_ladder(checkin), **changes))
