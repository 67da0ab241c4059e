"""Runs the `doorstep` program as a user would."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "doorstep"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def doorstep(*arguments, input="", succeeds=True, **environment):
    """Its output if it succeeds, or its complaint if it is expected to fail."""
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=os.environ | environment,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
    return result.stdout if succeeds else result.stderr or result.stdout


def wait_for(condition, seconds=60):
    """The condition's first true value. The limit only ends a hang; it is no test of speed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


@contextmanager
def serving(*arguments, **environment):
    """`doorstep serve`, or another command that listens, as a process with a `url`."""
    command = [*COMMAND, *(arguments or ["serve", "--port", "0"])]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=os.environ | environment
    ) as process:
        try:
            announcement = process.stdout.readline()
            assert "http://" in announcement, "the program did not start"
            process.url = next(word for word in announcement.split() if word.startswith("http://"))
            yield process
        finally:
            process.terminate()
