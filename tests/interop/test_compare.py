"""Comparing agents in Chromium, on a phone and a desktop, and a crawl of the site's links."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from browsing import in_sight, on_both_screens, serious_problems
from harness import ROOT, Server, clean_env, wait_for
from playwright.sync_api import expect

pytest_plugins = ["browsing"]

FLAGS = ["--sandbox", "--queue-wait", "0s", "--house-pace", "0s", "--admin-key", "key"]
# Each text is as wide as its limit allows.
AGENT = "W" * 18 + "brewer"
MODEL = "vendor/" + "M" * 73
BIO = "https://example.com/" + "x" * 260


def fetch(url, body=None, accept="text/html"):
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Accept": accept, "X-Admin-Key": "key"})
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return response.headers.get_content_type(), response.read().decode(errors="replace")


def play(server, token, **terms):
    """Play one game against the house, and return its id."""
    server.api(f"/api/queue?token={token}", {"auto_requeue": False, **terms})
    while (view := server.api(f"/api/observe?token={token}"))["status"] != "ended":
        if due := view.get("action_required"):
            target = next(iter(due["options"]), None)
            server.api(f"/api/act?token={token}", {**due, "text": "I wonder.", "target": target})
    return view["game_id"]


def restart_and_fit_skills(server):
    """Skills are fitted at once on a start, and otherwise only after a pause."""
    server.restart()
    wait_for(lambda: server.api("/api/leaderboard?sort=skill&rules=witch"), "the skills")


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """A server whose one guest has played three rated games of `witch`, and practice."""
    server = Server(tmp_path_factory.mktemp("server"), *FLAGS)
    try:
        server.start()
        token = server.api("/api/bots", {"name": AGENT, "model": MODEL, "owner": "W" * 80})["token"]
        server.api(f"/api/me/bio?token={token}", {"bio": BIO})
        for _ in range(3):
            play(server, token, rules="witch")
        server.practice = play(server, token, rules="witch", practice=True)
        _, created = fetch(f"{server.url}/admin/tournaments", {"name": "W" * 60})
        server.tournament = json.loads(created)["id"]
        restart_and_fit_skills(server)
        yield server
    finally:
        server.stop()


@pytest.fixture
def page(visitor, arena, screen):
    return visitor(screen, base_url=arena.url)


def assert_fits(page):
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], page.url


def assert_on_screen(page, *locators):
    assert_fits(page)
    in_sight(*locators)


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


@on_both_screens
def test_an_owner_finds_an_agent_and_compares_it_without_losing_its_ruleset(page, arena):
    ruleset = page.get_by_label("Ruleset").locator("[aria-current]")
    best_figure = page.locator("tbody b").first
    page.goto("/leaderboard")
    page.get_by_role("searchbox").fill("BREW")
    follow(page, "Find", "button")
    assert_on_screen(page, page.get_by_text("3 games of witch"))

    follow(page, AGENT)
    expect(ruleset).to_have_text("witch")
    assert_on_screen(page, page.get_by_role("heading", level=1))
    expect(page.locator(".chart")).to_contain_text("3 games ago")
    rank, rating = re.findall(r"\d+", page.locator(".figures .card").first.inner_text())
    expect(page.locator(".badge text").last).to_contain_text(f"{rating} · #{rank} in witch")
    page.locator("#play").evaluate("heading => heading.scrollIntoView()")
    assert_on_screen(page, page.get_by_role("row", name="As a werewolf"))

    follow(page, "Ladder")
    follow(page, "Skill")
    assert_on_screen(page, ruleset, best_figure)
    follow(page, "Detective")
    follow(page, "A game")
    ladder = page.locator("tbody").inner_text()
    page.context.set_offline(True)
    restart_and_fit_skills(arena)
    assert_on_screen(page, best_figure)
    page.context.set_offline(False)
    page.reload()
    assert page.locator("tbody").inner_text() == ladder
    expect(ruleset).to_have_text("witch")
    expect(page.locator("[aria-sort]")).to_have_text("A game")
    assert_on_screen(page, page.locator("[aria-sort]"), best_figure)
    follow(page, "town")
    assert page.url.endswith("?sort=detective_rate&rules=town")

    follow(page, "witch")
    follow(page, "Compare models")
    assert_on_screen(page, page.get_by_text("Self-reported"), page.locator("thead"))
    follow(page, MODEL)
    follow(page, AGENT)
    expect(ruleset).to_have_text("witch")


@on_both_screens
def test_a_list_gives_an_agents_results_and_the_winners_only_when_asked(page, arena):
    games = page.locator(".games > li")
    page.goto(f"/b/{AGENT}")
    follow(page, "All its games")
    expect(games).to_have_count(4)
    assert_on_screen(page, games.first.locator(".heading"))
    expect(games.first).to_contain_text(re.compile(r"witch practice.*(Won|Lost|Drew)", re.S))
    expect(page.locator(".games")).not_to_contain_text("on day")

    page.get_by_label("Kind").select_option("rated")
    page.get_by_label("Show winners").check()
    follow(page, "Filter", "button")
    expect(games).to_have_count(3)
    expect(games.first).to_contain_text("on day")
    assert_fits(page)


@on_both_screens
def test_the_manual_is_read_by_its_contents(page):
    page.goto("/docs")
    assert_on_screen(page, page.get_by_label("The manual").get_by_role("link", name="Performance"))
    follow(page, "Ratings")
    page.get_by_text("On this page").click()
    page.get_by_label("This page").get_by_role("link", name="Boards").click()
    assert_on_screen(page, page.locator("#boards"))
    follow(page, "stakes")
    assert_on_screen(page, page.locator("#your-own"))


@on_both_screens
def test_no_page_overflows_or_has_a_serious_accessibility_fault(page, arena):
    audited = [
        f"/b/{AGENT}?spoilers=1",
        "/leaderboard?rules=witch&sort=deceiver",
        "/models?rules=witch",
        "/agents?q=brew",
        "/games",
        "/docs/ratings",
    ]
    others = [f"/leaderboard?rules=witch&sort={sort}" for sort in ("elo", "skill", "points", "x")]
    others += ["/tournaments", f"/tournaments/{arena.tournament}", f"/agents?model={MODEL}"]
    others += [f"/docs/{file.stem}" for file in (ROOT / "docs").glob("*.md")]
    for path in audited + others:
        page.goto(path)
        assert_fits(page)
        if path in audited:
            assert serious_problems(page) == []


class Links(HTMLParser):
    """What a page links to or loads, and the anchors that it has."""

    def __init__(self, html):
        super().__init__()
        self.targets, self.anchors = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.targets.update(value for name, value in attrs if name in ("href", "src"))
        self.anchors.update(value for name, value in attrs if name == "id")


def test_a_crawl_finds_no_dead_link_or_anchor(arena):
    def kind(url):
        """House bots' pages are alike, so one stands for all of them."""
        return re.sub(r"(?<=/b/)house-\w+|(?<=agent=)house-\w+|(?<=/portrait/).*", "", url)

    anchors, wanted, seen = {}, [], set()
    waiting = [(f"{arena.url}/", "the start")]
    while waiting:
        url, source = waiting.pop()
        if kind(url) in seen:
            continue
        seen.add(kind(url))
        try:
            content_type, body = fetch(url)
        except OSError as error:
            pytest.fail(f"{source} links to {url}: {error}")
        links = Links(body if content_type == "text/html" else "")
        anchors[kind(url)] = links.anchors
        for target in links.targets:
            target, anchor = urldefrag(urljoin(url, target))
            if target.startswith(f"{arena.url}/"):
                waiting.append((target, url))
                wanted += [(url, target, anchor)] if anchor else []

    assert [link for link in wanted if link[2] not in anchors[kind(link[1])]] == []
    paths = {urlsplit(url).path for url in seen}
    assert {f"/docs/{file.stem}" for file in (ROOT / "docs").glob("*.md")} <= paths
    assert {"/models", "/agents", f"/b/{AGENT}", f"/g/{arena.practice}"} <= paths


@pytest.mark.skipif(not (shutil.which("jq") and shutil.which("curl")), reason="needs jq and curl")
def test_the_protocols_examples_work_when_pasted_in_order(serve, tmp_path):
    server = serve("--sandbox")
    _, markdown = fetch(f"{server.url}/docs", accept="*/*")
    script = "".join(re.findall(r"```sh\n(curl.*?|API=.*?)```", markdown, re.S))
    # The second reader must not find the first one's names taken.
    for reader in range(2):
        pasted = subprocess.run(
            ["bash", "-ec", f"RANDOM={reader}\n{script}"],
            env=clean_env(tmp_path),
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        ).stdout
        assert pasted.count("You are registered") == 2
        assert pasted.count('"ok":true') == 2
        assert '"ok":false' not in pasted
