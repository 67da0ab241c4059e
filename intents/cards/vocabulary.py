"""Loads every language's cards/ folder, on first use."""

from collections import defaultdict
from functools import cache

from intents.cards.words import WordList
from intents.words.languages import folders, load

_Tables = dict[str, dict[str, str]]
_GRAMMAR = ("me", "he_or_she", "light", "wants", "company", "joins", "explains", "links", "filler")
_VERBS = ("offers", "may_offer", "offers_last", "may_offer_last", "links_last", "denies")


class Vocabulary:
    def __init__(self) -> None:
        self.topics = WordList()
        """Each means "field.topic"."""
        self.private = WordList()
        self.cues: dict[str, WordList] = defaultdict(WordList)
        self.empty = WordList()
        """Words that say nothing of what a card or a need is about."""
        self.trade_endings: tuple[str, ...] = ()
        for folder in (each / "cards" for each in folders() if (each / "cards").is_dir()):
            for field, topics in load(folder / "topics.toml", _Tables).items():
                for topic, entries in topics.items():
                    self.topics.add(entries, f"{field}.{topic}")
            private = load(folder / "private.toml", _Tables)
            for matter, entries in private.get("private", {}).items():
                self.private.add(entries, matter)
            for name, entries in private.get("words", {}).items():
                self.cues[name].add(entries)
            sentences = load(folder / "sentences.toml", dict[str, str])
            self.trade_endings += tuple(sentences.pop("trade_endings", "").replace(",", "").split())
            for name, entries in sentences.items():
                self.cues[name].add(entries, exact=True)
                if name in _GRAMMAR or name in _VERBS:
                    self.empty.add(entries, exact=True)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
