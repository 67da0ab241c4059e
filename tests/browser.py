"""A real Chromium: the one on the path, or the one that CHROMIUM names."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    program = shutil.which(os.environ.get("CHROMIUM") or "chromium")
    assert program, "Chromium is not installed; `make test` fetches it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)
