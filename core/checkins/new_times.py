"""Moving the daily check-in. Whoever asks, it takes her own button."""

from datetime import datetime, time, timedelta

from msgspec.structs import replace

from core.checkins import days
from core.checkins.plan import Break, Plan
from core.effects import Ask, Outcome, Record, Save, Tell
from core.jobs import Scene
from core.messages import phrase
from core.questions import Choice
from core.reach.ways import if_reached

PATIENCE = timedelta(hours=24)


def ask(plan: Plan, wanted: Break, at: time, scene: Scene) -> Outcome[Plan]:
    here, by, shown = scene.neighbourhood, wanted.by, _today_at(at, plan, scene)
    if at == plan.at:
        return Outcome(plan, Tell(by, phrase("new_time.same", at=shown)))
    text, told = phrase("new_time.ask", at=shown), None
    if by != plan.elder:
        text = phrase("new_time.ask_for", name=here.name_of(by), at=shown)
        asking = phrase("new_time.asking", elder=here.name_of(plan.elder))
        told = Tell(by, if_reached(here, plan.elder, asking))
    question = Ask(plan.elder, "break", text, (Choice("yes"), Choice("no")), scene.now + PATIENCE)
    return Outcome(replace(plan, asking=wanted), question, told)


def take(plan: Plan, by: str, at: time, scene: Scene) -> Outcome[Plan]:
    """The roster is changed. The plan follows it, and tells her."""
    elder = scene.neighbourhood.people[plan.elder]
    news = phrase("new_time.news", elder=elder.name, at=_today_at(at, plan, scene))
    return Outcome(
        replace(plan, asking=None),
        Save(replace(elder, checkin_at=f"{at:%H:%M}")),
        Record("checkin.consent", {"given": True, "way": plan.way, "at": at}),
        *(Tell(id, news) for id in dict.fromkeys((by, plan.contact)) if id and id != elder.id),
    )


def _today_at(at: time, plan: Plan, scene: Scene) -> datetime:
    return days.due_on(replace(plan, at=at), None, scene)
