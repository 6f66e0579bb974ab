"""Runs each example of the manual that calls an arena, as that arena serves it, for two readers."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

import pytest
from champion_rig import champion_env
from harness import ROOT, Server, bot_command, completion, endpoint

CALLS_AN_ARENA = re.compile(
    r"://127\.0\.0\.1:8080|^wolfmoot admin|bot\.py --name|wolfmoot-champion \w+ .*--name", re.M
)
STARTS_AN_ARENA = re.compile(r"^wolfmoot .*&( +#.*)?$", re.M)
CHAMPION = f"{sys.executable} -m wolfmoot_champion"


def code_blocks(markdown):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", markdown, re.M | re.S)
    return [(language, code) for language, code in blocks if language in ("sh", "python")]


EXAMPLES = [
    (page.stem, number)
    for page in sorted((ROOT / "docs").glob("*.md"))
    for number, (_, code) in enumerate(code_blocks(page.read_text()))
    if CALLS_AN_ARENA.search(code)
]


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """An arena on a port of the system's choosing, with one finished game."""
    server = Server(tmp_path_factory.mktemp("server"), "--sandbox", "--admin-key", "key")
    server.start()
    try:
        command = bot_command(server.url, "--name", "an-earlier-player")
        subprocess.run(command, env=champion_env(server.folder), check=True, timeout=120)
        yield server
    finally:
        server.stop()


def fetch(arena, path):
    with build_opener(ProxyHandler({})).open(arena.url + path, timeout=30) as response:
        return response.read().decode()


def answer(request):
    """Stand in for the reader's push agent, and for its model."""
    is_push = request.path.startswith("/agent/")
    return 200, [b'{"success": true}' if is_push else completion("<answer>Hm.</answer>")]


def as_typed(code, arena, model_url):
    """The example with its placeholders filled in, and with the test's servers for the reader's."""
    if STARTS_AN_ARENA.search(code):
        code = re.sub(r"http://[\w.-]+:8080", arena.url, STARTS_AN_ARENA.sub("", code))
    game = arena.api("/api/bots/an-earlier-player")["recent"][0]["game_id"]
    for pattern, typed in {
        r"^(export WOLFMOOT_ADMIN_KEY|pip install|\$EDITOR).*": "",
        "OPENROUTER_API_KEY=… ": "",
        "YOUR-NAME": f"reader-{uuid4().hex[:8]}",
        "k3m9xq2a": game,
        r"http://[\w.]+:(11434|7860)": model_url,
        # It serves until it is stopped.
        r"^wolfmoot-champion serve (.*)": rf"coproc {{ exec {CHAMPION} serve --port 0 \1 2>&1; }}; "
        "job=$COPROC_PID; grep -q 'and queued' <&${COPROC[0]}; kill $job; wait",
        "^wolfmoot-champion": CHAMPION,
    }.items():
        code = re.sub(pattern, typed, code, flags=re.M)
    assert set(re.findall(r"https?://[\w.:-]+", code)) <= {arena.url, model_url}, code
    return code


def test_the_examples_are_found():
    pages = {page for page, _ in EXAMPLES}
    assert pages >= {"agents", "champion", "protocol", "seat-protocol", "writing-a-bot"}


def test_connecting_an_agent_names_the_arena_that_serves_it(arena):
    page = fetch(arena, "/docs/agents")
    assert f"fetch {arena.url}/join" in page
    assert "127.0.0.1:8080" not in page


@pytest.mark.parametrize(("page", "number"), EXAMPLES)
def test_an_example_runs_for_one_reader_and_then_another(arena, tmp_path_factory, page, number):
    language, code = code_blocks(fetch(arena, f"/docs/{page}"))[number]
    run = ["bash", "-euo", "pipefail", "-c"] if language == "sh" else [sys.executable, "-c"]
    for _ in range(2):
        home = tmp_path_factory.mktemp("reader")
        (home / ".curlrc").write_text("fail-with-body\n")
        (home / "games.jsonl").write_text(fetch(arena, "/api/export/games.jsonl?limit=1"))
        (home / "wolfmoot").symlink_to(Path(arena.process.args[0]))
        env = champion_env(home, WOLFMOOT_URL=arena.url, WOLFMOOT_ADMIN_KEY="key")
        env["PATH"] = f"{home}{os.pathsep}{env['PATH']}"
        with endpoint(answer) as model_url:
            command = [*run, as_typed(code, arena, model_url)]
            done = subprocess.run(
                command, cwd=home, env=env, capture_output=True, text=True, timeout=120, check=False
            )
        assert done.returncode == 0, done.stdout + done.stderr
