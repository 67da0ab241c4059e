"""Turns that arrive together share one commit."""

import asyncio
from collections import deque
from collections.abc import Sequence

from core.effects import Notice
from core.engine.engine import Engine
from core.ports import Receipt, Store
from core.turns import Turn

TURNS_PER_COMMIT = 200


class Intake:
    def __init__(self, engine: Engine, store: Store) -> None:
        self._engine = engine
        self._store = store
        self._waiting: deque[tuple[Sequence[Turn | Notice], asyncio.Future[list[Receipt]]]] = (
            deque()
        )
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, items: Sequence[Turn | Notice]) -> list[Receipt]:
        if not items:
            return []
        committed: asyncio.Future[list[Receipt]] = asyncio.get_running_loop().create_future()
        self._waiting.append((items, committed))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await committed

    async def _work(self) -> None:
        while self._waiting:
            await self._commit_some()
            await asyncio.sleep(0)

    async def _commit_some(self) -> None:
        callers, items = [], list[Turn | Notice]()
        while self._waiting and len(items) < TURNS_PER_COMMIT:
            theirs, committed = self._waiting.popleft()
            callers.append((slice(len(items), len(items) + len(theirs)), committed))
            items += theirs
        try:
            receipts = await self._store.run(lambda: self._engine.take(items))
        except Exception as error:
            for _, committed in callers:
                if not committed.done():
                    committed.set_exception(error)
        else:
            for part, committed in callers:
                if not committed.done():
                    committed.set_result(receipts[part])
