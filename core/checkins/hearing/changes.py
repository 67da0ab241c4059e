"""Away, pause, resume, end, the family's news and greeting: for oneself, or for another."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta

from core.checkins import days, greetings
from core.checkins.hearing import reports, whom
from core.checkins.plan import AskForBreak, Break, Consent, FamilyNews, Plan, Resume, plan_id
from core.effects import Effect, Send, Tell
from core.jobs import Files, Heard
from core.messages import Phrase
from core.people import Role
from core.readings import Assumption
from core.turns import Words

LONGEST_BREAK = timedelta(days=366)
ABOUT_ONESELF = ("away", "awayon", "back")
NEW_TIME = ("checktime", "callme", "move")
CHECK_IN = re.compile(r"\bcheck.?in", re.IGNORECASE)
BARE_HOUR = re.compile(r"(?:^|\s)(1[0-2]|[1-9])\W*$")
COMMANDS = (
    *ABOUT_ONESELF,
    *NEW_TIME,
    "pause",
    "resume",
    "end",
    "news",
    "nonews",
    "greeting",
    "nogreeting",
)


def change_plan(heard: Heard, files: Files) -> Sequence[Effect] | None:
    command = heard.reading.command
    if (command == "move" and not CHECK_IN.search(heard.reading.title)) or (
        command == "callme" and heard.group
    ):
        return None
    me, plans = heard.person, _plans_meant(heard, files)
    if not plans and heard.reading.command in ABOUT_ONESELF and _by_slash(heard):
        if Role.VOLUNTEER not in me.roles:
            return [Tell(me.id, Phrase("checkin.break.nothing_to_pause"))]
        lacks_a_date = heard.reading.command != "back" and heard.reading.when is None
        return [Tell(me.id, Phrase("checkin.break.until_when"))] if lacks_a_date else []
    if len(plans) != 1:
        return [Tell(me.id, Phrase("checkin.break.whose"))] if plans or _by_slash(heard) else None
    if not whom.may_decide_for(me, files.neighbourhood.people[plans[0].elder], files):
        return [Tell(me.id, Phrase("checkin.break.not_allowed"))]
    return _change(plans[0], heard, files)


def _change(plan: Plan, heard: Heard, files: Files) -> Sequence[Effect] | None:
    me, id, here = heard.person.id, plan_id(plan.elder), files.neighbourhood
    match heard.reading.command:
        case "back" if plan.away is None:
            return reports.i_am_fine(heard, files)
        case "back" | "resume":
            return [Send(id, Resume(me))]
        case "nogreeting":
            return greetings.to_the_greeting(plan.elder, greetings.Discard(me))
        case _ if plan.consent is not Consent.GIVEN:
            return [Tell(me, plan.status(here, me))]
        case "greeting":
            return greetings.to_the_greeting(plan.elder, greetings.WantsToRecord(me))
        case "news" | "nonews" as command:
            return [Send(id, FamilyNews(me, command == "news"))]
        case command if command in NEW_TIME:
            if (at := _time_named(heard, plan)) is None:
                return [Tell(me, Phrase("new_time.which"))]
            return [Send(id, AskForBreak(Break(me, new_time=at)))]
        case "end":
            return [Send(id, AskForBreak(Break(me, for_good=True)))]
    wanted = pause_named(heard, whom.today_of(here.people[plan.elder], files), files)
    if wanted is None or (wanted.until is None and plan.elder == me):
        return [Tell(me, Phrase("checkin.break.until_when"))]
    return [Send(id, AskForBreak(wanted))]


def _plans_meant(heard: Heard, files: Files) -> list[Plan]:
    """Of whoever is named; or else one's own; or else of those whose contact one is."""
    me = heard.person
    if heard.reading.command in (*ABOUT_ONESELF, "callme") and not _by_slash(heard):
        elders = [me]
    else:
        unnamed = [me] if whom.plan_of(me.id, files) else whom.in_my_care(me, files)
        elders = whom.named_in(heard.reading.title, files) or unnamed
    return [plan for elder in elders if (plan := whom.plan_of(elder.id, files))]


def _time_named(heard: Heard, plan: Plan) -> time | None:
    """On her own clock, whoever says it. "8" is whichever 8 is nearer her present time."""
    when = heard.reading.when
    if when and when.assumed not in (Assumption.HOUR, Assumption.DAY):
        at, is_either = time(when.due.hour, when.due.minute), when.assumed is Assumption.AM_OR_PM
    elif hour := BARE_HOUR.search(heard.reading.title):
        at, is_either = time(int(hour[1])), True
    else:
        return None
    if is_either and abs(at.hour - plan.at.hour) > 6:
        return at.replace(hour=(at.hour + 12) % 24)
    return at


def pause_named(heard: Heard, today: date, files: Files) -> Break | None:
    """None if the days that were named make no sense."""
    when, zone = heard.reading.when, files.neighbourhood.zone_of(heard.person.id)
    if when is None:
        return Break(heard.person.id)
    start, until = when.start.astimezone(zone).date(), when.due.astimezone(zone).date()
    if when.end and (heard.reading.command == "awayon" or when.end - when.start > days.DAY * 1.5):
        until = max(when.end.astimezone(zone).date(), start + days.DAY)
    else:  # "until Friday": she is checked on again on Friday itself
        start, until = today, max(until, today + days.DAY)
    if not today < until <= today + LONGEST_BREAK:
        return None
    return Break(heard.person.id, max(start, today), until)


def _by_slash(heard: Heard) -> bool:
    return isinstance(heard.turn.body, Words) and heard.turn.body.text.startswith("/")
