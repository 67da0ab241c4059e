"""A real Chromium: the one on the path, or the one that CHROMIUM names."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

FEATURES_OFF = [
    # Unseen pages, which take most of a second for each new window.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's own, so it repeats what keeps a browser quiet and steady.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "Translate",
]
FLAGS = [
    f"--disable-features={','.join(FEATURES_OFF)}",
    "--js-flags=--max-opt=1",  # no page lives long enough to repay an optimising compiler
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
