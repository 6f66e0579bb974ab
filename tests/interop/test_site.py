"""The site in headless Chromium. Any console error fails the test that caused it."""

import pytest
from browsing import MARKUP, order, serious_problems
from playwright.sync_api import expect

pytest_plugins = ["browsing"]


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

    def check():
        assert serious_problems(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    plan = {"name": MARKUP, "swiss_rounds": 1, "finals_games": 1}
    path = f"tournaments/{order(server, 'tournaments', plan)['id']}"
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(f"{server.url}/tournaments")
    check()
    page.get_by_role("link", name=MARKUP).click()
    page.get_by_label("Play as").select_option("A player whose token I have")
    page.locator("#token").fill(server.api("/api/bots", {"name": "by-form"})["token"])
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_contain_text("by-form")
    check()

    order(server, f"{path}/start", {"fill_to": 7})
    for label in ("Swiss round 1 of 1", "Finals game 1 of 1"):
        expect(page.locator("#outline")).to_contain_text(label)
        check()
        game = page.get_by_role("link", name="Watch live").get_attribute("href")
        order(server, f"games/{game.removeprefix('/g/')}/void", {})
    expect(page.locator(".champion")).to_contain_text("is the champion")
    check()
