"""Talk that only leans towards a promise or a request: "I'd like to repaint the bench".

Every job takes it as talk. Only a promise that was said in private, and that no job has a use for
as talk, is then asked about.
"""

from msgspec.structs import replace

from core.readings import Kind, Reading

FAINT = 0.3


def is_faint(reading: Reading) -> bool:
    return reading.confidence <= FAINT and reading.kind in (Kind.PROMISE, Kind.REQUEST)


def as_talk(reading: Reading) -> Reading:
    if not is_faint(reading):
        return reading
    return replace(reading, kind=Kind.NONE, confidence=1.0, title="", person=None)


def is_worth_asking(reading: Reading) -> bool:
    """A promise without a task would be taken for an "I'll do it" to someone's request."""
    has_task = bool(reading.task.action or reading.task.objects)
    return is_faint(reading) and reading.kind is Kind.PROMISE and has_task
