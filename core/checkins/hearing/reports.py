"""Words about today: "I'm fine", "she's fine", a code, an offer to visit."""

import re
from collections.abc import Sequence
from datetime import time

from core.checkins import codes, visits
from core.checkins.checkin import CheckIn, SaidFine, Way, checkin_id
from core.checkins.hearing import whom
from core.checkins.plan import Consent, StartEarly, plan_id
from core.effects import Effect, Send, Tell
from core.jobs import Files, Heard
from core.messages import Phrase
from core.people import Role
from core.turns import Line, Words

VISITING = ("visit", "check", "see", "meet", "look")
MORNING_BEGINS = time(4)
CODE_LENGTH, FEWEST_DIGITS, LONGEST_WITH_A_CODE = 6, 4, 80
_BARE_DIGITS = re.compile(r"[\d\s,.-]{1,20}")
_A_CODE = re.compile(rf"(?<!\d)\d{{{CODE_LENGTH}}}(?!\d)")


def i_am_fine(heard: Heard, files: Files) -> Sequence[Effect] | None:
    me = heard.person
    said = SaidFine(me.id, on_a_call=heard.turn.line is Line.OPEN)
    sent = heard.turn.at.astimezone(files.neighbourhood.zone_of(me.id))
    for id, checkin in whom.open_checkins(me.id, files).items():
        # Words that waited through downtime say nothing of a later day.
        return [Send(id, said)] if checkin.day <= sent.date() else []
    others = heard.cases(files, CheckIn).items()
    if raised := [id for id, each in others if each.is_emergency and each.climb.reporter == me.id]:
        return [Send(id, said) for id in raised]  # "sorry, false alarm"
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
            is_close = me.id in checkin.responders or me in whom.living_at(elder.home, files)
            if is_close or whom.may_decide_for(me, elder, files):
                theirs[id] = checkin
    # One question for each person, about her worst worry or else about her latest day.
    by_weight = sorted(theirs, key=lambda id: (theirs[id].is_emergency, theirs[id].day))
    each_once = {theirs[id].elder: id for id in by_weight if theirs[id].elder != me.id}
    return [Send(id, SaidFine(me.id)) for id in each_once.values()] or None


def visit_code(heard: Heard, files: Files, among_words: bool = False) -> Sequence[Effect] | None:
    """Only six digits are a code, so a price or a phone number uses up none of the tries."""
    body, me, roles = heard.turn.body, heard.person.id, heard.person.roles
    if not isinstance(body, Words):
        return None
    bare = _bare_digits(body.text)
    may_hold_one = (among_words or heard.reading.is_small_talk) and Role.VENDOR not in roles
    digits = bare or (_code_among_words(body.text) if may_hold_one else None)
    if digits is None:
        return None
    mine = {id: c for id, c in heard.cases(files, CheckIn).items() if c.visit and c.elder != me}
    if len(digits) != CODE_LENGTH:
        is_a_slip = mine and not heard.group and Role.VENDOR not in roles
        return [Tell(me, Phrase("checkin.visit.six_digits"))] if is_a_slip else None
    if not mine:  # perhaps sent twice, and a volunteer who is also a vendor has not quoted that
        was_meant = bare and not heard.group and Role.VOLUNTEER in roles
        return [Tell(me, Phrase("checkin.visit.no_code_needed"))] if was_meant else None
    right = [id for id, checkin in mine.items() if codes.is_its_code(checkin, id, digits)]
    if among_words and not right and heard.reading.task.action not in ("", *VISITING):
        return None  # "paid the bill, receipt 204518"
    newest_first = sorted(right or mine, key=lambda id: mine[id].day, reverse=True)
    return [Send(id, codes.Code(me, digits, n == 0)) for n, id in enumerate(newest_first)]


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


def _bare_digits(text: str) -> str | None:
    """In any script, and as a voice is written down: "4, 8, 1, 5, 1, 6."."""
    if not _BARE_DIGITS.fullmatch(text):
        return None
    digits = "".join(str(int(each)) for each in text if each.isdecimal())
    return digits if len(digits) >= FEWEST_DIGITS else None


def _code_among_words(text: str) -> str | None:
    found = _A_CODE.findall(text) if len(text) <= LONGEST_WITH_A_CODE else []
    return _bare_digits(found[0]) if len(found) == 1 else None
