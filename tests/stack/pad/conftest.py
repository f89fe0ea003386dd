"""The pad in Chromium. A test fails on any script error, breach of the content policy, or request to another site."""

import contextlib

import pytest
from playwright.sync_api import expect

from bench.browser import chromium

expect.set_options(timeout=120_000)  # only there to end a test that has failed


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser):
    faults = []

    def open_page(home, path="/"):
        context = opened.enter_context(browser.new_context(permissions=["clipboard-read", "clipboard-write"]))
        context.set_default_timeout(120_000)
        origin, page = f"http://127.0.0.1:{home.port}", context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith((origin, "data:", "blob:")) or faults.append(sent.url))
        page.goto(origin + path)
        return page

    with contextlib.ExitStack() as opened:
        yield open_page
    assert not faults


@pytest.fixture
def page(stack, visit):
    page = visit(stack)
    page.select_option("#artist", "Sixteen Demo")
    return page
