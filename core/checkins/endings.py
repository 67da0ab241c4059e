"""How a check-in ends. It is done only when someone knows."""

from msgspec.structs import replace

from core.cases import Proof, State
from core.checkins.checkin import CLOSED, CheckIn, Way
from core.effects import Effect, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase

LATE_AFTER_TRIES = 2


def all_is_well(
    checkin: CheckIn, by: str, proof: Proof, scene: Scene, cared_for: bool = False
) -> Outcome:
    here, ladder, visit = scene.neighbourhood, checkin.ladder, checkin.visit
    key = "cared_for" if cared_for else "herself" if by == checkin.elder else "seen"
    news = phrase(
        f"checkin.all_clear.{key}", elder=here.name_of(checkin.elder), name=here.name_of(by)
    )
    alerted = ladder.asked if ladder else ()
    effects: list[Effect] = [Tell(id, news, Urgency.ALARM) for id in alerted if id != by]
    if visit and visit.volunteer and visit.volunteer not in (by, *alerted):
        effects.append(Tell(visit.volunteer, news, Urgency.CHOSEN, silent=True))
    facts = {
        "elder": checkin.elder,
        "day": checkin.day,
        "by": by,
        "proof": proof,
        "worried": checkin.is_alarm or checkin.tries > LATE_AFTER_TRIES,
        "told": alerted,
        "well": not cared_for,
    }
    done = replace(
        _at_rest(checkin), state=State.DONE, proof=proof, settled_by=by, settled_at=scene.now
    )
    return Outcome(done, *effects, Record(CLOSED, facts))


def by_button(checkin: CheckIn, by: str, scene: Scene, cared_for: bool = False) -> Outcome:
    """A second person's word is `witnessed`, but on a visit day only the code is."""
    witnessed = by != checkin.elder and checkin.way is not Way.VISIT
    ended = all_is_well(checkin, by, Proof.WITNESSED if witnessed else Proof.SAID, scene, cared_for)
    key = "checkin.thanks_all_told" if checkin.is_alarm else "checkin.thanks"
    return Outcome(ended.case, Tell(by, Phrase(key)), *ended.effects)


def called_off(checkin: CheckIn, scene: Scene, state: State = State.CANCELLED) -> Outcome:
    name = scene.neighbourhood.name_of(checkin.elder)
    volunteer = checkin.visit.volunteer if checkin.visit else None
    owed_news = dict.fromkeys(
        filter(None, (volunteer, *(checkin.ladder.asked if checkin.ladder else ())))
    )
    news = phrase("checkin.called_off", elder=name)
    return Outcome(
        replace(_at_rest(checkin), state=state),
        Record(f"checkin.{state.value}"),
        *(Tell(id, news, Urgency.CHOSEN) for id in owed_news),
    )


def _at_rest(checkin: CheckIn) -> CheckIn:
    visit = checkin.visit and replace(checkin.visit, code_hashes=(), remind_at=None)
    return replace(checkin, next_try=None, ends_at=None, visit=visit)
