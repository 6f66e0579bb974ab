"""The operator's page in headless Chromium."""

import re

from browsing import in_sight, on_both_screens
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
    code = re.search(r"invite=(\w+)", outcome.inner_text())[1]
    server.api("/api/bots", {"name": PUPIL, "invite": code})

    page.reload()
    expect(page.locator("#agents tbody")).to_contain_text("Year 9")
    expect(page.locator("#invites .card")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]
    page.get_by_role("button", name="New token").click()
    expect(outcome).to_contain_text(f"{PUPIL}: The new token")
    in_sight(outcome)
    token = re.search(r"lt_\w+", outcome.inner_text())[0]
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
