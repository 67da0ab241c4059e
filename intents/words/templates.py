"""Sentence templates: `(a|b)` is a choice, `[a]` is optional, `<name>` is a shared part."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

Phrase = tuple[str, ...]
T = TypeVar("T")

_PIECE = re.compile(r"[()\[\]|\n]|[^()\[\]|\s]+")
_CLOSER = {"(": ")", "[": "]"}


def expand(template: str, parts: Mapping[str, str], spell: Callable[[str], str]) -> list[Phrase]:
    """Every phrase that a template stands for. A new line is a choice, like `|`."""

    def choices(pieces: Iterator[str], closer: str | None) -> list[Phrase]:
        finished: list[Phrase] = []
        growing: list[Phrase] = [()]
        for piece in pieces:
            if piece == closer:
                return finished + growing
            if piece in "|\n":
                finished += growing
                growing = [()]
            elif piece in ")]":
                raise ValueError(f"{piece} closes nothing")
            elif piece in _CLOSER or piece[0] == "<":
                endings = inside(piece, pieces)
                growing = [start + end for start in growing for end in endings]
            else:
                word = (spell(piece),)
                growing = [start + word for start in growing]
        if closer:
            raise ValueError(f"{closer} is missing")
        return finished + growing

    def inside(opener: str, pieces: Iterator[str]) -> list[Phrase]:
        if opener in _CLOSER:
            return choices(pieces, _CLOSER[opener]) + ([()] if opener == "[" else [])
        if opener[1:-1] not in parts:
            raise ValueError(f"{opener} is not among the parts")
        return expand(parts[opener[1:-1]], parts, spell)

    return [phrase for phrase in choices(iter(_PIECE.findall(template)), None) if phrase]


class Tree(Generic[T]):
    """Phrases by their words in order, so that finding them costs one step a word."""

    __slots__ = ("meanings", "next")

    def __init__(self) -> None:
        self.meanings: tuple[T, ...] = ()
        self.next: dict[str, Tree[T]] = {}

    def add(self, phrase: Phrase, meaning: T) -> None:
        node = self
        for word in phrase:
            branch = node.next.get(word)
            if branch is None:
                branch = node.next[word] = Tree()
            node = branch
        if meaning not in node.meanings:
            node.meanings += (meaning,)

    def share_endings(self, kept: dict[object, "Tree[T]"] | None = None) -> "Tree[T]":
        """Equal branches become one, which saves most of the memory. Nothing may be added after."""
        kept = {} if kept is None else kept
        for word, branch in self.next.items():
            self.next[word] = branch.share_endings(kept)
        return kept.setdefault((self.meanings, *self.next, *map(id, self.next.values())), self)
