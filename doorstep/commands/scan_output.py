"""What `doorstep scan` prints."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from core.cases import State
from core.imports.items import Item, Summary

LONGEST_LIST = 20


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """It appears with the first report of progress, so a short file never shows one."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("Reading the chat", total=1)

    def advance(share: float) -> None:
        bar.update(task, completed=share)
        bar.start()

    try:
        yield advance
    finally:
        bar.stop()


def as_json(summary: Summary, now: datetime) -> dict[str, Any]:
    items = [
        {
            "kind": item.kind,
            "who": item.who,
            "at": item.at.replace(tzinfo=None),
            "text": item.text,
            "title": item.title,
            "due": item.due and item.due.isoformat(),
            "repeat": item.when and item.when.repeat,
            "state": item.state,
            "overdue": item.is_overdue(now),
            "asked": item.asked,
        }
        for item in summary.items
    ]
    return {
        "messages": summary.messages,
        "first": summary.first,
        "last": summary.last,
        "items": items,
    }


def show(summary: Summary, now: datetime, everything: bool) -> None:
    from doorstep.commands.tables import print_table

    if summary.first is None or summary.last is None:
        print("Nobody has written in this chat.")
        return
    messages = "1 message" if summary.messages == 1 else f"{summary.messages:,} messages"
    print(f"{messages}, from {_day(summary.first)} to {_day(summary.last)}.")
    if not summary.items:
        print("No promises were found.")
    sections = {
        "Overdue": summary.overdue(now),
        "Still to do": summary.still_to_do(now),
        "Asked, with no yes": summary.in_state(State.PROPOSED)[::-1],
        "Said to be done": summary.in_state(State.DONE)[::-1],
        "Cancelled": summary.in_state(State.CANCELLED)[::-1],
    }
    for heading, items in sections.items():
        if items:
            shown = items if everything else items[:LONGEST_LIST]
            print(f"\n{heading} ({len(items):,})")
            print_table(("Who", "What", "Due", "Said on"), map(_row, shown))
            if len(shown) < len(items):
                print(f"and {len(items) - len(shown):,} more; --all lists them.")


def _row(item: Item) -> tuple[str, ...]:
    what = f"{item.asked}: {item.title}" if item.asked else item.title
    return item.who, what, f"{_day(item.due)} {item.due:%H:%M}" if item.due else "", _day(item.at)


def _day(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y}"
