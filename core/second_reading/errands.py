from typing import ClassVar

from core.effects import Errand
from core.turns import Turn


class TurnErrand(Errand, frozen=True, kw_only=True):
    turn: Turn
    neighbourhood: str
    person: str


class ReadWithModel(TurnErrand, frozen=True, kw_only=True):
    name: ClassVar[str] = "read_with_model"

    may_leave: bool
    """The words may go to a hosted model. The model can change while the errand waits."""


class Transcribe(TurnErrand, frozen=True, kw_only=True):
    name: ClassVar[str] = "transcribe"
