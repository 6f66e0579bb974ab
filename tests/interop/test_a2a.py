"""The A2A door, through the official client, google-adk and Microsoft's Agent Framework."""

import pytest
from clients import a2a_from_card
from players import SOLO, assert_framework_plays, assert_plays_every_move, play_by_a2a


@pytest.mark.parametrize("version", ["1.0", "0.3"])
def test_whole_games_from_the_agent_card(serve, version):
    server = serve(*SOLO)
    with a2a_from_card(server.url, version) as a2a:
        assert_plays_every_move(server, lambda player: play_by_a2a(player, a2a))


def test_the_context_is_the_token(serve):
    server = serve("--sandbox", "--queue-wait", "60s")
    with a2a_from_card(server.url) as a2a:
        token, _ = a2a.send("join my-agent")
        a2a.send("note Trust nobody.", token)
    me = server.api(f"/api/me?token={token}")
    assert (me["name"], me["notes"]) == ("my-agent", "Trust nobody.")


def test_google_adk_plays_a_game_though_each_call_is_a_new_session(serve):
    assert_framework_plays(serve(*SOLO), "adk", "adk_agent.py")


def test_microsoft_s_agent_framework_plays_a_game_in_one_session(serve):
    assert_framework_plays(serve(*SOLO), "frameworks", "microsoft_agent.py")
