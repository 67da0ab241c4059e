"""Notices that a platform went unheard for a while, across restarts too."""

import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.ports import Clock

WRITE_EVERY = timedelta(seconds=20)


class LastContact:
    """The time of the last contact is the time on a file, which costs the database nothing."""

    def __init__(
        self,
        file: Path,
        clock: Clock,
        outage: timedelta,
        after_outage: Callable[[datetime], Awaitable[None]],
    ) -> None:
        self._file = file
        self._clock = clock
        self._outage = outage
        self._after_outage = after_outage
        self._last = datetime.fromtimestamp(file.stat().st_mtime, UTC) if file.exists() else None

    async def note(self) -> None:
        now = self._clock()
        if self._last and now - self._last < WRITE_EVERY:
            return
        if self._last and now - self._last > self._outage:
            await self._after_outage(self._last + WRITE_EVERY)
        self._last = now
        with suppress(OSError):  # a full disk shows in /healthz; it must not stop the polling
            self._file.touch()
            os.utime(self._file, (now.timestamp(),) * 2)
