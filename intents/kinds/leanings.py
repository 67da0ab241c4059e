"""Talk in which the rules found nothing may still lean towards a promise or a request."""

from msgspec.structs import replace

from core.leanings import FAINT
from core.readings import Kind, Reading, Task
from intents.kinds.indirect import odds_of_asking
from intents.kinds.intentions import intention
from intents.words.clause import Clause

ASKS_ABOVE = -0.3
ASKS_RATHER_THAN_INTENDS_ABOVE = 0.0


def leaning(message: Clause, talk: Reading) -> Reading:
    """It keeps the talk's time and category, so that the jobs can still take it as talk."""
    intended = intention(message)
    is_a_notice = talk.category and "report.notice" in message.cues  # "Water will be off at 2"
    bar = ASKS_RATHER_THAN_INTENDS_ABOVE if intended else ASKS_ABOVE
    if not is_a_notice and odds_of_asking(message) > bar:
        title = message.said(range(message.start, message.end))
        return replace(talk, kind=Kind.REQUEST, confidence=FAINT, title=title)
    if intended is None:
        return talk
    task = talk.task if intended.task == Task() else intended.task
    return replace(talk, kind=Kind.PROMISE, confidence=FAINT, title=intended.title, task=task)
