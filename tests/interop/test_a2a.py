"""The A2A door, through the official client and google-adk."""

import subprocess
from pathlib import Path

import pytest
from clients import a2a_from_card
from harness import ROOT, clean_env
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


def test_google_adk_plays_a_game_though_each_call_is_a_new_session(serve, tmp_path):
    server = serve(*SOLO)
    python, agent = ROOT / "target/interop/adk/bin/python", Path(__file__).with_name("adk_agent.py")
    played = subprocess.run(
        [python, agent, server.url, "by-adk"],
        env=clean_env(tmp_path),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert "GAME OVER" in played.stdout, played.stderr
    profile = server.api("/api/bots/by-adk")
    assert (profile["games"], profile["timeouts"]) == (1, 0)
