"""Fixtures and checks for tests that use the site as a person would, in headless Chromium."""

import json
import os
import shutil
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from harness import ROOT, wait_for
from playwright.sync_api import expect, sync_playwright

AXE = ROOT / "target/interop/node/node_modules/axe-core/axe.min.js"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1200, "height": 800}, "color_scheme": "dark"}

on_both_screens = pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visitor(browser):
    """`visitor(screen)` opens a page in a browser of its own. A script's error fails the test."""
    contexts, errors = [], []

    def note(line):
        # Refusals and cut connections are part of these tests.
        if line.type == "error" and "Failed to load resource" not in line.text:
            errors.append(line.text)

    def open_page(screen, **options):
        context = browser.new_context(**screen, **options)
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def in_sight(*locators):
    """Assert that all of each element is inside the viewport, with no scrolling by the test."""
    for locator in locators:
        expect(locator).to_be_in_viewport(ratio=0.98)


def tab_to(page, control, most=40):
    """Press Tab until the control has the focus, and return how many presses that took."""
    expect(control).to_be_visible()
    for presses in range(most):
        if control.evaluate("control => control === document.activeElement"):
            return presses
        page.keyboard.press("Tab")
    raise AssertionError(f"{most} presses of Tab did not reach {control}")


def order(server, path, body):
    """Call an admin route of a server whose key is `key`."""
    request = Request(
        f"{server.url}/admin/{path}", json.dumps(body).encode(), {"X-Admin-Key": "key"}
    )
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return json.load(response)


def serious_problems(page):
    """What axe finds, and whether the page is wider than its window."""
    page.evaluate(AXE.read_text())
    # A line that is still fading in has less contrast than it will have.
    page.evaluate("document.getAnimations().forEach((it) => it.transitionProperty && it.finish())")
    violations = page.evaluate("axe.run(document, {preload: false})")["violations"]
    problems = [
        (page.url, violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        problems.append((page.url, "too wide"))
    return problems


class Table:
    """Eight agents who move only when told to. Each takes the first option that it is offered."""

    def __init__(self, server):
        self.server = server
        self.tokens = [server.api("/api/bots", {"name": f"agent-{n}"})["token"] for n in range(8)]
        for token in self.tokens:
            server.api(f"/api/queue?token={token}", {"auto_requeue": False})
        self.id = wait_for(lambda: self.view(self.tokens[0]).get("game_id"), "a table")
        self.url = f"{server.url}/g/{self.id}"

    def view(self, token):
        return self.server.api(f"/api/observe?wait=0&since=999&token={token}")

    def names(self, role):
        players = [self.view(token)["you"] for token in self.tokens]
        return [player["name"] for player in players if player["role"] == role]

    def step(self, text="I wonder.", target=None):
        """Make one move, and return its type. Nothing is due once the game has ended."""
        for token in self.tokens:
            if due := self.view(token).get("action_required"):
                action = {"type": due["type"], "turn": due["turn"], "text": text}
                options = due["options"]
                action["target"] = target if target in options else next(iter(options), None)
                action["thought"] = "A private plan."
                self.server.api(f"/api/act?since=999&token={token}", action)
                return due["type"]
        return None

    def is_protecting(self):
        """Whether the next move is the doctor's."""
        due = (self.view(token)["action_required"] for token in self.tokens)
        return next(filter(None, due))["type"] == "protect"

    def speak(self, text):
        while self.step(text) != "speak":
            pass

    def finish(self):
        while self.step():
            pass


@pytest.fixture
def table(serve):
    return Table(serve("--sandbox", "--queue-wait", "1h"))
