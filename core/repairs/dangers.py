"""Which words raise a hazard. It waits for no question, and for no other job."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from core.cases import EMERGENCIES
from core.effects import Effect, Start
from core.ids import keyed_id
from core.jobs import Files, Heard
from core.readings import Kind
from core.repairs.hazards import Hazard
from core.repairs.repair import Repair
from core.repairs.reports import Report
from core.turns import Words

LONGEST_ALERT = 500
ALERT_AGAIN = timedelta(minutes=15)
MAY_TELL_OF_ONE = ("broken", "blocked", "away", "awayon")
"""Commands after which "gas leak" is news. After others it is a topic, or a private note."""


def reported(new: Report, same: Sequence[Repair], files: Files) -> Sequence[Effect]:
    """Only a second word of it within minutes is not passed on."""
    earlier = (each for repair in same for each in repair.reports if each.hazard)
    lately = (each for each in earlier if new.at - each.at < ALERT_AGAIN)
    if not new.hazard or any(_is_known(each, files) for each in lately):
        return ()
    return [_raise(new.person, new.text, new.at, files)]


def overheard(heard: Heard, files: Files) -> Sequence[Effect]:
    """In words that become no report: a command, or a forward whose author is still unknown."""
    words, reading = heard.turn.body, heard.reading
    if not reading.hazard or not isinstance(words, Words):
        return ()
    if words.forwarded:  # to a group, that is mostly news from elsewhere
        is_news = heard.group is None and reading.kind is Kind.REPORT
    else:
        is_news = reading.command in MAY_TELL_OF_ONE
    return [_raise(heard.person.id, words.text, heard.turn.at, files)] if is_news else ()


def _raise(person: str, text: str, at: datetime, files: Files) -> Start:
    passed = tuple(_just_called_out(person, files))
    hazard = Hazard(reporter=person, words=text[:LONGEST_ALERT], passed=passed)
    return Start(hazard, _hazard_id(text, at, files))


def _just_called_out(person: str, files: Files) -> Iterable[str]:
    """Someone stuck in the lift has raised a call for help with the same words."""
    return dict.fromkeys(
        question.person
        for file in files.tagged(person)
        if EMERGENCIES in file.tags and person in file.case.owners()
        for question in file.questions
        if question.asked_at >= files.now and question.person != person
    )


def _is_known(report: Report, files: Files) -> bool:
    """It was passed on, and has not been said to be over."""
    file = files.get(_hazard_id(report.text, report.at, files))
    hazard = file.case if file else None
    return isinstance(hazard, Hazard) and hazard.settled_by != hazard.reporter


def _hazard_id(text: str, at: datetime, files: Files) -> str:
    """Words that are heard again, once their author is known, raise nothing new."""
    return keyed_id("hazard", files.neighbourhood.id, str(at.timestamp()), text)
