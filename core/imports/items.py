"""What is found in a chat."""

from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from core.cases import State
from core.imports.chat import ChatMessage
from core.promises.repeats import Repeat
from core.readings import Kind, Reading, Task, When

LONGEST_TEXT, LONGEST_TITLE = 500, 100


class Item(Struct, kw_only=True, eq=False):
    """A promise, a reminder, or a request that nobody took on."""

    kind: Kind
    who: str
    account: str | None
    chat: int
    at: datetime
    text: str
    title: str
    task: Task
    state: State
    touched_at: datetime
    when: When | None = None
    asked: str | None = None
    """Whom a request names."""

    @property
    def due(self) -> datetime | None:
        return self.when.due if self.when else None

    def is_overdue(self, now: datetime) -> bool:
        return self.state is State.OPEN and self.due is not None and self.due < now

    def last_mattered(self) -> datetime:
        return max(self.due or self.touched_at, self.touched_at)


class Summary(Struct, frozen=True):
    messages: int
    first: datetime | None
    last: datetime | None
    items: list[Item]

    def in_state(self, state: State) -> list[Item]:
        return [item for item in self.items if item.state is state]

    def overdue(self, now: datetime) -> list[Item]:
        """The latest to slip comes first."""
        late = [item for item in self.items if item.is_overdue(now)]
        return sorted(late, key=Item.last_mattered, reverse=True)

    def still_to_do(self, now: datetime) -> list[Item]:
        """The next due comes first, and those with no time last, newest first."""
        waiting = [item for item in self.in_state(State.OPEN)[::-1] if not item.is_overdue(now)]
        return sorted(waiting, key=lambda item: (item.due is None, item.due or now))


def next_time(when: When, after: datetime, zone: ZoneInfo) -> When | None:
    """A repeat's first occurrence after a moment."""
    due = when.repeat and Repeat(when.repeat, when.due, when.skip).after(after, zone)
    return replace(when, start=due, due=due.astimezone(zone), end=None) if due else None


def item_from(reading: Reading, message: ChatMessage, at: datetime, state: State) -> Item:
    title = reading.title
    return Item(
        kind=reading.kind,
        who=message.who,
        account=message.account,
        chat=message.chat,
        at=at,
        text=message.text[:LONGEST_TEXT],
        title=title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE] + "…",
        task=reading.task,
        state=state,
        touched_at=at,
        when=reading.when,
    )
