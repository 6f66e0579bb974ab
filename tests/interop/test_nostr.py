"""Our host and verifier with players written in nostr-tools, through the Python nostr-relay."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from harness import ROOT, clean_env, wait_for

BINARY = Path(os.environ.get("WOLFMOOT_BIN") or ROOT / "target/debug/wolfmoot").resolve()
TOOLS = ROOT / "target/interop"
RELAY_CONFIG = """\
max_event_size: 65536
storage:
  sqlalchemy.url: sqlite+aiosqlite:///relay.sqlite3
  validators:
    - nostr_relay.validators.is_not_too_large
    - nostr_relay.validators.is_signed
gunicorn:
  bind: 127.0.0.1:{port}
  workers: 1
"""


@contextmanager
def running(command, folder, **pipes):
    with subprocess.Popen(command, cwd=folder, env=clean_env(folder), **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def run(command, folder):
    env = {**clean_env(folder), "NODE_PATH": str(TOOLS / "node/node_modules")}
    return subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True, timeout=180
    )


def page(server, path):
    with build_opener(ProxyHandler({})).open(server.url + path, timeout=30) as response:
        return response.read().decode()


@pytest.fixture
def relay(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "relay.yaml").write_text(RELAY_CONFIG.format(port=port))

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    program = TOOLS / "nostr-relay/bin/nostr-relay"
    with running([program, "-c", "relay.yaml", "serve", "--use-uvicorn"], tmp_path):
        wait_for(is_up, "the relay to listen", seconds=90)
        yield f"ws://127.0.0.1:{port}"


@pytest.mark.parametrize(("outsiders", "house"), [(9, 0), (3, 3)])
def test_outside_players_finish_a_game_that_verifies(relay, serve, tmp_path, outsiders, house):
    seats = outsiders + house
    flags = f"--relay {relay} --house {house} --max {seats} --phase-time 60s --pace 50ms"
    command = [BINARY, "nostr", "host", *flags.split()]
    with running(command, tmp_path, stdout=subprocess.PIPE, text=True) as hosting:
        _, _, game, _, host = hosting.stdout.readline().split()
        site = serve("--sandbox", "--nostr-relay", relay, "--nostr-host", host)
        script = ROOT / "tests/interop/nostr_players.cjs"
        played = run(["node", script, relay, host, game, str(outsiders)], tmp_path)
        assert played.returncode == 0
        assert hosting.wait(90) == 0
        winner = hosting.stdout.read().split()[-1]
    assert [player["winner"] for player in json.loads(played.stdout)] == [winner] * outsiders

    verify = [BINARY, "nostr", "verify"]
    verdict = run([*verify, "--relay", relay, "--save", "game.json"], tmp_path)
    assert verdict.stdout.startswith(f"{game} verified: {seats} players.")
    assert (verdict.returncode, verdict.stdout.count("\n")) == (0, 1)
    assert '\\"strikes\\":[\\"' not in (tmp_path / "game.json").read_text()
    wait_for(lambda: game in page(site, "/nostr"), "the site to list the game", seconds=90)
    assert "has a bad feeling about day-1" in page(site, f"/nostr/{host}/{game}")

    script = ROOT / "tests/interop/nostr_swap.cjs"
    assert run(["node", script, "game.json", "nostr-host.key"], tmp_path).returncode == 0
    verdict = run([*verify, "game.json"], tmp_path)
    assert verdict.stdout.startswith(f"{game} failed at step 2")
    assert verdict.returncode == 1
