"""Pausing, resuming and ending check-ins. Each takes a button, since each stops the watching."""

from datetime import timedelta

from msgspec.structs import replace

from core.checkins import days, enrolment, new_times
from core.checkins.plan import Break, Plan
from core.effects import Ask, Effect, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.questions import Choice
from core.reach.secretary import in_charge

PAUSED_TODAY = "checkin.paused_today"
PATIENCE = timedelta(hours=24)


def ask(plan: Plan, wanted: Break, scene: Scene) -> Outcome[Plan]:
    if wanted.new_time is not None:
        return new_times.ask(plan, wanted, wanted.new_time, scene)
    whose = "own" if wanted.by == plan.elder else "theirs"
    text = _describe(plan, wanted, f"checkin.break.ask_{whose}", scene)
    question = Ask(wanted.by, "break", text, (Choice("yes"), Choice("no")), scene.now + PATIENCE)
    return Outcome(replace(plan, asking=wanted), question)


def take(plan: Plan, wanted: Break, scene: Scene) -> Outcome[Plan]:
    if wanted.new_time is not None:
        return new_times.take(plan, wanted.by, wanted.new_time, scene)
    today = days.today(plan, scene)
    wanted = replace(wanted, start=wanted.start or today)
    news = _describe(plan, wanted, "checkin.break.news", scene)
    hearers = [wanted.by, plan.contact]
    if wanted.until is None:
        hearers += _lookouts(plan, scene)
    own = _describe(plan, wanted, "break.own", scene) if wanted.by == plan.elder else news
    if wanted.by != plan.elder and not (wanted.until or wanted.for_good):
        own = phrase("break.paused_by_you", elder=scene.neighbourhood.name_of(plan.elder))
    effects: list[Effect] = [
        Tell(id, own if id == wanted.by else news) for id in dict.fromkeys(hearers) if id
    ]
    # She may be in hospital, or may have died: her own phone is not rung with this.
    if wanted.by != plan.elder and wanted.until:
        effects.append(Tell(plan.elder, news, silent=True))
    if replace(plan, away=wanted).is_away(today):
        effects.append(Record(PAUSED_TODAY, {"elder": plan.elder, "by": wanted.by or None}))
    after = enrolment.stopped(plan) if wanted.for_good else replace(plan, away=wanted, asking=None)
    return Outcome(after, Record("checkin.break", {"break": wanted}), *effects)


def skip_tomorrow(plan: Plan, scene: Scene) -> Outcome[Plan]:
    tomorrow = days.today(plan, scene) + days.DAY
    if plan.away and (plan.away.until is None or plan.away.until > tomorrow):
        # A longer pause is set, and is kept as it is.
        return Outcome(days.scheduled(plan, tomorrow + days.DAY, scene), _skipped(plan))
    return take(plan, Break(plan.elder, tomorrow, tomorrow + days.DAY), scene)


def resume(plan: Plan, by: str, scene: Scene) -> Outcome[Plan]:
    was_open_ended = plan.away is not None and plan.away.until is None
    plan = replace(plan, away=None, asking=None)
    name = scene.neighbourhood.name_of(plan.elder)
    news = phrase(
        "checkin.break.resumed", elder=name, first=days.due_on(plan, plan.next_day, scene)
    )
    hearers = (by, plan.contact, *(_lookouts(plan, scene) if was_open_ended else ()))
    return Outcome(
        plan, Record("checkin.resumed"), *(Tell(id, news) for id in dict.fromkeys(hearers) if id)
    )


def _lookouts(plan: Plan, scene: Scene) -> list[str]:
    """Those who hear of a pause with no date, and of its end."""
    return [*days.responders(plan, scene), *(p.id for p in in_charge(scene.neighbourhood))]


def _skipped(plan: Plan) -> Tell:
    return Tell(plan.elder, Phrase("checkin.break.skipped"))


def _describe(plan: Plan, wanted: Break, key: str, scene: Scene) -> Phrase:
    how = "end" if wanted.for_good else "dated" if wanted.until else "undated"
    return phrase(
        f"{key}_{how}",
        elder=scene.neighbourhood.name_of(plan.elder),
        start=days.due_on(plan, wanted.start, scene),
        again=days.due_on(plan, wanted.until, scene),
    )
