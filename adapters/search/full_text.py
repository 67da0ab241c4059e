"""Full-text search, in an SQLite FTS5 table in memory. A row is one line of a card."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from core.introductions.cards import Gist

SHORTLIST = 300
REPAIR = "way.repair"
_PASTIMES = ("music.", "sport.", "pastime.")
_SCHEMA = "CREATE VIRTUAL TABLE lines USING fts5(topics, words, tokenize=\"ascii tokenchars '._'\")"
_SEARCH = "SELECT rowid FROM lines WHERE lines MATCH ? ORDER BY bm25(lines, 3.0, 1.0) LIMIT ?"
_TERMS = "SELECT topics, words FROM lines WHERE rowid = ?"


class Hit(NamedTuple):
    score: float
    card: str
    line: int


class FullText:
    def __init__(self, gist: Callable[[str], Gist]) -> None:
        self._gist = gist
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(_SCHEMA)
        self._rows: dict[str, list[int]] = {}
        self._lines: dict[int, tuple[str, int]] = {}
        self._last_row = 0

    def add(self, cards: Mapping[str, Sequence[str]]) -> None:
        with self._db:
            for card, lines in cards.items():
                self._rows[card] = [self._add_line(card, *each) for each in enumerate(lines)]

    def _add_line(self, card: str, number: int, text: str) -> int:
        gist, row = self._gist(text), self._last_row + 1
        terms = " ".join(_with_fields(gist.topics)), " ".join(gist.words | gist.ways)
        self._db.execute("INSERT INTO lines (rowid, topics, words) VALUES (?, ?, ?)", (row, *terms))
        self._lines[row], self._last_row = (card, number), row
        return row

    def remove(self, cards: Iterable[str]) -> None:
        with self._db:
            for row in (row for card in cards for row in self._rows.pop(card)):
                self._db.execute("DELETE FROM lines WHERE rowid = ?", (row,))
                del self._lines[row]

    def search(self, need: str) -> list[Hit]:
        """The lines that are good enough, best first."""
        wanted = self._gist(need)
        required = {*wanted.sought, *wanted.unlisted} or wanted.ways
        if not required:
            return []
        query = f"({_any(required)}) AND ({_any({*wanted.sought, *wanted.words, *wanted.ways})})"
        rows = self._db.execute(_SEARCH, (query, SHORTLIST)).fetchall()
        hits = [Hit(fit(wanted, self._offer(row)), *self._lines[row]) for (row,) in rows]
        return sorted((hit for hit in hits if hit.score), key=lambda hit: -hit.score)

    def _offer(self, row: int) -> Gist:
        """As it was indexed, which is quicker than reading the line again."""
        topics, terms = map(str.split, self._db.execute(_TERMS, (row,)).fetchone())
        ways = frozenset(term for term in terms if term.startswith("way."))
        return Gist(frozenset(topics), ways, frozenset(terms) - ways, frozenset(), {})


def fit(need: Gist, offer: Gist) -> float:
    """How well a line meets a need: zero if it does not, and about one if it does fully."""
    if clash(need, offer):
        return 0
    met = sum(need.sought.get(topic, 0) for topic in offer.topics)
    topics = met / max(sum(need.sought.values()), 1)
    unlisted = len(need.unlisted & offer.words) / max(len(need.unlisted), 1)
    same_way = bool(need.ways & offer.ways)
    # One shared word among many is chance, and a shared "teach" is no shared subject.
    if met:
        is_met = True
    elif need.topics:
        is_met = unlisted == 1 and len(need.unlisted) > 1
    else:
        is_met = unlisted >= 0.5 if need.unlisted else same_way
    words = len(need.words & offer.words) / max(len(need.words), 1)
    return 0.5 * topics + 0.25 * unlisted + 0.1 * words + 0.15 * same_way if is_met else 0


def clash(need: Gist, offer: Gist) -> bool:
    """Someone who teaches the violin, or plays it, does not repair one."""
    if REPAIR in need.ways - offer.ways and need.topics:
        return bool(offer.ways) or all(topic.startswith(_PASTIMES) for topic in need.topics)
    return bool(need.ways and offer.ways and need.ways.isdisjoint(offer.ways))


def _with_fields(topics: frozenset[str]) -> set[str]:
    return {*topics, *(f"{topic.partition('.')[0]}.any" for topic in topics)}


def _any(terms: Iterable[str]) -> str:
    return " OR ".join('"{}"'.format(term.replace('"', '""')) for term in sorted(terms))
