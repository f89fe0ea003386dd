"""The Chromium that is on PATH, for the pad's benchmark and tests."""

import contextlib
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    if not (program := next(filter(None, map(shutil.which, NAMES)), None)):
        raise FileNotFoundError("The pad is tested in Chromium, and none is on PATH. Install it.")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser
