"""How a check-in ends. It is done only when someone knows."""

from enum import Enum

from msgspec.structs import replace

from core.cases import Proof, State
from core.checkins.checkin import CLOSED, CheckIn, Step, Way
from core.effects import Effect, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase

LATE_AFTER_TRIES = 2


class Found(Enum):
    WELL = "seen"
    CARED_FOR = "cared_for"
    NOTHING_MORE = "nothing_more"  # whoever knows would rather not say more


def close(checkin: CheckIn, by: str, proof: Proof, scene: Scene, found: Found = Found.WELL) -> Step:
    """Everyone who was alerted gets the all-clear."""
    here, visit = scene.neighbourhood, checkin.visit
    key = "herself" if by == checkin.elder else found.value
    news = phrase(
        f"checkin.all_clear.{key}", elder=here.name_of(checkin.elder), name=here.name_of(by)
    )
    effects: list[Effect] = [Tell(id, news, Urgency.ALARM) for id in checkin.alerted if id != by]
    if visit and visit.volunteer and visit.volunteer not in (by, *checkin.alerted):
        effects.append(Tell(visit.volunteer, news, Urgency.CHOSEN, silent=True))
    if checkin.elder_called_for_help and by != checkin.elder and found is Found.WELL:
        # She was told that help is coming, and may be lying there waiting for it.
        stood_down = phrase("checkin.stood_down", name=here.name_of(by))
        effects.append(Tell(checkin.elder, stood_down, Urgency.ALARM))
    facts = {
        "elder": checkin.elder,
        "day": checkin.day,
        "by": by,
        "proof": proof,
        "worried": checkin.is_alarm or checkin.tries > LATE_AFTER_TRIES,
        "told": checkin.alerted,
        "well": found is Found.WELL,
        "by_code": proof is Proof.WITNESSED and checkin.way is Way.VISIT,
    }
    done = replace(
        _at_rest(checkin), state=State.DONE, proof=proof, settled_by=by, settled_at=scene.now
    )
    return Outcome(done, *effects, Record(CLOSED, facts))


def on_the_word_of(checkin: CheckIn, by: str, scene: Scene, found: Found = Found.WELL) -> Step:
    """A second person's word is `witnessed`, but on a visit day only the code is."""
    witnessed = by != checkin.elder and checkin.way is not Way.VISIT
    others_told = any(id != by for id in checkin.alerted)
    thanks = Tell(by, Phrase("checkin.thanks_all_told" if others_told else "checkin.thanks"))
    proof = Proof.WITNESSED if witnessed else Proof.SAID
    return Outcome(checkin, thanks).then(close, by, proof, scene, found)


def called_off(checkin: CheckIn, scene: Scene) -> Step:
    volunteer = checkin.visit.volunteer if checkin.visit else None
    owed_news = dict.fromkeys(filter(None, (volunteer, *checkin.alerted)))
    # An alarm ends so only when she is taken off the roster, which says nothing of how she is.
    key = "knock.off_the_roster" if checkin.is_alarm else "checkin.called_off"
    news = phrase(key, elder=scene.neighbourhood.name_of(checkin.elder))
    urgency = Urgency.ALARM if checkin.is_alarm else Urgency.CHOSEN
    return Outcome(
        replace(_at_rest(checkin), state=State.CANCELLED),
        Record("checkin.cancelled"),
        *(Tell(id, news, urgency) for id in owed_news),
    )


def missed(checkin: CheckIn) -> Step:
    """The day has gone by. The earlier day's alarm goes on calling for people."""
    return Outcome(replace(_at_rest(checkin), state=State.MISSED), Record("checkin.missed"))


def _at_rest(checkin: CheckIn) -> CheckIn:
    visit = checkin.visit and replace(checkin.visit, code_hashes=(), remind_at=None)
    return replace(checkin, next_try=None, ends_at=None, visit=visit)
