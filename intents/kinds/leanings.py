"""Talk in which the rules found nothing may still lean towards a promise or a request."""

from msgspec.structs import replace

from core.leanings import FAINT
from core.readings import Reading
from intents.kinds.indirect import indirect_request
from intents.words.clause import Clause


def leaning(message: Clause, talk: Reading) -> Reading:
    if talk.category and "report.notice" in message.cues:
        return talk  # "Water will be off on Wednesday" asks for nothing.
    found = indirect_request(message)
    return replace(talk, kind=found.kind, confidence=FAINT, title=found.title) if found else talk
