"""A search of the ledger."""

from msgspec import Struct


class Term(Struct, frozen=True):
    """A word, with the events and the people that it may stand for."""

    word: str
    events: list[str]
    people: list[str]


class Search(Struct, frozen=True):
    kinds: list[str]
    """Entries of these kinds of case are searched."""
    prefixes: tuple[str, ...]
    """So are entries of no case, whose events begin so."""
    terms: list[Term]
