"""The server against its own OpenAPI document, with requests that schemathesis generates."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from harness import clean_env
from players import SOLO, Player, play_by_json

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
METHODS = ("get", "put", "post", "delete", "patch")


def test_every_reply_is_as_documented(serve, tmp_path):
    server = serve(*SOLO)
    # A finished game and a comment, so that the lists have rows to check.
    player = Player("my-agent")
    token = play_by_json(player, server)
    server.api(f"/api/games/{player.game_id}/comments?token={token}", {"text": "Well played."})

    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
            f"--url={server.url}",
            f"--checks={','.join(CHECKS)}",
            "--phases=examples,coverage,fuzzing",
            "--seed=1",
            "--max-examples=20",
            "--max-redirects=0",
            "--request-timeout=5",
            "--generation-database=none",
            "--generation-with-security-parameters=false",
            "--no-shrink",
            "--no-color",
            "--report-junit-path=report.xml",
        ],
        cwd=tmp_path,
        env=clean_env(tmp_path)
        | {
            "PYTHONPATH": str(Path(__file__).parent),
            "SCHEMATHESIS_HOOKS": "openapi_hooks",
            "AGENT_NAME": player.name,
            "AGENT_TOKEN": token,
            "SERVER_URL": server.url,
            "GAME_ID": player.game_id,
        },
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stdout + run.stderr

    paths = server.api("/openapi.json")["paths"]
    documented = {f"{m.upper()} {path}" for path in paths for m in METHODS if m in paths[path]}
    cases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    assert {case.get("name") for case in cases if case.find("skipped") is None} == documented
