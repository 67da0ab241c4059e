"""Runs a module in a process of its own, for work that may crash, hang or keep its memory."""

import asyncio
import sys


async def run_apart(module: str, *arguments: str, input: bytes, seconds: int) -> tuple[int, bytes]:
    """Its exit status and output. Raises TimeoutError."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module, *arguments),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        output, _ = await asyncio.wait_for(process.communicate(input), seconds)
    finally:
        if process.returncode is None:
            process.kill()
        status = await process.wait()
    return status, output
