"""Starting each day's check-in, and what the family and the secretary hear of the days."""

from datetime import UTC, date, datetime, timedelta

from msgspec.structs import replace

from core.checkins import carers
from core.checkins.checkin import Begin, CheckIn, Way, checkin_id
from core.checkins.plan import DayClosed, Family, Morning, Plan
from core.effects import Ask, Effect, Outcome, Record, Tell
from core.jobs import Scene
from core.messages import Phrase, Urgency, phrase
from core.people import Person
from core.questions import Choice
from core.reach.secretary import in_charge, tell_secretary
from core.reach.ways import reachable

DAY_BEGINS = "checkin.day_begins"
DAY = timedelta(days=1)
WEEK = timedelta(days=7)
ASSIGNED_BEFORE = timedelta(hours=2)
TOO_LATE_TO_CALL = timedelta(hours=1)
WORRYING_MORNINGS = 3


def today(plan: Plan, scene: Scene) -> date:
    return scene.now.astimezone(scene.neighbourhood.zone_of(plan.elder)).date()


def due_on(plan: Plan, day: date | None, scene: Scene) -> datetime:
    zone = scene.neighbourhood.zone_of(plan.elder)
    return datetime.combine(day or today(plan, scene), plan.at, zone).astimezone(UTC)


def responders(plan: Plan, scene: Scene) -> list[str]:
    here = scene.neighbourhood
    return carers.responders(here, here.people[plan.elder], plan.responders_declined)


def scheduled_afresh(plan: Plan, scene: Scene) -> Plan:
    """From today if her time is still to come, and otherwise from tomorrow."""
    day = today(plan, scene)
    return scheduled(plan, day if due_on(plan, day, scene) >= scene.now else day + DAY, scene)


def scheduled(plan: Plan, day: date, scene: Scene) -> Plan:
    here, start = scene.neighbourhood, due_on(plan, day, scene)
    if plan.way is Way.VISIT:  # the volunteer hears ahead of time, but is not woken for it
        start = min(start, here.awake_at(None, start - ASSIGNED_BEFORE))
    return replace(plan, next_day=day, next_start=start.astimezone(UTC))


def start_day(plan: Plan, scene: Scene) -> Outcome[Plan]:
    assert plan.next_day is not None
    day = max(plan.next_day, _latest_due(plan, scene))
    due = due_on(plan, day, scene)
    asleep = scene.neighbourhood.is_asleep(plan.elder, scene.now)
    too_late = day < today(plan, scene) or (asleep and scene.now > due + TOO_LATE_TO_CALL)
    passed = [plan.next_day + DAY * n for n in range((day - plan.next_day).days + too_late)]
    effects = _never_ran(plan, [each for each in passed if not plan.is_away(each)], scene)
    if plan.is_away(day):
        effects += (Record("checkin.away", {"day": day}), *_still_paused(plan, day, scene))
    elif not too_late:
        begin = Begin(plan.way, due, tuple(responders(plan, scene)))
        effects.append(Record(DAY_BEGINS, {"elder": plan.elder, "day": day, "begin": begin}))
    if day.weekday() == 0:
        effects += _weekly_summary(plan, day, scene)
    away = None if plan.away and plan.away.until and plan.away.until <= day else plan.away
    return Outcome(scheduled(replace(plan, away=away), day + DAY, scene), *effects)


def new_checkin(
    elder: Person,
    day: date,
    now: datetime,
    responders: tuple[str, ...],
    beside_an_alarm: bool = False,
) -> tuple[CheckIn, str]:
    """Its timer is a stopgap: the input that follows gives it a ladder, or its tries."""
    ends_at = now + DAY if beside_an_alarm else None
    checkin = CheckIn(
        elder=elder.id,
        title=elder.name,
        day=day,
        responders=responders,
        next_try=now,
        ends_at=ends_at,
    )
    return checkin, checkin_id(elder.id, day)


def day_closed(plan: Plan, closed: DayClosed, scene: Scene) -> Outcome[Plan]:
    here = scene.neighbourhood
    earlier = next((each for each in plan.mornings if each.day == closed.day), None)
    others = (each for each in plan.mornings if closed.day - WEEK <= each.day != closed.day)
    morning = Morning(closed.day, closed.worried or bool(earlier and earlier.worried))
    plan = replace(plan, mornings=(*others, morning))
    family = plan.contact if plan.family is Family.SHARED else None
    effects: list[Effect] = []
    if family and closed.well and not earlier and family not in closed.told:
        effects.append(
            Tell(family, phrase("checkin.all_well", elder=here.name_of(plan.elder), at=scene.now))
        )
    worrying = sum(each.worried for each in plan.mornings if each.day > closed.day - WEEK)
    if worrying >= WORRYING_MORNINGS and not (
        plan.pattern_told and plan.pattern_told > closed.day - WEEK
    ):
        plan = replace(plan, pattern_told=closed.day)
        news = phrase("checkin.pattern", who=carers.with_home(here, plan.elder), count=worrying)
        effects += (*tell_secretary(here, news), *([Tell(family, news)] if family else ()))
    return Outcome(plan, *effects)


def _latest_due(plan: Plan, scene: Scene) -> date:
    """The last day whose check-in should have started by now."""
    day = today(plan, scene)
    start = scheduled(plan, day, scene).next_start
    return day if start and start <= scene.now else day - DAY


def _never_ran(plan: Plan, days: list[date], scene: Scene) -> list[Effect]:
    if not days:
        return []
    here = scene.neighbourhood
    who = carers.with_home(here, plan.elder)
    news = phrase("checkin.never_ran", who=who, since=due_on(plan, days[0], scene))
    at_hand = tell_secretary(here, news, Urgency.ALARM, besides=plan.elder) or [
        Tell(id, news, Urgency.ALARM) for id in responders(plan, scene)
    ]
    return [
        Record("checkin.never_ran", {"days": days}),
        *at_hand,
        *(Tell(id, news) for id in carers.contacts(here, here.people[plan.elder])),
    ]


def _still_paused(plan: Plan, day: date, scene: Scene) -> list[Effect]:
    """A pause with no date must not be forgotten once she is home again."""
    away = plan.away
    if (
        away is None
        or away.until
        or away.start is None
        or day == away.start
        or (day - away.start).days % 7
    ):
        return []
    text = phrase("checkin.plan.still_paused", elder=scene.neighbourhood.name_of(plan.elder))
    choices = (Choice("yes", Phrase("choice.resume")), Choice("no", Phrase("choice.not_yet")))
    here = scene.neighbourhood
    able = (away.by, *filter(None, [plan.contact]), *(each.id for each in in_charge(here)))
    return [Ask(id, "resume", text, choices, scene.now + WEEK) for id in reachable(here, able)[:1]]


def _weekly_summary(plan: Plan, monday: date, scene: Scene) -> list[Effect]:
    week = [each for each in plan.mornings if monday - WEEK <= each.day < monday]
    if plan.family is not Family.SHARED or plan.contact is None or not week:
        return []
    late = sum(each.worried for each in week)
    name = scene.neighbourhood.name_of(plan.elder)
    key = "checkin.week_with_worries" if late else "checkin.week"
    return [Tell(plan.contact, phrase(key, elder=name, count=len(week), late=late))]
