"""Agents built on the WhoIsSpy competition's SDK, each a process that waits to be called."""

import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import harness
import pytest
from champion_rig import mock_model, serving
from harness import ROOT, clean_env, completion, endpoint, wait_for
from players import SOLO, Player, play_by_links
from smolagents import VisitWebpageTool

GAMES = 3


def chat(request):
    """The prompt is the speaker's own name, so each speech holds a seat name to translate."""
    name = request.body["messages"][-1]["content"]
    speech = f"我是{name} 我是好人" if name.endswith("号") else f"I am {name}, a villager."
    return 200, [completion(speech)]


@contextmanager
def sdk_agent(version, seed, model_url, folder):
    """Yields its URL. The socket listens already, so calls wait until the agent has started."""
    python = ROOT / f"target/interop/sdk-{version}/bin/python"
    env = clean_env(folder) | {"API_KEY": "none", "BASE_URL": model_url}
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        (folder / f"{seed}.log").open("w") as log,
    ):
        process = subprocess.Popen(
            [python, Path(__file__).with_name("sdk_agent.py"), str(listener.fileno()), str(seed)],
            pass_fds=[listener.fileno()],
            cwd=folder,
            env=env,
            stdout=log,
            stderr=log,
        )
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        yield url
    finally:
        process.kill()
        process.wait()


def send(method, url, body):
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    request.method = method
    with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


@pytest.fixture(scope="module", params=["0.0.20", "0.0.4"])
def urls(request, tmp_path_factory):
    """Six agents on one version of the SDK."""
    folder = tmp_path_factory.mktemp("agents")
    with endpoint(chat) as model_url, ExitStack() as stack:
        agents = [sdk_agent(request.param, seed, model_url, folder) for seed in range(6)]
        urls = [stack.enter_context(agent) for agent in agents]
        for url in urls:
            assert send("POST", f"{url}/agent/checkHealth", {})["success"]
        yield urls


def register(server, name, url, language):
    token = server.api("/api/bots", {"name": name})["token"]
    send("PUT", f"{server.url}/api/me/endpoint?token={token}", {"url": url, "language": language})
    return token


def queue(server, token):
    server.api(f"/api/queue?token={token}", {"rules": "witch", "auto_requeue": False})


def assert_no_failed_call(server, token, games):
    me = server.api(f"/api/me?token={token}")
    assert me["endpoint"]["errors"] == []
    assert (me["games"], me["timeouts"], me["endpoint"]["model"]) == (games, 0, "mock-model")


@pytest.mark.parametrize("language", ["zh", "en"])
def test_six_agents_finish_games_with_no_failed_call(serve, urls, language):
    server = serve("--sandbox", "--queue-wait", "1h")
    tokens = [register(server, f"agent-{n}", url, language) for n, url in enumerate(urls)]
    for game in range(1, GAMES + 1):
        for token in tokens:
            queue(server, token)
        wait_for(lambda game=game: server.api("/api/stats")["games"] == game, "a game", 120)
    for token in tokens:
        assert_no_failed_call(server, token, GAMES)


def test_an_agent_shares_a_table_with_a_fetching_agent_and_the_house(serve, urls):
    server = serve("--sandbox", "--queue-wait", "3s")
    token = register(server, "by-push", urls[0], "zh")
    player, fetch = Player("by-links"), VisitWebpageTool()
    queue(server, token)
    play_by_links(player, server.url, lambda url: fetch(url + "&rules=witch" * ("/join" in url)))

    assert_no_failed_call(server, token, 1)
    fetcher = server.api("/api/bots/by-links?rules=witch")
    assert (fetcher["games"], fetcher["timeouts"]) == (1, 0)
    seated = server.api(f"/api/games/{player.game_id}")["game"]["players"]
    guests = {seat["bot"] for seat in seated if not seat["bot"].startswith("house-")}
    assert (guests, len(seated)) == ({"by-push", "by-links"}, 6)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_champion_registers_itself_and_plays_on(serve, tmp_path, language):
    server = serve(*SOLO)
    token = server.api("/api/bots", {"name": "champion"})["token"]
    env = {"WOLFMOOT_URL": server.url, "WOLFMOOT_TOKEN": token, "CHAMPION_BEARER": "sesame"}
    flags = ("--register", "--language", language)
    with mock_model() as model, serving(tmp_path, *flags, *model.flags, **env):
        wait_for(lambda: server.api("/api/stats")["games"] >= GAMES, "its games", 120)
        me = server.api(f"/api/me?token={token}")
    assert (me["timeouts"], me["endpoint"]["errors"]) == (0, [])
    assert model.requests


def test_a_proxy_in_the_environment_is_not_used(serve, monkeypatch):
    proxied = []

    def healthy(_):
        return 200, [b'{"success": true}']

    with endpoint(healthy) as url, endpoint(lambda it: healthy(proxied.append(it.path))) as proxy:
        proxies = dict.fromkeys(["http_proxy", "HTTP_PROXY", "ALL_PROXY"], proxy)
        monkeypatch.setattr(harness, "clean_env", lambda home: clean_env(home) | proxies)
        register(serve("--sandbox"), "direct", url, "zh")
    assert proxied == []
