"""A chat's summary, as a message."""

from datetime import datetime
from zoneinfo import ZoneInfo

from core.cases import State
from core.imports.items import Item, Summary
from core.messages import Phrase, phrase

LONGEST_LIST = 8
LONGEST_TITLE = 80


def report(summary: Summary, zone: ZoneInfo, now: datetime) -> Phrase:
    if summary.first is None or summary.last is None:
        return Phrase("import.empty")
    read = phrase(
        "import.read",
        count=summary.messages,
        first=summary.first.replace(tzinfo=zone),
        last=summary.last.replace(tzinfo=zone),
    )
    overdue, to_do = summary.overdue(now), summary.still_to_do(now)
    done = len(summary.in_state(State.DONE))
    return paragraphs(
        read,
        _section("import.overdue", overdue),
        _section("import.to_do", to_do),
        phrase("import.done", count=done) if done else None,
        None if overdue or to_do or done else Phrase("import.no_promises"),
    )


def paragraphs(first: Phrase, *others: Phrase | None) -> Phrase:
    for then in filter(None, others):
        first = phrase("import.paragraphs", first=first, then=then)
    return first


def _section(key: str, items: list[Item]) -> Phrase | None:
    lines = [_line(item) for item in items[:LONGEST_LIST]]
    if len(items) > LONGEST_LIST:
        lines.append(phrase("list.more", count=len(items) - LONGEST_LIST))
    return phrase(key, count=len(items), items=lines) if items else None


def _line(item: Item) -> Phrase:
    title = item.title if len(item.title) <= LONGEST_TITLE else item.title[:LONGEST_TITLE] + "…"
    task = phrase("promise.task_due", title=title, due=item.due) if item.due else title
    return phrase("import.whose", name=item.who, task=task)
