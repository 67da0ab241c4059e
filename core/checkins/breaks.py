"""Pausing, resuming and ending check-ins. Each takes a button, since each stops the watching."""

from datetime import timedelta

from msgspec.structs import replace

from core.checkins import days, enrolment
from core.checkins.checkin import CalledOff, checkin_id
from core.checkins.plan import Break, Plan
from core.effects import Ask, Effect, Outcome, Record, Send, Tell
from core.jobs import Scene
from core.messages import Phrase, phrase
from core.questions import Choice
from core.reach.secretary import in_charge

PATIENCE = timedelta(hours=24)


def ask(plan: Plan, wanted: Break, scene: Scene) -> Outcome:
    whose = "own" if wanted.by == plan.elder else "theirs"
    text = _describe(plan, wanted, f"checkin.break.ask_{whose}", scene)
    question = Ask(wanted.by, "break", text, (Choice("yes"), Choice("no")), scene.now + PATIENCE)
    return Outcome(replace(plan, asking=wanted), question)


def take(plan: Plan, wanted: Break, scene: Scene) -> Outcome:
    today = days.today(plan, scene)
    wanted = replace(wanted, start=wanted.start or today)
    news = _describe(plan, wanted, "checkin.break.news", scene)
    hearers = [wanted.by, plan.contact]
    if wanted.until is None:
        hearers += (*days.responders(plan, scene), *(p.id for p in in_charge(scene.neighbourhood)))
    effects: list[Effect] = [Tell(id, news) for id in dict.fromkeys(hearers) if id]
    # She may be in hospital, or may have died: her own phone is not rung with this.
    if wanted.by != plan.elder and wanted.until:
        effects.append(Tell(plan.elder, news, silent=True))
    if wanted.start == today:
        effects.append(Send(checkin_id(plan.elder, today), CalledOff(wanted.by)))
    after = enrolment.stopped(plan) if wanted.for_good else replace(plan, away=wanted, asking=None)
    return Outcome(after, Record("checkin.break", {"break": wanted}), *effects)


def skip_tomorrow(plan: Plan, scene: Scene) -> Outcome:
    tomorrow = days.today(plan, scene) + days.DAY
    if plan.away and not plan.is_away(tomorrow) and plan.away.start and plan.away.start > tomorrow:
        return Outcome(days.scheduled(plan, tomorrow + days.DAY, scene), _skipped(plan))
    if plan.is_away(tomorrow):
        return Outcome(plan, _skipped(plan))
    return take(plan, Break(plan.elder, tomorrow, tomorrow + days.DAY), scene)


def resume(plan: Plan, by: str, scene: Scene) -> Outcome:
    was_open_ended = plan.away is not None and plan.away.until is None
    plan = replace(plan, away=None, asking=None)
    name = scene.neighbourhood.name_of(plan.elder)
    news = phrase(
        "checkin.break.resumed", elder=name, first=days.due_on(plan, plan.next_day, scene)
    )
    hearers = (by, plan.contact, *(days.responders(plan, scene) if was_open_ended else ()))
    return Outcome(
        plan, Record("checkin.resumed"), *(Tell(id, news) for id in dict.fromkeys(hearers) if id)
    )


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
