"""Words about today: "I'm fine", "she's fine", a code, an offer to visit."""

from collections.abc import Sequence
from datetime import time

from core.checkins import codes, visits
from core.checkins.checkin import CheckIn, SaidFine, Way, checkin_id
from core.checkins.hearing import whom
from core.checkins.plan import Consent, StartEarly, plan_id
from core.effects import Effect, Send, Tell
from core.jobs import Files, Heard
from core.messages import Phrase
from core.turns import Line, Words

MORNING_BEGINS = time(4)
SHORTEST_CODE, LONGEST_CODE = 4, 20


def i_am_fine(heard: Heard, files: Files) -> Sequence[Effect] | None:
    me = heard.person
    said = SaidFine(me.id, on_a_call=heard.turn.line is Line.OPEN)
    sent = heard.turn.at.astimezone(files.neighbourhood.zone_of(me.id))
    for id, checkin in whom.open_checkins(me.id, files).items():
        # Words that waited through downtime say nothing of a later day.
        return [Send(id, said)] if checkin.day <= sent.date() else []
    plan, today = whom.plan_of(me.id, files), whom.today_of(me, files)
    if plan is None or plan.consent is not Consent.GIVEN or heard.group:
        return None
    is_morning = sent.date() == today and sent.time() >= min(MORNING_BEGINS, plan.at)
    if is_morning and plan.next_day == today and not plan.is_away(today):
        return [Send(plan_id(me.id), StartEarly()), Send(checkin_id(me.id, today), said)]
    return [Tell(me.id, Phrase("checkin.glad"))]


def they_are_fine(
    heard: Heard, files: Files, only_by_name: bool = False
) -> Sequence[Effect] | None:
    """From someone who looks out for her, this brings the buttons."""
    me, reading = heard.person, heard.reading
    named = whom.named_in(reading.title, files) or files.neighbourhood.named(reading.person or "")
    if only_by_name and not named:
        return None
    meant = {person.id for person in named}
    theirs = {
        id: checkin
        for id, checkin in heard.cases(files, CheckIn).items()
        if checkin.elder in meant or not meant
    }
    for elder in named or whom.in_my_care(me, files):
        for id, checkin in whom.open_checkins(elder.id, files).items():
            if whom.may_decide_for(me, elder, files) or me.id in checkin.responders:
                theirs[id] = checkin
    # One question for each person, about her worst worry or else about her latest day.
    by_weight = sorted(theirs, key=lambda id: (theirs[id].is_emergency, theirs[id].day))
    each_once = {theirs[id].elder: id for id in by_weight if theirs[id].elder != me.id}
    return [Send(id, SaidFine(me.id)) for id in each_once.values()] or None


def visit_code(heard: Heard, files: Files) -> Sequence[Effect] | None:
    if (digits := _bare_digits(heard)) is None:
        return None
    me = heard.person.id
    mine = {id: c for id, c in heard.cases(files, CheckIn).items() if c.visit and c.elder != me}
    right = [id for id, checkin in mine.items() if codes.is_its_code(checkin, id, digits)]
    newest_first = sorted(right or mine, key=lambda id: mine[id].day, reverse=True)
    return [Send(id, codes.Code(me, digits, n == 0)) for n, id in enumerate(newest_first)] or None


def wants_code(heard: Heard, files: Files) -> Sequence[Effect] | None:
    me = heard.person.id
    meant = {person.id for person in whom.named_in(heard.reading.title, files)}
    latest = {
        checkin.elder: id
        for id, checkin in heard.cases(files, CheckIn).items()
        if checkin.visit and (checkin.elder in meant or not meant)
    }
    if len(latest) > 1 and me not in latest:
        return [Tell(me, Phrase("checkin.visit.whose_code"))]
    ids = [latest[me]] if me in latest else latest.values()
    return [Send(id, codes.WantsCode(me)) for id in ids] or None


def offer_to_visit(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """A visit on another day, or to someone who has no visits, is an ordinary promise."""
    here, when, me = files.neighbourhood, heard.reading.when, heard.person.id
    for elder in here.named(heard.reading.person or ""):
        plan, today = whom.plan_of(elder.id, files), whom.today_of(elder, files)
        if plan is None or plan.way is not Way.VISIT or plan.is_away(today) or elder.id == me:
            continue
        id = checkin_id(elder.id, today)
        still_to_make = plan.next_day == today or id in whom.open_checkins(elder.id, files)
        if still_to_make and (when is None or when.due.astimezone(here.zone).date() == today):
            return [Send(plan_id(elder.id), StartEarly()), Send(id, visits.Offers(me))]
    return None


def _bare_digits(heard: Heard) -> str | None:
    """In any script, and as a voice is written down: "4, 8, 1, 5, 1, 6."."""
    body = heard.turn.body
    if not isinstance(body, Words) or len(body.text) > LONGEST_CODE:
        return None
    marks = [each for each in body.text if not each.isspace() and each not in ",.-"]
    if len(marks) < SHORTEST_CODE or not all(each.isdecimal() for each in marks):
        return None
    return "".join(str(int(each)) for each in marks)
