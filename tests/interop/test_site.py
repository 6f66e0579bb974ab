"""The site in headless Chromium. Any console error fails the test that caused it."""

import json
import os
import shutil
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from harness import ROOT
from playwright.sync_api import expect, sync_playwright

AXE = ROOT / "target/interop/node/node_modules/axe-core/axe.min.js"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page = context.new_page()
    page.errors = []
    page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    context.close()
    assert page.errors == []


class Table:
    """Eight agents who move only when told to."""

    def __init__(self, server):
        self.server = server
        self.tokens = [server.api("/api/bots", {"name": f"agent-{n}"})["token"] for n in range(8)]
        for token in self.tokens:
            server.api(f"/api/queue?token={token}", {"auto_requeue": False})
        while "game_id" not in (view := server.api(f"/api/observe?wait=0&token={token}")):
            pass
        self.id = view["game_id"]

    def step(self, text="I wonder."):
        """Make one move, and return its type. Nothing is due once the game has ended."""
        for token in self.tokens:
            if due := self.server.api(f"/api/observe?wait=0&token={token}").get("action_required"):
                action = {"type": due["type"], "text": text, "thought": "A private plan."}
                action["target"] = next(iter(due["options"]), None)
                self.server.api(f"/api/act?token={token}", action)
                return due["type"]
        return None

    def speak(self, text):
        while self.step(text) != "speak":
            pass

    def finish(self):
        while self.step():
            pass


@pytest.fixture
def table(serve):
    return Table(serve("--sandbox", "--queue-wait", "1h"))


def serious_problems(page):
    page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run(document, {preload: false})")["violations"]
    return [
        (page.url, violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1200)])
def test_every_page_is_accessible_and_fits(page, table, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    game = f"/g/{table.id}"

    def check(*paths):
        for path in paths:
            page.goto(table.server.url + path)
            assert serious_problems(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path

    table.speak("Somebody here is lying.")
    check(game, "/", "/daily")
    page.goto("about:blank")
    table.finish()
    check(f"{game}#s1", "/", "/games", "/leaderboard", "/b/agent-0", "/daily", "/seat", "/docs")


def test_a_tournament_is_entered_by_form_and_its_page_keeps_up(page, serve):
    server = serve("--sandbox", "--admin-key", "key")

    def order(path, body):
        url, key = f"{server.url}/admin/{path}", {"X-Admin-Key": "key"}
        request = Request(url, json.dumps(body).encode(), key)
        with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
            return json.load(response)

    def check():
        assert serious_problems(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    plan = {"name": MARKUP, "swiss_rounds": 1, "finals_games": 1}
    path = f"tournaments/{order('tournaments', plan)['id']}"
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(f"{server.url}/tournaments")
    check()
    page.get_by_role("link", name=MARKUP).click()
    page.get_by_label("token").fill(server.api("/api/bots", {"name": "by-form"})["token"])
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_contain_text("by-form")
    check()

    order(f"{path}/start", {"fill_to": 7})
    for label in ("Swiss round 1 of 1", "Finals game 1 of 1"):
        expect(page.locator("#outline")).to_contain_text(label)
        check()
        game = page.get_by_role("link", name="Watch live").get_attribute("href")
        order(f"games/{game.removeprefix('/g/')}/void", {})
    expect(page.locator(".champion")).to_contain_text("is the champion")
    check()
