"""The one approval mechanism: a yes is one person's, for exact terms, for a time, once."""

from datetime import datetime

from msgspec import Struct

from core.messages import Button, Phrase


class Choice(Struct, frozen=True, gc=False, array_like=True):
    name: str
    """What pressing it means, such as `yes`, `no` or `done`."""
    label: Phrase | None = None
    """Defaults to the phrase `choice.<name>`."""
    value: str = ""
    """Tells apart several choices with one meaning, such as which time was picked."""
    sayable: bool = False
    """A spoken answer will do, for a phone that sends no tones. Never for an approval."""
    calls_for_help: bool = False
    """Pressed after its question has closed, it is still a call for help, once."""

    @property
    def text(self) -> Phrase:
        return self.label or Phrase(f"choice.{self.name}")


class Question(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    ref: str
    person: str
    topic: str
    terms: str
    text: Phrase
    choices: tuple[Choice, ...]
    asked_at: datetime
    expires_at: datetime
    awaited: bool = False

    def buttons(self, case_id: str) -> tuple[Button, ...]:
        return tuple(
            Button(choice.name, choice.text, f"{case_id}.{self.ref}.{index}", choice.sayable)
            for index, choice in enumerate(self.choices)
        )


class Spent(Struct, frozen=True, array_like=True):
    """What is kept of a closed question, so that its old buttons can be explained."""

    ref: str
    person: str
    answer: Phrase | None = None
    help_button: int | None = None


class Press(Struct, frozen=True):
    case_id: str
    ref: str
    index: int
    spoken: bool = False


def read_button(data: str, spoken: bool = False) -> Press | None:
    match data.split("."):
        case [case_id, ref, index] if data.isascii() and index.isdigit() and len(index) < 3:
            return Press(case_id, ref, int(index), spoken) if case_id.isalnum() else None
    return None
