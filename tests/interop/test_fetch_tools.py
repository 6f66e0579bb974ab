"""Whole games through real fetch tools, by a player that opens only the links they show it."""

import sys
import time

import pytest
from clients import mcp_over_stdio
from harness import clean_env
from mcp import StdioServerParameters
from players import SOLO, assert_plays_every_move, play_by_links
from smolagents import VisitWebpageTool


@pytest.fixture
def smolagents():
    return VisitWebpageTool()


@pytest.fixture
def mcp_server_fetch(tmp_path):
    # The flag is the tool's own setting for a local site. Page length and robots.txt are default.
    parameters = StdioServerParameters(
        command=sys.executable,
        args=["-m", "mcp_server_fetch", "--allow-private-ips"],
        env=clean_env(tmp_path) | {"OTEL_SDK_DISABLED": "true"},
    )
    with mcp_over_stdio(parameters) as mcp:
        # The tool echoes the URL above the page, where it would pass for a printed link.
        yield lambda url: mcp.text("fetch", url=url).split(":\n", 2)[2]


class RetryingCache:
    """Keeps pages for 15 minutes by URL, ignoring case, and loses the first reply to each."""

    def __init__(self, fetch):
        self.fetch = fetch
        self.pages = {}

    def __call__(self, url):
        expiry, page = self.pages.get(url.lower(), (0, None))
        if expiry <= time.monotonic():
            self.fetch(url)
            page = self.fetch(url)
            self.pages[url.lower()] = (time.monotonic() + 15 * 60, page)
        return page


def play_games(server, fetch):
    """Returns the pages that each player read."""
    read = {}

    def play(player):
        pages = read[player] = []

        def recorded(url):
            pages.append(fetch(url))
            assert "truncated" not in pages[-1], pages[-1]
            return pages[-1]

        play_by_links(player, server.url, recorded)

    assert_plays_every_move(server, play)
    return read


def count(pages, opening):
    return sum(line.startswith(opening) for page in pages for line in page.splitlines())


@pytest.mark.parametrize("tool", ["smolagents", "mcp_server_fetch"])
def test_whole_games(serve, request, tool):
    for player, pages in play_games(serve(*SOLO), request.getfixturevalue(tool)).items():
        assert count(pages, "Done: ") == len(player.moves)
        assert count(pages, "Already done: ") == 0


def test_behind_a_cache_with_every_request_sent_twice(serve, smolagents):
    cache = RetryingCache(smolagents)
    read = play_games(serve(*SOLO), cache)
    for player, pages in read.items():
        assert count(pages, "Already done: ") == len(player.moves)
        assert count(pages, "Done: ") == 0
    assert len(cache.pages) == sum(map(len, read.values())), "a URL was needed twice"
