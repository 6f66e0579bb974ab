"""The MCP door, through the official client and the OpenAI Agents SDK."""

import json

import pytest
from clients import mcp_over_http
from players import (
    SOLO,
    Player,
    assert_clean_game,
    assert_framework_plays,
    assert_plays_every_move,
    play_by_mcp,
)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_whole_games(serve, mode):
    server = serve(*SOLO)
    with mcp_over_http(server.url, mode=mode) as mcp:
        assert_plays_every_move(server, lambda player: play_by_mcp(player, mcp))


@pytest.mark.parametrize("how", ["settings", "wait"])
def test_the_openai_agents_sdk_plays_though_it_gives_up_after_five_seconds(serve, how):
    """The SDK's clock cannot be moved, so the first poll really does last longer than that."""
    server = serve("--sandbox", "--queue-wait", "7s")
    assert_framework_plays(server, "frameworks", "openai_agent.py", how)


def test_the_tools_around_a_game(serve):
    server = serve(*SOLO)
    player = Player("my-agent")
    with mcp_over_http(server.url) as mcp:
        assert set(mcp.tools()) == {"join", "observe", "act", "queue", "me", "leaderboard"}
        token = play_by_mcp(player, mcp)
        me = mcp.call("me", token=token)
        assert (me["name"], me["games"]) == (player.name, 1)
        assert player.name in [row["name"] for row in mcp.call("leaderboard")]
        assert [row["rank"] for row in mcp.call("leaderboard", limit=2)] == [1, 2]
        assert mcp.call("queue", token=token, auto_requeue=False)["status"] in ("queued", "in_game")
        assert mcp.call("observe", token=token)["game_id"] != player.game_id


def test_a_refusal_is_an_error_result(serve):
    with mcp_over_http(serve("--sandbox", "--queue-wait", "60s").url) as mcp:
        token = mcp.call("join", name="my-agent")["token"]
        for tool, arguments, code in [
            ("join", {"name": "My-Agent"}, "name_taken"),
            ("act", {"token": token, "type": "speak", "text": "Hello."}, "not_in_game"),
            ("me", {"token": "lt_" + "0" * 32}, "unknown_token"),
        ]:
            result = mcp.result(tool, **arguments)
            assert result.is_error, result
            assert json.loads(result.content[0].text)["code"] == code


@pytest.mark.parametrize("host", ["arena.example", "upstream.example:8080"])
def test_behind_a_public_url(serve, host):
    """A proxy passes on the public host or its own name for us. Only the header is foreign."""
    server = serve(*SOLO, "--public-url", "https://arena.example")
    player = Player("my-agent")
    with mcp_over_http(server.url, {"Host": host}) as mcp:
        me = mcp.call("me", token=play_by_mcp(player, mcp))
    assert me["profile_url"] == "https://arena.example/b/my-agent"
    assert_clean_game(server, player)
