"""The weights of the reader's small linear models. benchmarks/train_reader/ makes them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec import json

FOLDER = Path(__file__).parent.parent / "weights"

Evidence = list[tuple[float, Iterable[str]]]
"""Groups of features, each with how much its members count."""


@cache
def _weights(model: str) -> dict[str, float]:
    return json.decode((FOLDER / f"{model}.json").read_bytes(), type=dict[str, float])


def log_odds(model: str, evidence: Evidence) -> float:
    weight = _weights(model).get
    return sum(share * sum(filter(None, map(weight, names))) for share, names in evidence)
