"""Loads every language's cards/ folder, on first use."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from intents.cards.sounds import Sounds
from intents.cards.words import WordList
from intents.words.languages import Words, folders, load

_Tables = dict[str, dict[str, str]]
_GRAMMAR = ("me", "he_or_she", "light", "wants", "company", "joins", "explains", "links", "filler")
_VERBS = ("offers", "may_offer", "offers_last", "may_offer_last", "links_last", "denies")


class Vocabulary:
    def __init__(self) -> None:
        self.private = WordList()
        self.cues: dict[str, WordList] = defaultdict(WordList)
        self.empty = WordList()
        """Words that say nothing of what a card or a need is about."""
        self.trade_endings: tuple[str, ...] = ()
        for folder in _card_folders():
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


class TopicWords:
    """Loaded apart, since it is large and most messages never need it."""

    def __init__(self) -> None:
        self.topics = WordList()
        """Each means "field.topic"."""
        self.hints = WordList()
        """Words of a need that point to topics. Each means their names, parted by spaces."""
        self.sounds: list[tuple[Sounds, Sounds]] = []
        """The topics and the hints of each language that is spelt by ear."""
        for folder in _card_folders():
            self._learn(folder)

    def _learn(self, folder: Path) -> None:
        topics, hints = _by_topic(folder / "topics.toml"), _by_topic(folder / "needs.toml")
        for topic, entries in topics.items():
            self.topics.add(entries, topic)
        pointing = defaultdict(list)
        for topic, entries in hints.items():
            for entry in entries.split(","):
                pointing[entry.strip()].append(topic)
        for entry, several in pointing.items():
            self.hints.add(entry, " ".join(several))
        language = load(folder.parent / "words.toml", Words)
        if language.sound_alike:
            self.sounds.append((Sounds(language, topics), Sounds(language, hints)))


def _card_folders() -> list[Path]:
    return [each / "cards" for each in folders() if (each / "cards").is_dir()]


def _by_topic(path: Path) -> dict[str, str]:
    tables = load(path, _Tables) if path.exists() else {}
    return {f"{field}.{name}": each for field in tables for name, each in tables[field].items()}


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


@cache
def topic_words() -> TopicWords:
    return TopicWords()
