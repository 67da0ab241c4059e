"""Runs the `doorstep` program as a user would."""

import os
import secrets
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from typer.testing import CliRunner

from doorstep.cli import main

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "doorstep"]


def free_port():
    """Below those that the system hands out, or a connection could take it during a restart."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def doorstep(*arguments, input="", succeeds=True, **environment):
    """Its output if it succeeds, or its complaint if it is expected to fail.

    It runs in this process, since a new one spends a second on imports.
    """
    with ThreadPoolExecutor(1) as thread:  # the test may have an event loop of its own running
        result = thread.submit(_run_here, list(map(str, arguments)), input, environment).result()
    return _outcome(result, succeeds)


def doorstep_process(*arguments, input="", succeeds=True, **environment):
    """The same in a process of its own: for servers, and where a fresh start is the point."""
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=os.environ | environment,
    )
    return _outcome(result, succeeds)


def _run_here(arguments, input, environment):
    with (
        patch.dict(os.environ, environment),
        patch.object(sys, "argv", ["doorstep", *arguments]),
        patch.object(os, "umask"),  # or it would hold for all later tests
        CliRunner().isolation(input) as (out, complaints, _),
    ):
        status = 0
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
        if isinstance(status, str):
            print(status, file=sys.stderr)
        sys.stdout.flush()
        sys.stderr.flush()
        printed = out.getvalue().decode(), complaints.getvalue().decode()
    return subprocess.CompletedProcess(arguments, status, *printed)


def _outcome(result, succeeds):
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
