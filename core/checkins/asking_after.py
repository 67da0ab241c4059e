"""Words from someone who has check-ins, which no rule understood, may be a call for help.

She is asked, with buttons. If she stays silent, words that touch on trouble raise an alarm, and
any others go quietly to one person who looks out for her.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from core import ids
from core.cases import Answer, Case, Input, Left, Standing, State, Tick
from core.checkins import alerts, carers, offers
from core.checkins.checkin import CLOSED, Raise, SaidFine
from core.checkins.hearing import whom
from core.checkins.hearing.help import LONGEST_QUOTE, raise_for
from core.checkins.ladder import Worry
from core.checkins.plan import Consent
from core.conversation.open_questions import pressing
from core.effects import Ask, Effect, Outcome, Record, Send, Start, Tell
from core.hints import Hint, Hints
from core.jobs import Files, Heard, Job, Scene, cases_tagged
from core.messages import Phrase, phrase
from core.people import SECRETARIES
from core.questions import Choice
from core.reach.ways import reachable
from core.readings import SURE, Kind, Reading
from core.turns import Line, Words

ALL_RIGHT, NEEDS_HELP, SILENT = "checkin.all_right", "checkin.needs_help", "checkin.no_reply"
UNEASY_PATIENCE = timedelta(minutes=5)
"""For each of two askings."""
PATIENCE = timedelta(minutes=30)
CHOICES = (Choice("fine", Phrase("choice.all_right")), alerts.NEED_HELP)
ANSWERED = (Kind.PROMISE, Kind.REMINDER, Kind.REPORT)


class Concern(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "concern"
    listed: ClassVar[bool] = False
    vital = True

    elder: str
    words: str = ""
    uneasy: bool = False
    asked_twice: bool = False
    until: datetime | None = None

    def standing(self) -> Standing:
        if self.until is None:
            return Standing(state=State.DONE)
        me = (self.elder,)
        return Standing(
            state=State.OPEN, people=me, waiting_for=me, wake_at=self.until, urgent=self.uneasy
        )

    def terms(self, topic: str) -> object:
        return self.elder if self.until else None

    def owners(self) -> tuple[str, ...]:
        return (self.elder,)


class Wrote(Input, frozen=True):
    words: str
    uneasy: bool


class Accounted(Input, frozen=True):
    """She has since said how she is, or someone has seen her."""

    only_heard_from: bool = False
    """She has only said something else, which does not answer uneasy words."""


def decide(concern: Concern, input: Input, scene: Scene) -> Outcome:
    over = Concern(elder=concern.elder)
    facts = {"elder": concern.elder, "words": concern.words, "uneasy": concern.uneasy}
    match input:
        case Wrote() if concern.uneasy:  # more words put off nothing
            return Outcome(concern, _ask(concern, scene))
        case Wrote(words, uneasy):
            until = scene.now + (UNEASY_PATIENCE if uneasy else PATIENCE)
            concern = replace(over, words=words, uneasy=uneasy, until=until)
            return Outcome(concern, _ask(concern, scene))
        case Answer(choice="fine"):
            return Outcome(over, Record(ALL_RIGHT, {"elder": concern.elder}))
        case Answer():
            return Outcome(over, Record(NEEDS_HELP, facts))
        case Tick() if concern.uneasy and not concern.asked_twice:
            concern = replace(concern, asked_twice=True, until=scene.now + UNEASY_PATIENCE)
            return Outcome(concern, _ask(concern, scene, ring=True))
        case Tick():
            return Outcome(over, Record(SILENT, facts))
        case Accounted(only_heard_from=True) if concern.uneasy:
            pass
        case Accounted() | Left():
            return Outcome(over)
    return Outcome(concern)


def _ask(concern: Concern, scene: Scene, ring: bool = False) -> Ask:
    key = "checkin.concern.uneasy" if concern.uneasy else "checkin.concern.unclear"
    text = phrase(key, name=scene.neighbourhood.name_of(concern.elder))
    return alerts.ask(concern.elder, "all_right", text, scene, *CHOICES, ring=ring)


class AskingAfter(Job):
    """Comes after every job that could make something of her words."""

    follows = frozenset({ALL_RIGHT, NEEDS_HELP, SILENT, CLOSED})

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self.cases = {Concern: decide, offers.Offer: offers.decide}

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        words = _own_words(heard)
        if words is None or not _is_looked_after(heard, files):
            return None
        if heard.reading.uneasy:
            return None if _is_understood(heard.reading) else []  # she was asked on overhearing
        if not self._would_go_unanswered(heard, words, files):
            return None
        return _ask_after(heard, words)

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        """Uneasy words are met here, so that no job can hide them by taking them."""
        reading, words = heard.reading, _own_words(heard)
        if reading.command == "fine" or (reading.kind is Kind.ALARM and not reading.person):
            return _accounted_for(heard.person.id, files)
        if (
            heard.person.checkin
            and not reading.uneasy
            and (reading.command or _is_understood(reading))
        ):
            return _accounted_for(heard.person.id, files, only_heard_from=True)
        if not reading.uneasy or words is None or words.readings:  # those were heard before
            return ()
        if _is_looked_after(heard, files) and not _is_understood(reading):
            return _ask_after(heard, words)
        is_in_hand = any(file.case.is_alarm for file in files.tagged(heard.person.id))
        return () if is_in_hand else offers.offer_help(heard, words)

    def _would_go_unanswered(self, heard: Heard, words: Words, files: Files) -> bool:
        reading = heard.reading
        is_unclear = reading.kind is Kind.NONE or (
            reading.kind in (Kind.REQUEST, Kind.NEED) and reading.confidence < SURE
        )
        if not is_unclear or words.edited or heard.turn.line is not Line.CLOSED:
            return False
        says_nothing = words.text.isdigit() or self._hints.is_only(Hint.PLEASANTRY, words.text)
        return not (says_nothing or pressing(heard, files))

    def on_event(self, event: Record, files: Files) -> Sequence[Effect]:
        facts, here = event.facts, files.neighbourhood
        elder = here.people.get(facts["elder"])
        if elder is None:
            return ()
        if event.event == CLOSED:
            return _accounted_for(elder.id, files) if facts["well"] else ()
        if event.event == ALL_RIGHT:
            today = whom.open_checkins(elder.id, files)
            glad = [Tell(elder.id, Phrase("checkin.glad"))]
            return [Send(id, SaidFine(elder.id)) for id in today] or glad
        if event.event == NEEDS_HELP or facts["uneasy"]:
            worry = Worry.HELP if event.event == NEEDS_HELP else Worry.UNWELL
            return raise_for(elder, Raise(worry, elder.id, facts["words"]), files)
        plan = whom.plan_of(elder.id, files)
        nearest = (
            *carers.contacts(here, elder),
            *carers.responders(here, elder, plan.responders_declined if plan else ()),
            *carers.in_role(here, elder, *SECRETARIES),
        )
        who = carers.with_home(here, elder.id)
        news = phrase("checkin.concern.passed_on", who=who, words=facts["words"])
        return [Tell(id, news) for id in reachable(here, nearest)[:1]]


def _own_words(heard: Heard) -> Words | None:
    body = heard.turn.body
    if not isinstance(body, Words) or body.forwarded or heard.reading.command:
        return None
    return body


def _is_looked_after(heard: Heard, files: Files) -> bool:
    """She has said yes to check-ins, is writing in private, and no alarm is open for her."""
    me = heard.person
    plan = whom.plan_of(me.id, files) if me.checkin and not heard.group else None
    if plan is None or plan.consent is not Consent.GIVEN:
        return False
    return not any(each.is_alarm for each in whom.open_checkins(me.id, files).values())


def _is_understood(reading: Reading) -> bool:
    """Then her silence means only that she has had her answer."""
    if reading.kind is Kind.NEED:
        return reading.confidence >= SURE
    return reading.kind in ANSWERED or (reading.kind is Kind.REQUEST and bool(reading.person))


def _ask_after(heard: Heard, words: Words) -> Sequence[Effect]:
    me, wrote = heard.person.id, Wrote(words.text[:LONGEST_QUOTE], heard.reading.uneasy)
    return [Start(Concern(elder=me), _concern_id(me)), Send(_concern_id(me), wrote)]


def _accounted_for(elder: str, files: Files, only_heard_from: bool = False) -> Sequence[Effect]:
    return [Send(id, Accounted(only_heard_from)) for id in cases_tagged(files, elder, Concern)]


def _concern_id(elder: str) -> str:
    return ids.keyed_id("concern", elder)
