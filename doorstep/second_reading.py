from dataclasses import dataclass
from typing import Self

from core.second_reading.job import SecondReading


@dataclass(frozen=True)
class Aids:
    """What helps the rules to read: a model, and speech recognition."""

    @classmethod
    def load(cls) -> Self:
        return cls()


RULES_ONLY = Aids()


def second_reading(aids: Aids) -> SecondReading:
    return SecondReading()
