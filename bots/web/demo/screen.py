"""Everything that the demo page shows. Times are in the neighbourhood's zone."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Self

import msgspec
from msgspec import Struct

from core.cases import Proof, State


class Key(Struct, frozen=True):
    """A button under a message, or a key on a call."""

    label: str
    data: str


class Bubble(Struct, kw_only=True):
    text: str
    at: datetime
    author: str | None = None
    """None for Doorstep."""
    keys: tuple[Key, ...] = ()
    quote: str | None = None
    reaction: str | None = None
    forwarded: bool = False
    silent: bool = False
    is_call: bool = False
    edited: bool = False
    fresh: bool = True
    """It came or changed with the visitor's last action."""

    def rewrite(self, text: str, keys: tuple[Key, ...] = ()) -> None:
        self.text, self.keys, self.edited, self.fresh = text, keys, True, True


class Chat(Struct, kw_only=True):
    name: str
    is_group: bool = False
    home: str | None = None
    channel: str = "web"
    bubbles: list[Bubble] = []

    @property
    def is_landline(self) -> bool:
        return self.channel == "call"


class CaseRow(Struct, frozen=True, kw_only=True):
    kind: str
    title: str
    state: State
    proof: Proof | None
    due: datetime | None
    people: list[str]
    waiting_for: list[str]

    @classmethod
    def of(cls, listed: Mapping[str, Any]) -> Self:
        return msgspec.convert(listed, cls)


class Guide(Struct, frozen=True, kw_only=True):
    """The story's next step: words to say, a button to press, a time, or a sensor's signal."""

    number: int
    note: str
    who: str | None
    words: str | None
    in_group: bool
    button: str | None
    moment: datetime | None
    signal: str | None
    is_road_news: bool


class Screen(Struct, frozen=True, kw_only=True):
    now: datetime
    story: str
    titles: dict[str, str]
    """Of every story, by name."""
    steps: int
    guide: Guide | None
    """None once the story is over."""
    chats: list[Chat]
    cases: list[CaseRow]

    @property
    def next_story(self) -> str:
        names = list(self.titles)
        return names[(names.index(self.story) + 1) % len(names)]
