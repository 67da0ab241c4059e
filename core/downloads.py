"""Takes in what another machine sends, up to a limit."""

from collections.abc import AsyncIterable


async def at_most(limit: int, chunks: AsyncIterable[bytes], too_large: Exception) -> bytes:
    content = bytearray()
    async for chunk in chunks:
        content += chunk
        if len(content) > limit:
            raise too_large
    return bytes(content)
