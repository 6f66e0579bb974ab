"""`wolfmoot eval` with bots that it knows nothing about."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

from harness import BOT, ROOT


def scripted(style):
    return [sys.executable, str(ROOT / "tests/interop/scripted_bot.py"), style]


def evaluate(bot, *flags, rollouts="0"):
    command = [os.environ["WOLFMOOT_BIN"], "eval", "--rollouts", rollouts, *flags, "--", *bot]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def test_it_tells_a_sensible_bot_from_a_random_one():
    flags = ["--games", "400", "--json", "--vs", shlex.join(scripted("random"))]
    report = json.loads(evaluate(scripted("sensible"), *flags).stdout)
    # A villager's seat seldom decides a game, so its wins would take thousands to tell apart.
    as_doctor = evaluate(scripted("sensible"), "--role", "doctor", "--games", "200", *flags[2:])
    wins = json.loads(as_doctor.stdout)["difference"]["wins"]
    for difference in (report["difference"]["vote_accuracy"], wins):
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
    costs = report["bot"]["move_costs"]
    assert abs(sum(cost["mean"] for cost in costs) - adjusted["difference"]) < 1e-9
    assert {("villager", "silence"), ("villager", "vote")} <= {
        (c["role"], c["kind"]) for c in costs
    }
    for role, gap in report["against_reasoner"]["wins"]["by_role"].items():
        ours, theirs = (report[it]["wins_by_role"][role]["rate"] for it in ("bot", "reasoner"))
        assert abs(gap["mean"] - (ours - theirs)) < 1e-9


def test_one_role_is_played_at_the_size_of_table_that_is_asked_for(tmp_path):
    flags = ["--rules", "aiwolf", "--games", "2", "--json", "--transcripts", tmp_path]
    report = json.loads(
        evaluate(scripted("random"), *flags, "--role", "seer", "--seats", "9").stdout
    )
    assert [(it["role"], it["seed"]) for it in report["bot"]["games"]] == [("seer", None)] * 2
    assert "medium" in (tmp_path / "0001-bot.txt").read_text()
    refusal = evaluate(scripted("random"), *flags, "--role", "medium", "--seats", "5").stderr
    assert "aiwolf has no medium at 5 seats" in refusal


def test_an_interrupted_run_reports_the_deals_that_it_has(tmp_path):
    flags = ["--games", "9999", "--rollouts", "0", "--json", "--transcripts", tmp_path]
    command = [os.environ["WOLFMOOT_BIN"], "eval", *flags, "--", *scripted("random")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        while not (tmp_path / "0012-reasoner.txt").exists() and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
        report = json.loads(run.communicate(timeout=60)[0])
    assert (run.returncode, report["stopped"]) == (1, "failed")
    assert 0 < report["bot"]["wins"]["of"] == report["reasoner"]["wins"]["of"] < 9999


def test_a_bot_that_exits_after_each_game_is_started_again():
    result = evaluate([sys.executable, str(BOT), "--name", "reference"], "--games", "8", "--json")
    assert json.loads(result.stdout)["bot"]["wins"]["of"] == 8


def test_a_bot_that_hangs_in_a_game_is_reported():
    result = evaluate(scripted("stuck"), "--jobs", "1", "--patience", "2s")
    assert result.returncode == 1
    assert "hung" in result.stderr
