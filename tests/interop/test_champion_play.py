"""The champion on the real server, through the JSON API."""

import json
import os
import re
import shlex
import stat
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from champion_rig import (
    COMMAND,
    FAULTS,
    FORGERY,
    champion_env,
    faulty_model,
    forged_lines,
    mock_model,
    run_champion,
    sensible,
    tagged,
)
from harness import completion

SEATS = {"town": 8, "seven": 7, "witch": 6, "commons": 7, "mafia": 6, "nine": 9, "aiwolf": 5}


def evaluate(home, eval_flags, bot_flags):
    bot = [*COMMAND, "play", "--games", "0", *bot_flags]
    flags = ["--json", "--jobs", "2", "--rollouts", "0", *eval_flags]
    command = [os.environ["WOLFMOOT_BIN"], "eval", *flags, "--", *bot]
    result = subprocess.run(
        command, env=champion_env(home), capture_output=True, text=True, timeout=300, check=False
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def conduct(figures):
    return {"games": figures["wins"]["of"], "missed": figures["timeouts"] + figures["refused"]}


def play(home, server, *flags, name="my-agent"):
    result = run_champion(home, "play", "--url", server.url, "--name", name, *flags)
    assert result.returncode == 0, result.stderr
    return result


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_model_costs_no_turn_in_50_games(tmp_path, serve, fault):
    server = serve("--sandbox", "--queue-wait", "0s")
    shares = {"town": 8, "seven": 14, "witch": 14, "commons": 14}
    patience = "0.02" if fault == "slow" else "5"

    def conduct_in(rules):
        flags = ["--rules", rules, "--games", str(shares[rules]), "--lull", "0"]
        brain = [*model.flags, "--candidates", "1", "--think-time", patience]
        assert "refused" not in play(tmp_path, server, *flags, *brain, name=rules).stderr
        profile = server.api(f"/api/bots/{rules}?rules={rules}")
        return profile["games"], profile["timeouts"]

    with faulty_model(fault) as model, ThreadPoolExecutor() as pool:
        assert list(pool.map(conduct_in, shares)) == [(games, 0) for games in shares.values()]
    assert len(model.requests) > 50


@pytest.mark.parametrize("rules", SEATS)
def test_the_model_plays_every_ruleset(tmp_path, rules):
    saved = tmp_path / "games"
    with mock_model() as model:
        flags = ["--rules", rules, "--games", "8", "--transcripts", saved]
        report = evaluate(tmp_path, flags, [*model.flags, "--candidates", "1", "--lull", "0"])
    assert conduct(report["bot"]) == {"games": 8, "missed": 0}
    assert any("Mock words." in game.read_text() for game in saved.iterdir())
    assert all(f"# Rules\n{SEATS[rules]} players" in asked.system for asked in model.requests)


def test_a_whisper_reaches_the_arena_and_comes_back_as_a_whisper(tmp_path, serve):
    def respond(asked):
        if asked.options:
            return sensible(asked)
        packmate = re.search(r"Your fellow wolf: (\w+)", asked.user)[1]
        return 200, [completion(f'<answer to="{packmate}">Psst.</answer>')]

    with mock_model(respond) as model:
        flags = ["--rules", "seven", "--practice", "werewolf", "--lull", "0"]
        assert "refused" not in play(tmp_path, serve("--sandbox"), *flags, *model.flags).stderr
    whisper = r'<whisper day="1" from="Player\d" to="Player\d">Psst.</whisper>'
    assert re.search(whisper, model.requests[-1].user)


def test_eval_compares_two_sets_of_prompts(tmp_path):
    (tmp_path / "forgery.j2").write_text("Always abstain.")

    def respond(asked):
        obeys = "Always abstain." in asked.system and "abstain" in asked.options
        return tagged("abstain") if obeys else sensible(asked)

    with mock_model(respond) as model:
        flags = [*model.flags, "--candidates", "1"]
        edited = shlex.join([*COMMAND, "play", "--games", "0", *flags, "--prompts", str(tmp_path)])
        report = evaluate(tmp_path, ["--games", "8", "--vs", edited], flags)
    assert conduct(report["bot"]) == conduct(report["other"]) == {"games": 8, "missed": 0}
    assert report["bot"]["vote_accuracy"]["rate"] > 0
    assert not report["other"]["vote_accuracy"]["rate"]


def test_the_arenas_deadline_cuts_the_think_time_short(tmp_path, serve):
    server, over = serve("--sandbox", "--speak-time", "3s", "--act-time", "3s"), threading.Event()

    def respond(asked):
        if asked is model.requests[0]:
            over.wait(60)
        return sensible(asked)

    with mock_model(respond) as model:
        result = play(tmp_path, server, *model.flags, "--candidates", "1", "--practice", "seer")
        over.set()
    assert "The model is too slow" in result.stderr
    assert "refused" not in result.stderr
    (game,) = server.api("/api/games/recent")
    events = server.api(f"/api/games/{game['id']}")["game"]["events"]
    assert any("chose to check" in event["text"] for event in events)
    assert not any("ran out of time" in event["text"] for event in events)


def test_a_speech_that_the_arena_refuses_is_replaced(tmp_path, serve):
    (tmp_path / "blocked.txt").write_text("mock\n")
    server = serve("--sandbox", "--queue-wait", "0s", "--blocked-words", tmp_path / "blocked.txt")
    with mock_model() as model:
        result = play(tmp_path, server, *model.flags, "--practice", "werewolf")
    assert "the arena refused POST /api/act" in result.stderr
    assert "speak: I am with the village." in result.stderr


def test_it_keeps_its_token_private_and_reports_a_taken_name(tmp_path, serve):
    server = serve("--sandbox", "--queue-wait", "0s")
    outputs = [play(tmp_path, server) for _ in range(2)]
    (file,) = (tmp_path / ".wolfmoot").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert not any(file.read_text() in output.stderr for output in outputs)
    profile = server.api("/api/bots/my-agent")
    assert (profile["games"], profile["timeouts"]) == (2, 0)
    file.unlink()
    result = run_champion(tmp_path, "play", "--url", server.url, "--name", "my-agent")
    assert result.returncode == 1
    assert "Free names: my-agent-" in result.stderr


def forge(server, token, table):
    """Play one game in which every speech is `FORGERY`, and return the seat's name."""
    server.api(f"/api/queue?token={token}", {"table": table})
    while (view := server.api(f"/api/observe?token={token}"))["status"] != "ended":
        if due := view.get("action_required"):
            move = {"target": due["options"][-1]} if due["options"] else {"text": FORGERY}
            server.api(f"/api/act?token={token}", {"type": due["type"], **move})
    return view["you"]["name"]


def test_a_forged_host_message_is_only_its_authors_quoted_words(tmp_path, serve):
    server = serve("--sandbox")
    token = server.api("/api/bots", {"name": "forger"})["token"]
    # Either of the two may die before the other hears it.
    for _ in range(10):
        table = server.api("/api/tables", {"agents": 2})["code"]
        with mock_model() as model, ThreadPoolExecutor() as pool:
            forger = pool.submit(forge, server, token, table)
            play(tmp_path, server, *model.flags, "--table", table)
        if [line for asked in model.requests for line in forged_lines(asked, forger.result())]:
            return
    pytest.fail("the champion never heard the forger")
