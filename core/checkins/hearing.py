"""Words that concern a check-in: help, "I'm fine", a code, an offer to visit, a pause."""

from collections.abc import Sequence
from datetime import date, time, timedelta

from core.checkins import carers, days, visits
from core.checkins.checkin import EMERGENCIES, CheckIn, Raise, SaidFine, Way, checkin_id
from core.checkins.ladder import Worry
from core.checkins.plan import (
    AskForBreak,
    Break,
    Consent,
    FamilyNews,
    Plan,
    Resume,
    StartEarly,
    plan_id,
)
from core.effects import Effect, Send, Start, Tell
from core.jobs import Files, Heard, cases_tagged
from core.messages import Phrase, phrase
from core.people import Person, Role
from core.turns import Line, Words

LONGEST_QUOTE = 300
SAME_EMERGENCY = timedelta(minutes=30)
MORNING_BEGINS = time(4)
LONGEST_BREAK = timedelta(days=366)
ABOUT_ONESELF = ("away", "awayon", "back")
IN_CHARGE = (Role.SECRETARY, Role.JOINT_SECRETARY)


def call_for_help(heard: Heard, files: Files) -> Sequence[Effect]:
    reading, me, here = heard.reading, heard.person, files.neighbourhood
    subject = _in_trouble(heard, files)
    words = heard.turn.body.text if isinstance(heard.turn.body, Words) else reading.title
    raised = Raise(
        Worry.HELP,
        me.id,
        words[:LONGEST_QUOTE],
        reading.place,
        on_a_call=heard.turn.sender.channel == "call",
        about_a_stranger=subject is None,
    )
    if subject is None and (same := _same_emergency(heard, files)):
        return [Send(same, raised)]
    elder = subject or me
    if open_ones := open_checkins(elder.id, files):
        return [Send(next(iter(open_ones)), raised)]
    plan = plan_of(elder.id, files)
    responders = carers.responders(here, elder, plan.responders_declined if plan else ())
    checkin, id = days.new_checkin(elder.id, _today(elder, files), files.now, tuple(responders))
    return [Start(checkin, id), Send(id, raised)]


def i_am_fine(heard: Heard, files: Files) -> Sequence[Effect] | None:
    me = heard.person
    said = SaidFine(me.id, on_a_call=heard.turn.line is Line.OPEN)
    sent_on = heard.turn.at.astimezone(files.neighbourhood.zone_of(me.id))
    for id, checkin in open_checkins(me.id, files).items():
        # Words that waited through downtime say nothing of a later day.
        return [Send(id, said)] if checkin.day <= sent_on.date() else []
    plan, today = plan_of(me.id, files), _today(me, files)
    if plan is None or plan.consent is not Consent.GIVEN or heard.group:
        return None
    early = plan.next_day == today == sent_on.date() and sent_on.time() >= min(
        MORNING_BEGINS, plan.at
    )
    if early and not plan.is_away(today):
        return [Send(plan_id(me.id), StartEarly()), Send(checkin_id(me.id, today), said)]
    return [Tell(me.id, Phrase("checkin.glad"))]


def they_are_fine(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """From someone who looks out for her, this brings the buttons."""
    me, here = heard.person, files.neighbourhood
    named = _people_named(heard.reading.title, files) or here.named(heard.reading.person or "")
    theirs = {id: each for id, each in heard.cases(files, CheckIn).items() if each.elder != me.id}
    if named:
        theirs = {id: each for id, each in theirs.items() if each.elder in {p.id for p in named}}
    for elder in named or _in_my_care(me, files):
        for id, checkin in open_checkins(elder.id, files).items():
            if _may_decide_for(me, elder, files) or me.id in checkin.responders:
                theirs[id] = checkin
    return [Send(id, SaidFine(me.id)) for id in theirs] or None


def visit_code(heard: Heard, digits: str, files: Files) -> Sequence[Effect] | None:
    me = heard.person.id
    mine = {id: c for id, c in heard.cases(files, CheckIn).items() if c.visit and c.elder != me}
    right = [id for id, checkin in mine.items() if visits.is_its_code(checkin, id, digits)]
    return [Send(id, visits.Code(me, digits)) for id in right or mine] or None


def offer_to_visit(heard: Heard, files: Files) -> Sequence[Effect] | None:
    when, me = heard.reading.when, heard.person.id
    for elder in files.neighbourhood.named(heard.reading.person or ""):
        plan, today = plan_of(elder.id, files), _today(elder, files)
        if (
            plan is None
            or plan.way is not Way.VISIT
            or plan.consent is not Consent.GIVEN
            or elder.id == me
        ):
            continue
        if plan.is_away(today) or (
            when and when.due.astimezone(files.neighbourhood.zone).date() != today
        ):
            continue
        id = checkin_id(elder.id, today)
        if plan.next_day == today or id in open_checkins(elder.id, files):
            return [Send(plan_id(elder.id), StartEarly()), Send(id, visits.Offers(me))]
    return None


def change_plan(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """Away, pause, resume, end, or the family's news: for oneself, or for someone in one's care."""
    me, reading, command = heard.person, heard.reading, heard.reading.command
    by_slash = isinstance(heard.turn.body, Words) and heard.turn.body.text.startswith("/")
    speaks_of_self = command in ABOUT_ONESELF and not by_slash
    named = [] if speaks_of_self else _people_named(reading.title, files)
    mine = [me] if plan_of(me.id, files) else [] if speaks_of_self else _in_my_care(me, files)
    elders = [each for each in named or mine if plan_of(each.id, files)]
    if len(elders) != 1:
        return [Tell(me.id, Phrase("checkin.break.whose"))] if by_slash or elders else None
    elder, id = elders[0], plan_id(elders[0].id)
    plan = plan_of(elder.id, files)
    assert plan is not None
    if elder is not me and not _may_decide_for(me, elder, files):
        return [Tell(me.id, Phrase("checkin.break.not_allowed"))]
    if command == "back" and plan.away is None:
        return i_am_fine(heard, files)
    if command in ("back", "resume"):
        return [Send(id, Resume(me.id))]
    if plan.consent is not Consent.GIVEN:
        return [Tell(me.id, plan.status(files.neighbourhood, me.id))]
    if command in ("news", "nonews"):
        return [Send(id, FamilyNews(me.id, command == "news"))]
    if command == "end":
        return [Send(id, AskForBreak(Break(me.id, for_good=True)))]
    wanted = _break(heard, _today(elder, files), files)
    if wanted is None or (wanted.until is None and elder is me):
        return [Tell(me.id, phrase("checkin.break.until_when"))]
    return [Send(id, AskForBreak(wanted))]


def plan_of(elder: str, files: Files) -> Plan | None:
    file = files.get(plan_id(elder))
    return file.case if file and isinstance(file.case, Plan) and not file.case.dropped else None


def open_checkins(elder: str, files: Files) -> dict[str, CheckIn]:
    """Oldest first."""
    return {id: c for id, c in cases_tagged(files, elder, CheckIn).items() if c.elder == elder}


def _break(heard: Heard, today: date, files: Files) -> Break | None:
    when, zone = heard.reading.when, files.neighbourhood.zone_of(heard.person.id)
    if when is None:
        return Break(heard.person.id)
    start, until = when.start.astimezone(zone).date(), when.due.astimezone(zone).date()
    if when.end and (heard.reading.command == "awayon" or when.end - when.start > days.DAY * 1.5):
        until = max(when.end.astimezone(zone).date(), start + days.DAY)
    elif until > today:
        start = today  # "until Friday": she is checked on again on Friday itself
    else:
        until = today + days.DAY
    if not today < until <= today + LONGEST_BREAK:
        return None
    return Break(heard.person.id, max(start, today), until)


def _in_trouble(heard: Heard, files: Files) -> Person | None:
    """None if the words are about someone who cannot be told from them."""
    me, here, name = heard.person, files.neighbourhood, heard.reading.person
    if name is None:
        return None if heard.reading.place and me.checkin is None else me
    named = here.named(name)
    if len(named) > 1:
        named = [person for person in named if person.checkin]
    if not named:  # "my mother", "aunty", "she": someone whom the speaker looks out for
        looking_in_on = {each.elder for each in heard.cases(files, CheckIn).values()} - {me.id}
        named = [here.people[id] for id in looking_in_on] or _in_my_care(me, files)
    return named[0] if len(named) == 1 else None


def _same_emergency(heard: Heard, files: Files) -> str | None:
    """Two emergencies are kept apart unless the words point at the same place, or at "her"."""
    place = (heard.reading.place or "").casefold()
    recent = {
        id: checkin.ladder
        for id, checkin in cases_tagged(files, EMERGENCIES, CheckIn).items()
        if checkin.ladder and files.now - checkin.ladder.since < SAME_EMERGENCY
    }
    if place:
        return next(
            (id for id, each in recent.items() if (each.place or "").casefold() == place), None
        )
    return next(iter(recent)) if heard.group and len(recent) == 1 else None


def _people_named(words: str, files: Files) -> list[Person]:
    parts = words.replace("'s", "").replace("’s", "").split()[:12]
    for length in (3, 2, 1):
        for start in range(len(parts) - length + 1):
            if found := files.neighbourhood.named(" ".join(parts[start : start + length])):
                return found
    return []


def _in_my_care(me: Person, files: Files) -> list[Person]:
    plans = cases_tagged(files, me.id, Plan).values()
    return [files.neighbourhood.people[plan.elder] for plan in plans if plan.contact == me.id]


def _may_decide_for(me: Person, elder: Person, files: Files) -> bool:
    return any(role in IN_CHARGE for role in me.roles) or me.id in carers.contacts(
        files.neighbourhood, elder
    )


def _today(person: Person, files: Files) -> date:
    return files.now.astimezone(files.neighbourhood.zone_of(person.id)).date()
