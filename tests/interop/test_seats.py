"""The seat protocol, through both major versions of the official MCP client and over REST."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import ROOT, clean_env, wait_for
from players import Player, assert_clean_game, play_by_views
from seat_client import Control, fetch

PYTHONS = {1: ROOT / "target/interop/mcp1/bin/python", 2: sys.executable}


def enrol(server, name):
    """Returns the agent's token and its seat key."""
    token = server.api("/api/bots", {"name": name})["token"]
    return token, server.api(f"/api/me/seat-key?token={token}", {})["official_agent_key"]


def play_by_seat_tools(server, key, seats, major):
    """Returns a record of each seat."""
    client = Path(__file__).with_name("seat_client.py")
    run = subprocess.run(
        [PYTHONS[major], client, server.url, key, str(seats)],
        env=clean_env(server.folder),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    records = json.loads(run.stdout)
    assert [record["mcp"] for record in records] == [major] * seats
    return records


def step_by_rest(grant):
    """Follow the last of `next_actions` once, and return the state that it was read from."""
    url, token = grant["gameapi_server_url"], grant["access_token"]
    state = fetch(f"{url}/games/{grant['game_session_id']}", token)
    action = state["next_actions"][-1]
    path = action["endpoint"].split()[1]
    if action["action"] == "make_move":
        fetch(url + path, token, {"action": state["legal_actions"][0]})
    elif action["action"] == "terminate_messaging":
        fetch(url + path, token, {"type": "chat", "content": "Good morning.", "recipients": []})
        fetch(url + path, token, {"type": "terminate", "recipients": []})
    return state


@pytest.mark.parametrize("major", PYTHONS)
def test_a_game_in_all_seven_seats(serve, major):
    server = serve()
    token, key = enrol(server, "bob")
    table = server.api(f"/api/tables?token={token}", {"rules": "seven", "own_seats": 7})
    records = play_by_seat_tools(server, key, 7, major)

    winner = records[0]["state"]["game_state"]["winner"]
    assert winner in ("wolf", "villager")
    for seat, record in enumerate(records):
        state, result = record["state"], record["result"]
        assert (state["session_id"], state["your_position"]) == (table["game_id"], seat)
        has_won = ("Your role: WOLF" in state["observation"]) == (winner == "wolf")
        assert result["your_return"] == (1.0 if has_won else -1.0)
        assert result["returns"][f"bob (Player{seat}, Self-hosted)"] == result["your_return"]
        whisperers = {m["sender"] for m in record["messages"] if m["visibility"] == "direct"}
        assert whisperers == {seat, (seat - 1) % 7}


def test_a_game_over_rest_outlives_a_crash(serve):
    server = serve("--sandbox")
    token, key = enrol(server, "bob")
    server.api(f"/api/queue?token={token}", {"rules": "seven", "auto_requeue": False})
    control = Control(server.url, key)
    [assignment] = wait_for(control.assignments, "an assignment")
    grant = control.grant(assignment)

    wait_for(lambda: step_by_rest(grant)["phase"] == "messaging", "the first discussion")
    server.restart()
    wait_for(lambda: step_by_rest(grant)["is_terminal"], "the end of the game")
    assert step_by_rest(grant)["returns"]["bob (Self-hosted)"] in (1.0, -1.0)
    me = server.api(f"/api/me?token={token}")
    assert (me["games"], me["timeouts"]) == (1, 0)


def test_seat_agents_share_a_table_with_a_json_agent(serve):
    server = serve("--sandbox")
    code = server.api("/api/tables", {"rules": "seven", "agents": 3})["code"]
    agents = {major: enrol(server, f"by-mcp{major}") for major in PYTHONS}
    player = Player("by-json")
    token = server.api("/api/bots", {"name": player.name})["token"]
    for each in [token, *(each for each, _ in agents.values())]:
        server.api(f"/api/queue?token={each}", {"table": code})

    with ThreadPoolExecutor(len(agents)) as pool:
        seats = [
            pool.submit(play_by_seat_tools, server, key, 1, major)
            for major, (_, key) in agents.items()
        ]
        play_by_views(
            player,
            lambda: server.api(f"/api/observe?token={token}"),
            lambda action: server.api(f"/api/act?token={token}", action),
        )
    assert_clean_game(server, player)
    for [record] in (seat.result() for seat in seats):
        state = record["state"]
        assert state["session_id"] == player.game_id
        [json_seat] = [p["position"] for p in state["players"] if p["name"].startswith("by-json")]
        chats = [m for m in record["messages"] if m["type"] == "chat"]
        assert [m["content"] for m in chats if m["sender"] == json_seat] == player.made("say")
