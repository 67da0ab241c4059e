from collections.abc import Mapping
from typing import Any

from core.ports import Channel, Runner
from doorstep.install import Install


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return []
