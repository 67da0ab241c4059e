"""The approved card: all that is ever published about a person."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Protocol

from msgspec import Struct

from core.cases import Case, Input, Standing, State
from core.effects import Outcome
from core.jobs import Scene
from core.neighbourhoods import Neighbourhood

CARDS = "introductions:card"
MOST_LINES = 8
LONGEST_LINE = 160


class Listing(Case, frozen=True, kw_only=True):
    """Its lines never change: a new card is a new listing, so an index need only compare ids."""

    kind: ClassVar[str] = "card"
    listed: ClassVar[bool] = False

    person: str
    lines: tuple[str, ...] = ()

    def standing(self) -> Standing:
        if self.lines:
            return Standing(state=State.OPEN, tags=(CARDS,))
        return Standing(state=State.CANCELLED)

    def owners(self) -> tuple[str, ...]:
        return (self.person,)


class Withdrawn(Input, frozen=True):
    pass


class Author(Struct, frozen=True):
    name: str
    knows_name: Callable[[str], bool]

    @classmethod
    def of(cls, person: str, here: Neighbourhood) -> "Author":
        return cls(here.name_of(person), here.knows_name)


class Gist(Struct, frozen=True):
    """What a need, or a line of a card, is about."""

    topics: frozenset[str]
    """Such as "music.guitar". "music.any" is the whole field."""
    ways: frozenset[str]
    """Teaching it, or repairing it."""
    words: frozenset[str]
    """The stems of its telling words."""
    unlisted: frozenset[str]
    """Those of them that name no topic."""
    sought: dict[str, float]
    """How strongly it asks for each topic, if it is a need. Some are only hinted at."""


class Editor(Protocol):
    def draft(self, notes: str, author: Author) -> list[str]:
        """The lines of the notes that are fit for a card."""

    def guarded(self, text: str, author: Author) -> list[str]:
        """The sentences of words that were meant for others, less anything private."""

    def vetted(self, suggestion: str, notes: str, author: Author) -> list[str]:
        """The lines of a model's suggestion that are fit for a card."""

    def in_full(self, title: str, text: str) -> str:
        """A need as the reader titled it, with the "someone" that its first words hang on."""

    def people_wanted(self, need: str) -> int: ...

    def after_about_me(self, text: str) -> str | None: ...

    def introduces_oneself(self, text: str) -> bool:
        """As "I am a physiotherapist" does."""

    def is_an_answer(self, text: str) -> bool:
        """It opens as an answer to an invitation does: "Sounds great, but…"."""

    def asks_for_a_change(self, text: str) -> bool: ...

    def names_a_meeting(self, text: str) -> bool: ...


def as_card(lines: Iterable[str]) -> tuple[str, ...]:
    """Without repeats, and short. Where there are too many lines, the last give way."""
    short = (
        line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE].rsplit(" ", 1)[0]
        for line in lines
    )
    return tuple({line.casefold(): line for line in short}.values())[:MOST_LINES]


def decide(listing: Listing, input: Input, scene: Scene) -> Outcome:
    return Outcome(Listing(person=listing.person) if isinstance(input, Withdrawn) else listing)
