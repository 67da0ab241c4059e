"""A chat's summary, as a message."""

from datetime import datetime
from zoneinfo import ZoneInfo

from core.cases import State
from core.imports.items import Item, Summary
from core.messages import Phrase, phrase, shortened

LONGEST_LIST = 6


def report(summary: Summary, zone: ZoneInfo, now: datetime) -> Phrase:
    if summary.first is None or summary.last is None:
        return Phrase("import.empty")
    read = phrase(
        "import.read",
        count=summary.messages,
        first=summary.first.replace(tzinfo=zone),
        last=summary.last.replace(tzinfo=zone),
    )
    done = len(summary.in_state(State.DONE))
    return paragraphs(
        read,
        _section("import.overdue", summary.overdue(now)),
        _section("import.to_do", summary.still_to_do(now)),
        _section("import.unanswered", summary.in_state(State.PROPOSED)[::-1]),
        phrase("import.done", count=done) if done else None,
        None if summary.items else Phrase("import.no_promises"),
    )


def paragraphs(first: Phrase, *others: Phrase | None) -> Phrase:
    for then in filter(None, others):
        first = phrase("import.paragraphs", first=first, then=then)
    return first


def _section(key: str, items: list[Item]) -> Phrase | None:
    lines = shortened([*map(_line, items)], LONGEST_LIST)
    return phrase(key, count=len(items), items=lines) if items else None


def _line(item: Item) -> Phrase:
    task = phrase("promise.task_due", title=item.title, due=item.due) if item.due else item.title
    return phrase("import.whose", name=item.who, task=task)
