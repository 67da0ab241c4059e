"""Loads every language once: its words, its telling phrases (cues) and its commands."""

from functools import cache, lru_cache
from pathlib import Path
from sys import intern

from intents.words.languages import Words, blamed_on, folders, load
from intents.words.templates import Phrase, Tree, expand
from intents.words.vocabulary import Vocabulary

SLOTS = ("{when}", "{place}", "{rest_to_when}", "{rest_with_time}", "{rest}")
"""What a command may leave open, from the narrowest to the widest."""
Ending = tuple[str, str, Phrase]
"""A command, its slot if it has one, and the words after the slot."""


class Lexicon:
    def __init__(self, languages: list[Path]) -> None:
        self.vocabulary = Vocabulary()
        self.cues: Tree[str] = Tree()
        self.beside: Tree[str] = Tree()
        """Cues made of common words, which are looked for only when they are needed."""
        self.cue_names: set[str] = set()
        self.command_starts: Tree[Ending] = Tree()
        self.command_ends: Tree[Ending] = Tree()
        """Backwards, for the commands that open with their slot."""
        for folder in languages:
            self._learn(folder)
        for tree in (self.cues, self.beside, self.command_starts, self.command_ends):
            tree.share_endings()
        self.look_up = lru_cache(maxsize=20_000)(self.vocabulary.look_up)

    def _learn(self, folder: Path) -> None:
        language = load(folder / "words.toml", Words)
        with blamed_on(folder / "words.toml"):
            self.vocabulary.learn(language)

        @cache
        def spell(piece: str) -> str:
            if piece[0] == "{":
                return piece
            piece = piece.lower().replace("’", "'")
            return "," if piece in "$," else self.vocabulary.spell(piece, language)

        for path in sorted(folder.glob("cues/*.toml")):
            tables = load(path, dict[str, dict[str, str]])
            parts = tables.pop("parts", {})
            with blamed_on(path):
                for table, templates in tables.items():
                    tree = self.beside if table == "beside" else self.cues
                    for name, template in templates.items():
                        self.cue_names.add(cue := intern(f"{table}.{name}"))
                        for phrase in expand(template, parts, spell):
                            tree.add(phrase, cue)
        for path in sorted(folder.glob("commands/*.toml")):
            for command, sentences in load(path, dict[str, list[str]]).items():
                with blamed_on(path):
                    for phrase in expand("\n".join(sentences), {}, spell):
                        self._add_command(command, tuple(word for word in phrase if word != ","))

    def _add_command(self, name: str, phrase: Phrase) -> None:
        match [at for at, word in enumerate(phrase) if word[0] == "{"]:
            case []:
                self.command_starts.add(phrase, (name, "", ()))
            case [0] if phrase[0] in SLOTS and len(phrase) > 1:
                self.command_ends.add(phrase[:0:-1], (name, phrase[0], ()))
            case [at] if at and phrase[at] in SLOTS:
                self.command_starts.add(phrase[:at], (name, phrase[at], phrase[at + 1 :]))
            case _:
                raise ValueError(f"a command needs words, and at most one of {', '.join(SLOTS)}")


LEXICON = Lexicon(folders())
