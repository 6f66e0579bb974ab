"""`wolfmoot eval` with bots that it knows nothing about."""

import json
import os
import shlex
import subprocess
import sys

from harness import BOT, ROOT


def scripted(style):
    return [sys.executable, str(ROOT / "tests/interop/scripted_bot.py"), style]


def evaluate(bot, *flags, rollouts="0"):
    command = [os.environ["WOLFMOOT_BIN"], "eval", "--rollouts", rollouts, *flags, "--", *bot]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def test_it_tells_a_sensible_bot_from_a_random_one():
    flags = ["--games", "400", "--json", "--vs", shlex.join(scripted("random"))]
    report = json.loads(evaluate(scripted("sensible"), *flags).stdout)
    for difference in report["difference"].values():
        assert difference["is_real"]
        assert difference["mean"] > 0
    dealt = {role: wins["of"] for role, wins in report["bot"]["wins_by_role"].items()}
    assert dealt == {"werewolf": 100, "seer": 50, "doctor": 50, "villager": 200}
    assert (report["bot"]["timeouts"], report["bot"]["refused"]) == (0, 0)
    assert report["reasoner"]["wins"]["rate"] > report["other"]["wins"]["rate"]


def test_it_finds_no_difference_between_a_bot_and_itself(tmp_path):
    flags = ["--games", "40", "--transcripts", tmp_path, "--vs", shlex.join(scripted("sensible"))]
    report = evaluate(scripted("sensible"), *flags, rollouts="1").stdout
    assert report.count("no difference") == 2
    assert "Luck is taken out" in report
    assert len(list(tmp_path.iterdir())) == 3 * 40
    assert "The bot plays" in (tmp_path / "0040-bot.txt").read_text()


def test_the_luck_adjusted_difference_is_given_beside_the_raw_one():
    report = json.loads(
        evaluate(scripted("random"), "--games", "16", "--json", rollouts="4").stdout
    )
    adjusted = report["luck_adjusted"]
    assert adjusted["margin"] > 0
    raw = report["bot"]["wins"]["rate"] - report["reasoner"]["wins"]["rate"]
    assert abs(adjusted["raw_difference"] - raw) < 1e-9


def test_a_bot_that_exits_after_each_game_is_started_again():
    result = evaluate([sys.executable, str(BOT), "--name", "reference"], "--games", "8", "--json")
    assert json.loads(result.stdout)["bot"]["wins"]["of"] == 8


def test_a_bot_that_hangs_in_a_game_is_reported():
    result = evaluate(scripted("stuck"), "--jobs", "1", "--patience", "2s")
    assert result.returncode == 1
    assert "hung" in result.stderr
