"""A Strands graph of two readings: one proposes, and a separate one reviews. This loads Strands."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from strands.multiagent import GraphBuilder
from strands.multiagent.base import MultiAgentBase, MultiAgentResult, Status

T = TypeVar("T")


class _Step(MultiAgentBase):
    """Its work asks through `Models`, so the hourly limit, the deadline and the fallback hold."""

    def __init__(self, id: str, work: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self.id = id
        self._work = work

    async def invoke_async(self, *_: Any, **__: Any) -> MultiAgentResult:
        await self._work()
        return MultiAgentResult(status=Status.COMPLETED)


async def upheld(
    propose: Callable[[], Awaitable[T | None]], review: Callable[[T], Awaitable[bool]]
) -> T | None:
    """The proposal, if there is one and the review agrees with it."""
    proposal: T | None = None

    async def first() -> None:
        nonlocal proposal
        proposal = await propose()

    async def second() -> None:
        nonlocal proposal
        if proposal is not None and not await review(proposal):
            proposal = None

    graph = GraphBuilder()
    for name, work in (("propose", first), ("review", second)):
        graph.add_node(_Step(name, work), name)
    graph.add_edge("propose", "review")
    graph.set_max_node_executions(2)
    await graph.build().invoke_async("Propose, and review.")
    return proposal
