"""Runs Whisper in a process of its own for each voice note.

So its memory is given back afterwards, and a recording that crashes or hangs a decoder takes no
alarm down with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from adapters.processes import run_apart

PATIENCE_SECONDS = 600


class Exit(IntEnum):
    TOO_LONG = 10
    NOT_AUDIO = 11
    NO_MODEL = 12
    TOO_SLOW = 13


_REASONS: dict[int, str] = {
    Exit.TOO_LONG: "it is too long",
    Exit.NOT_AUDIO: "it is not a recording in a known format",
    Exit.NO_MODEL: "the speech model could not be downloaded or loaded",
    Exit.TOO_SLOW: "Whisper did not finish in time",
}


class NotHeard(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(_REASONS.get(status, f"Whisper ended with status {status}"))
        self.status = status


@dataclass(frozen=True)
class Whisper:
    model: str
    """A name on the Hugging Face hub, or a folder, in CTranslate2's format."""
    languages: Sequence[str]

    async def transcribe(self, audio: bytes, longest_seconds: int) -> str:
        """Empty if nobody speaks. Raises NotHeard."""
        arguments = (self.model, str(longest_seconds), *self.languages)
        try:
            status, text = await run_apart(
                "adapters.speech.listener", *arguments, input=audio, seconds=PATIENCE_SECONDS
            )
        except TimeoutError:
            raise NotHeard(Exit.TOO_SLOW) from None
        if status:
            raise NotHeard(status)
        return text.decode()
