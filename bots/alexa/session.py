"""What Alexa has just asked. Amazon hands it back with the answer, under its signature."""

from difflib import get_close_matches
from typing import TypeAlias

from msgspec import Struct


class Which(Struct, frozen=True, tag=True):
    """Who is speaking, or which case is meant."""

    labels: tuple[str, ...]
    buttons: tuple[str, ...]
    none: str
    question: str
    voice_to_learn: str | None = None

    def button_for(self, answer: str) -> str | None:
        """By its number, or by a name that fits one label alone."""
        numbered = {str(number): data for number, data in enumerate(self.buttons, 1)}
        named = [
            data
            for label, data in zip(self.labels, self.buttons, strict=True)
            if get_close_matches(answer.lower(), [label.lower(), *label.lower().split()], 1, 0.8)
        ]
        return numbered.get(answer) or (named[0] if len(named) == 1 else None)


class WhatTime(Struct, frozen=True, tag=True):
    person: str
    case_id: str


class Offer(Struct, frozen=True, tag=True):
    """A reminder on the Echo, for a case on its present terms."""

    person: str
    case_id: str
    terms: str


class NeedSomeone(Struct, frozen=True, tag=True):
    """A bare "help" may be a cry for it, or a question about the skill."""


Asked: TypeAlias = Which | WhatTime | Offer | NeedSomeone | None
