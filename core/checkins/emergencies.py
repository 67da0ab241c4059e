"""A call for help, or a door that stays shut: everyone at hand is asked at once."""

from msgspec.structs import replace

from core.cases import State
from core.checkins import alarms, alerts, carers, ladder
from core.checkins.checkin import CheckIn, Raise, Step
from core.checkins.ladder import Worry
from core.effects import Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Urgency, phrase
from core.reach.ways import reachable

FEWEST_WORDS = 4
"""Fewer are a cry, such as "please help me", and tell nobody anything new."""
THEN = " … "


def report(checkin: CheckIn, raised: Raise, scene: Scene) -> Step:
    if _is_news(checkin, raised):
        return _raise(checkin, raised, scene)
    return _join(checkin, raised, scene)


def _is_news(checkin: CheckIn, raised: Raise) -> bool:
    """Several reports are one alarm. But everyone hears if it is worse, or has now been seen."""
    if not checkin.is_emergency:
        return True
    now = checkin.climb
    got_worse = now.worry is not Worry.HELP and raised.worry is Worry.HELP
    went = now.going is not None and now.going.person == raised.by
    return got_worse or went or (raised.at_the_door and raised.by != now.reporter)


def _raise(checkin: CheckIn, raised: Raise, scene: Scene) -> Step:
    """An earlier "I can't" was about a missed call, so it does not spare a responder this."""
    here = scene.neighbourhood
    earlier = checkin.ladder if checkin.is_alarm else None
    neighbours, family = _first_to_ask(checkin, raised, scene)
    already_worried = [id for id in earlier.hopeful if id != raised.by] if earlier else []
    # The secretary gives the neighbours a few minutes, if there are any and nobody has been yet.
    wait = bool(neighbours) and raised.worry is not Worry.DOOR and not checkin.is_emergency
    fresh = replace(
        ladder.in_emergency(raised.worry, here, here.people[checkin.elder], scene.now, wait),
        asked=earlier.asked if earlier else (),
        refused=earlier.refused if earlier else (),
        unreached=earlier.unreached if earlier else (),
        reporter=raised.by,
        words=raised.words,
        place=raised.place,
    )
    checkin = _owing_the_all_clear(replace(_reopened(checkin), ladder=fresh), raised)
    step = Outcome(checkin, Record("checkin.alarm", {"worry": raised.worry, "words": raised.words}))
    people = reachable(here, (*neighbours, *family, *already_worried))
    step = step.then(alarms.ask, people, scene)
    if not wait:
        step = step.then(alarms.climb, scene)
    return step.also(
        alerts.to_the_caller(step.case, raised.by, scene),
        alerts.call_back(step.case, raised, scene),
    )


def _join(checkin: CheckIn, raised: Raise, scene: Scene) -> Step:
    """Only those whom the first report left out are asked now."""
    checkin = _owing_the_all_clear(checkin, raised)
    step = Outcome(checkin, Record("checkin.reported_again", {"words": raised.words}))
    step = step.then(_pass_on_more, raised, scene)
    neighbours, family = _first_to_ask(checkin, raised, scene)
    if left_out := alarms.not_yet_asked(checkin, (*neighbours, *family), scene):
        step = step.then(alarms.ask, left_out, scene)
    return step.also(alerts.to_the_caller(step.case, raised.by, scene))


def _pass_on_more(checkin: CheckIn, raised: Raise, scene: Scene) -> Step:
    """All of one person's calls are filed together, though the next may be of another emergency."""
    ladder, words = checkin.climb, raised.words
    if raised.by != checkin.elder or len(words.split()) < FEWEST_WORDS or words in ladder.words:
        return Outcome(checkin)
    news = phrase("knock.more", who=carers.with_home(scene.neighbourhood, raised.by), words=words)
    hearers = (id for id in ladder.hopeful if id != raised.by)
    if ladder.reporter == raised.by:  # whoever is asked later gets the first words, and the latest
        first = ladder.words.partition(THEN)[0]
        checkin = checkin.with_ladder(words=THEN.join(filter(None, (first, words))))
    return Outcome(checkin, *(Tell(id, news, Urgency.ALARM) for id in hearers))


def _first_to_ask(checkin: CheckIn, raised: Raise, scene: Scene) -> tuple[list[str], list[str]]:
    """The neighbours, and the family."""
    here = scene.neighbourhood
    elder = here.people[checkin.elder]
    family = [] if raised.about_a_stranger else carers.contacts(here, elder)
    at_hand = (*checkin.responders, *carers.key_holders(here, elder))
    neighbours = reachable(here, (id for id in at_hand if id != raised.by))
    return neighbours, [id for id in family if id != raised.by]


def _reopened(checkin: CheckIn) -> CheckIn:
    checkin = checkin.with_visit(remind_at=None) if checkin.visit else checkin
    checkin = checkin if checkin.state is State.OPEN else checkin.reopened()
    return replace(checkin, next_try=None, ends_at=None)


def _owing_the_all_clear(checkin: CheckIn, raised: Raise) -> CheckIn:
    if raised.by in (checkin.elder, *checkin.alerted):
        return checkin
    return checkin.with_ladder(asked=(*checkin.alerted, raised.by))
