"""The operator's page in headless Chromium."""

import re

from browsing import DESKTOP, MARKUP, Table, in_sight, on_both_screens, tab_to
from playwright.sync_api import expect

pytest_plugins = ["browsing"]

KEY = "a-key-for-tests"
PUPIL = "W" * 24


def sign_in(tab, key):
    tab.get_by_label("Admin key").fill(key)
    tab.get_by_role("button", name="Sign in").click()


@on_both_screens
def test_a_teacher_runs_a_class_from_the_page(serve, visitor, screen):
    page = visitor(screen)
    server = serve("--admin-key", KEY, "--invite-only")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{server.url}/admin")
    outcome = page.get_by_role("status")
    sign_in(page, "not-the-key")
    expect(outcome).to_have_text("That key is wrong.")
    sign_in(page, KEY)

    page.get_by_label("For whom").fill("Year 9")
    page.get_by_role("button", name="Make an invite").dblclick()
    expect(outcome).to_contain_text("/join?invite=")
    expect(outcome).to_contain_text("works only on this machine")
    code = re.search(r"invite=(\w+)", outcome.inner_text())[1]
    server.api("/api/bots", {"name": PUPIL, "invite": code})

    page.reload()
    expect(page.locator("#agents tbody")).to_contain_text("Year 9")
    expect(page.locator("#invites .card")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]
    page.get_by_role("button", name="New token").click()
    expect(page.locator(".token")).to_contain_text(f"The new token of {PUPIL}")
    in_sight(page.locator(".token"))
    token = page.locator(".token code").inner_text()
    assert server.api(f"/api/me?token={token}")["name"] == PUPIL

    page.get_by_label("Name", exact=True).fill("Spring cup")
    page.get_by_role("button", name="Create").click()
    page.get_by_label("Fill with house bots to").fill("7")
    page.get_by_role("button", name="Start").click()
    expect(outcome).to_contain_text("entrants: 7")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#tournaments")).not_to_contain_text("Spring cup")

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Admin key")).to_be_visible()
    assert page.context.cookies() == []

    page.goto(f"{server.url}/seat?invite={code}")
    page.get_by_label("Your public name").fill("a-person")
    page.get_by_role("button", name="Sit down").click()
    expect(page.locator("#you")).to_contain_text("You are")


def test_a_new_token_outlasts_an_outage_and_a_comment_is_deleted_from_a_list(serve, visitor):
    table = Table(serve("--sandbox", "--queue-wait", "1h", "--admin-key", KEY))
    table.finish()
    server = table.server
    server.api(f"/api/games/{table.id}/comments?token={table.tokens[0]}", {"text": MARKUP})
    page = visitor(DESKTOP)
    page.clock.install()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{server.url}/admin")
    sign_in(page, KEY)
    page.get_by_role("button", name="New token").first.click()
    token = page.locator(".token code").inner_text()

    server.kill()
    page.clock.run_for(5000)
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    server.start()
    page.clock.run_for(5000)
    expect(page.get_by_role("alert")).to_have_count(0)

    expect(page.locator("#comments")).to_contain_text(MARKUP)
    tab_to(page, page.locator("#comments").get_by_role("button", name="Delete"), most=60)
    page.keyboard.press("Enter")
    expect(page.locator("#comments")).to_have_text("Nobody has commented.")
    expect(page.locator(".token code")).to_have_text(token)
