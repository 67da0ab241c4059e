"""Runs a model in a process of its own, so that no picture can crash or swell Doorstep."""

from pathlib import Path
from typing import TypeVar

import msgspec

from adapters.processes import run_apart
from core.evidence.signals import Pose

T = TypeVar("T")

PATIENCE_SECONDS = 300
UNUSABLE = 10
"""The worker's exit status for a file that is no picture or clip, or is too long."""


class Unusable(Exception):
    pass


async def parcel_score(model: Path, content: bytes) -> float:
    """From 0 to 1; of a clip, for how it ends."""
    return await _run("parcel", model, content, float)


async def poses_in(model: Path, clip: bytes) -> tuple[Pose, ...]:
    return await _run("poses", model, clip, tuple[Pose, ...])


async def _run(task: str, model: Path, content: bytes, result: type[T]) -> T:
    status, output = await run_apart(
        "adapters.vision.worker", task, str(model), input=content, seconds=PATIENCE_SECONDS
    )
    if status == UNUSABLE:
        raise Unusable
    if status:
        raise ChildProcessError(f"the model ended with status {status}")
    return msgspec.json.decode(output, type=result)
