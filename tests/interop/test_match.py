"""`wolfmoot match` with bots that it knows nothing about, and across a kill."""

import json
import os
import shlex
import socket
import subprocess
import sys
import time

from harness import BOT, CHAMPION, ROOT, endpoint

SCRIPTED = shlex.join([sys.executable, str(ROOT / "tests/interop/scripted_bot.py"), "sensible"])


def command(folder, players, *flags, settings=""):
    entries = [
        f"[[player]]\nname = '{name}'\n{field} = {json.dumps(value)}"
        for name, (field, value) in players.items()
    ]
    file = folder / "match.toml"
    file.write_text("\n".join([settings, *entries]))
    return [os.environ["WOLFMOOT_BIN"], "match", file, "--out", folder / "out", "--json", *flags]


def run(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)


def lines(file):
    return file.read_text().splitlines() if file.exists() else []


def test_copies_of_unchanged_bots_share_a_table(tmp_path):
    """One registers a fixed name and never stops. The other takes its token and plays once."""
    reference = shlex.join([sys.executable, str(BOT)])
    players = {"fixed": ("command", SCRIPTED), "once": ("command", reference)}
    report = json.loads(run(command(tmp_path, players, "--games", "2", "--jobs", "1")).stdout)
    for player in report["players"]:
        assert (player["wolf_games"], player["village_games"], player["failed_moves"]) == (1, 1, 0)
    rows = map(json.loads, lines(tmp_path / "out/decisions.jsonl"))
    assert {row["agent"] for row in rows} == {"fixed", "once"}


def test_a_bot_that_crashes_stops_the_match_and_may_be_replaced(tmp_path):
    players = {"mine": ("command", "echo no model >&2; exit 3"), "dice": ("policy", "random")}
    crowd = {"first": ("policy", "reasoner"), "second": ("policy", "random"), **players}
    result = run(command(tmp_path, crowd, "--jobs", "1"))
    assert (result.returncode, lines(tmp_path / "out/decisions.jsonl")) == (1, [])
    assert "mine crashed (exit status: 3). The end of its stderr:\nno model" in result.stderr
    players["mine"] = ("policy", "reasoner")
    report = json.loads(run(command(tmp_path, players)).stdout)
    assert (report["stopped"], report["players"][0]["better_than"]) == ("settled", ["dice"])


def test_a_killed_match_goes_on_and_plays_no_finished_game_twice(tmp_path):
    players = {"one": ("policy", "random"), "two": ("policy", "random")}
    words = command(tmp_path, players, "--games", "40", settings="stop_early = false")
    journal, decisions = tmp_path / "out/journal.jsonl", tmp_path / "out/decisions.jsonl"
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as first:
        while len(lines(journal)) < 8 and first.poll() is None:
            time.sleep(0.005)
        first.kill()
    finished = {json.loads(line)["dealt"]["id"] for line in lines(journal)[1:7]}
    for file in (journal, decisions):
        with file.open("a") as torn:
            torn.write('{"half a li')

    report = json.loads(run(words).stdout)
    rows = [json.loads(line) for line in lines(decisions)]
    games = {(row["number"], row["game"]) for row in rows}
    assert sorted(number for number, _ in games) == list(range(1, 41))
    assert finished <= {game for _, game in games}
    assert sum(player["moves"] for player in report["players"]) == len(rows)


def test_a_killed_match_leaves_no_bot_running(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        hold = f"import socket; socket.create_connection({listener.getsockname()}).recv(1)"
        grandchild = shlex.join([sys.executable, "-c", hold]) + " & wait"
        players = {"mine": ("command", grandchild), "dice": ("policy", "random")}
        with subprocess.Popen(command(tmp_path, players), stdout=subprocess.DEVNULL) as match:
            bot, _ = listener.accept()
            match.kill()
        with bot:
            bot.settimeout(30)
            assert bot.recv(1) == b""


def test_the_fallbacks_of_bots_whose_model_is_down_are_failed_moves(tmp_path):
    with endpoint(lambda _: (401, [])) as url:
        model = ["--model", "m", "--llm-url", url]
        champion = [
            "env",
            f"PYTHONPATH={CHAMPION / 'src'}",
            sys.executable,
            "-m",
            "wolfmoot_champion",
        ]
        players = {
            "simple": ("command", shlex.join([sys.executable, str(BOT), *model])),
            "champion": ("command", shlex.join([*champion, "play", *model])),
        }
        words = command(
            tmp_path, players, "--games", "2", "--jobs", "1", settings="rules = 'witch'"
        )
        report = json.loads(run(words).stdout)
    assert report["games"] == 2
    for player in report["players"]:
        assert player["failed_moves"] > player["moves"] / 2
