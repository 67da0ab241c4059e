"""The routine part of a day: its start, the tries, and her own "I'm fine"."""

from datetime import timedelta

from msgspec.structs import replace

from core.cases import Proof, State
from core.checkins import alerts, endings, ladder, visits
from core.checkins.checkin import Begin, CalledOff, CheckIn, SaidFine, Settled, Step, Way
from core.checkins.endings import Found
from core.checkins.policy import CheckInTimes
from core.effects import Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency

STILL_NEWS = timedelta(hours=2)
READ_BACK = "read_back"
"""The topic of a question whose first choice has been said, and needs only a spoken yes."""


def begin(checkin: CheckIn, begin: Begin, scene: Scene) -> Step:
    checkin = replace(checkin, way=begin.way, due=begin.due, responders=begin.responders)
    # A call for help came first today. It stands for the check-in, unless it ended hours ago.
    if checkin.is_alarm or (checkin.settled_at and checkin.settled_at >= begin.due - STILL_NEWS):
        return Outcome(checkin)
    checkin = checkin if checkin.state is State.OPEN else checkin.reopened()
    checkin = replace(checkin, ladder=None, visit=None, tries=0, next_try=None)
    checkin = checkin if checkin.ends_at else _with_its_ladder(checkin, scene)
    began = Outcome(checkin, Record("checkin.began", {"way": begin.way}))
    if begin.way is Way.VISIT:
        return began.then(visits.begin, scene)
    if begin.due > scene.now:
        return Outcome(replace(checkin, next_try=begin.due), *began.effects)
    return began.then(try_her, scene)


def try_her(checkin: CheckIn, scene: Scene) -> Step:
    times = scene.neighbourhood.policy(CheckInTimes)
    gap = timedelta(minutes=times.unanswered_responders) / times.tries
    tries = checkin.tries + 1
    next_try = scene.now + gap if tries < times.tries else None
    key = "checkin.first_try" if tries == 1 else "checkin.another_try"
    question = alerts.are_you_well(checkin, key, scene, ring=checkin.way is Way.CALL)
    # Two hundred calls at nine o'clock must not queue ahead of a real alarm.
    question = replace(question, urgency=Urgency.CHOSEN)
    return Outcome(replace(checkin, tries=tries, next_try=next_try), question)


def said_fine(checkin: CheckIn, said: SaidFine, scene: Scene) -> Step:
    """Her own words end a routine check-in. Anything more takes a button."""
    if said.by != checkin.elder:
        question = alerts.what_did_you_find(checkin, said.by, "checkin.confirm_seen", scene)
        return Outcome(checkin, question)
    if checkin.needs_a_button:
        return Outcome(checkin, alerts.are_you_well(checkin, "checkin.press_to_end", scene))
    if checkin.visit:
        return Outcome(checkin, Tell(said.by, Phrase("checkin.visit.still_on")))
    if said.on_a_call:
        question = alerts.are_you_well(checkin, "checkin.read_back", scene)
        return Outcome(checkin, replace(question, topic=READ_BACK))
    return endings.on_the_word_of(checkin, said.by, scene)


def settled_elsewhere(checkin: CheckIn, news: Settled, scene: Scene) -> Step:
    if checkin.visit and checkin.ends_at and news.day < checkin.day and news.well:
        # Yesterday's worry is over, and today's visit is still to be made.
        return Outcome(_with_its_ladder(replace(checkin, ends_at=None), scene))
    if checkin.is_emergency and news.by_code:
        return Outcome(checkin, alerts.what_did_you_find(checkin, news.by, "checkin.how_is", scene))
    proof = Proof.SAID if checkin.way is Way.VISIT else news.proof
    found = Found.WELL if news.well else Found.NOTHING_MORE
    return endings.close(checkin, news.by, proof, scene, found)


def paused(checkin: CheckIn, pause: CalledOff, scene: Scene) -> Step:
    """A pause ends the routine. It never drops an alarm: that takes a button of its own."""
    if checkin.is_alarm and pause.by == checkin.elder:
        return said_fine(checkin, SaidFine(checkin.elder), scene)
    if checkin.is_alarm:
        question = alerts.shall_i_stand_down(checkin, pause.by, scene) if pause.by else None
        return Outcome(checkin, question)
    if pause.by == checkin.elder and not (checkin.visit or checkin.needs_a_button):
        return endings.close(checkin, checkin.elder, Proof.SAID, scene)
    return endings.called_off(checkin, scene)


def _with_its_ladder(checkin: CheckIn, scene: Scene) -> CheckIn:
    """After downtime, she and her visitor still get their time before anyone is alarmed."""
    assert checkin.due is not None
    here, start = scene.neighbourhood, max(checkin.due, scene.now)
    elder = here.people[checkin.elder]
    if checkin.way is Way.VISIT:
        return replace(checkin, ladder=ladder.after_no_visit(here, elder, start))
    return replace(checkin, ladder=ladder.after_silence(here, elder, checkin.responders, start))
