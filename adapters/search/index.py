"""One neighbourhood's approved cards, searchable. It lives in memory and is rebuilt from them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from adapters.search.full_text import FullText, Hit, clash
from core.introductions.cards import Gist
from core.introductions.errands import Match

if TYPE_CHECKING:
    from adapters.search.vectors import Vectors

MOST_MATCHES = 30


class Index:
    def __init__(self, gist: Callable[[str], Gist], vectors: "Vectors | None" = None) -> None:
        self._gist = gist
        self._text = FullText(gist)
        self._vectors = vectors
        self.cards: dict[str, Sequence[str]] = {}

    def update(self, added: Mapping[str, Sequence[str]], removed: Collection[str] = ()) -> None:
        if self._vectors:
            self._vectors.remove(removed)
            self._vectors.add(added)
        self._text.remove(removed)
        self._text.add(added)
        self.cards.update(added)
        for card in removed:
            del self.cards[card]

    def search(self, need: str) -> list[Match]:
        """Each card that meets the need, with its best line, best first."""
        hits = self._text.search(need)
        if self._vectors:
            hits = self._with_meaning(need, hits, self._vectors)
        best: dict[str, Match] = {}
        for hit in hits:
            best.setdefault(hit.card, Match(hit.card, hit.line))
        return list(best.values())[:MOST_MATCHES]

    def _with_meaning(self, need: str, by_words: list[Hit], vectors: "Vectors") -> list[Hit]:
        wanted = self._gist(need)
        scores = {(hit.card, hit.line): hit.score for hit in by_words}
        for likeness, card, line in vectors.search(need, by_words):
            if (card, line) in scores:
                scores[card, line] += likeness
            elif likeness >= vectors.alike:
                offer = self._gist(self.cards[card][line])
                # To a model, a guitar is much like a piano. Where both are listed, words decide.
                if not (wanted.topics and offer.topics) and not clash(wanted, offer):
                    scores[card, line] = likeness
        return sorted((Hit(score, *key) for key, score in scores.items()), reverse=True)
