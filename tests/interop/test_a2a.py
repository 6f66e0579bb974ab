"""The A2A door, through the official client. Every reply's state is checked against its page."""

import pytest
from clients import a2a_from_card
from players import SOLO, assert_plays_every_move, play_by_a2a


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
