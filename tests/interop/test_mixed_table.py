"""Agents that come in by different doors meet at one table."""

from concurrent.futures import ThreadPoolExecutor

from clients import a2a_from_card, mcp_over_http
from players import (
    Player,
    assert_clean_game,
    play_by_a2a,
    play_by_json,
    play_by_links,
    play_by_mcp,
)
from smolagents import VisitWebpageTool


def test_four_doors_share_a_game(serve):
    server = serve("--sandbox", "--queue-wait", "3s")
    players = [Player(f"by-{door}") for door in ("links", "json", "mcp", "a2a")]
    with mcp_over_http(server.url) as mcp, a2a_from_card(server.url) as a2a:
        scripts = [
            (play_by_links, players[0], server.url, VisitWebpageTool()),
            (play_by_json, players[1], server),
            (play_by_mcp, players[2], mcp),
            (play_by_a2a, players[3], a2a),
        ]
        with ThreadPoolExecutor(len(scripts)) as pool:
            list(pool.map(lambda script: script[0](*script[1:]), scripts))
    assert len({player.game_id for player in players}) == 1
    for player in players:
        assert_clean_game(server, player)
