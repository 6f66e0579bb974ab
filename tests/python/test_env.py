import copy
import json
import multiprocessing
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playing import NONSENSE, SPEECH, command, finish, play, scripted

import wolfmoot
from wolfmoot import Env

ROOT = Path(__file__).parents[2]


def at_turn(kind, rules="town", seed=1, **arguments):
    """A game in which the caller must now answer with an action of this kind."""
    env = Env(rules, **arguments)
    for attempt in range(seed, seed + 50):
        env.reset(seed=attempt)
        done = False
        while not done:
            if env.view["action_required"]["type"] == kind:
                return env
            done, _ = env.step(scripted(env))
    raise AssertionError(f"nobody was asked to {kind}")


@pytest.mark.parametrize("rules", wolfmoot.rulesets())
@pytest.mark.parametrize("part", [{}, {"side": "wolves"}, {"house": False}], ids=str)
def test_every_ruleset_plays_to_an_export_that_verifies(rules, part):
    env = Env(rules, **part)
    env.reset(seed=3)
    steps = finish(env)
    assert {info["outcome"] for _, _, info in steps} == {"played"}
    rewards, details = env.close()
    assert {seat for seat, _, _ in steps} <= set(rewards) == set(details) == set(env.seats)
    export = env.export()
    assert [it for it, player in enumerate(export["players"]) if not player["house"]] == env.seats
    verdict = command("verify", "-", input=json.dumps(export))
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr
    assert details[env.seats[0]]["reason"] in env.transcript()
    assert (env.options, env.view["status"]) == ([], "ended")


def test_rewards_follow_the_winner_and_a_draw_gives_nothing(tmp_path):
    env = Env("town", house=False)
    env.reset(seed=1)
    finish(env)
    rewards, details = env.close()
    wolves_won = env.export()["winner"] == "wolves"
    for seat, reward in rewards.items():
        assert reward == (1 if (details[seat]["role"] == "werewolf") == wolves_won else -1)

    (tmp_path / "idle.toml").write_text('name = "idle"\nextends = "mafia"\nmissed = "pass"\n')
    env = Env(tmp_path / "idle.toml", house=False)
    env.reset(seed=1)
    finish(env, lambda _: NONSENSE)
    rewards, details = env.close()
    assert env.export()["winner"] == "draw"
    assert set(rewards.values()) == {0}
    assert all(it["invalid_move"] for it in details.values())


@pytest.mark.parametrize(
    ("part", "roles"),
    [
        ({"role": "seer"}, ["seer"]),
        ({"side": "wolves"}, ["werewolf"] * 2),
        ({"side": "village"}, ["doctor", "seer", "villager", "villager"]),
    ],
)
def test_the_caller_gets_the_part_that_it_asked_for(part, roles):
    env = Env("mafia", **part)
    env.reset(num_players=6, seed=5)
    finish(env)
    assert sorted(it["role"] for it in env.close()[1].values()) == roles


def test_a_seat_that_would_never_have_a_turn_is_dealt_again():
    env, redeals = Env("town", role="villager"), 0
    for seed in range(60):
        env.reset(seed=seed)
        assert env.get_observation()[0] == env.seats[0]
        redeals += env.redeals
    assert redeals > 0


def test_the_prompt_the_messages_the_options_and_the_view_agree():
    env = at_turn("vote")
    seat, prompt = env.get_observation()
    assert [it["role"] for it in env.messages] == ["system", "user"]
    assert prompt == "\n\n".join(it["content"] for it in env.messages)
    assert f"Options: {', '.join(env.options)}" in prompt
    assert env.view["action_required"]["options"] == env.options
    assert env.view["players"][seat]["name"] == env.view["you"]["name"]
    assert at_turn("speak").options == []


def test_a_prompt_does_not_depend_on_which_earlier_ones_were_fetched():
    watched, unwatched = Env("town", house=False), Env("town", house=False)
    for env in (watched, unwatched):
        env.reset(seed=2)
    for _ in range(25):
        reply = scripted(watched)
        assert watched.step(reply) == unwatched.step(reply)
    assert watched.get_observation() == unwatched.get_observation()


def test_a_reply_is_read_as_models_write_it_and_its_thought_stays_private():
    env = at_turn("vote", house=False)
    target = env.options[0]
    reply = f'<think>Hm.</think>```json\n{{"thought": "Sixpence.", "target": "{target}"}}\n```'
    assert env.step(reply)[1]["played"] == f"you voted for {target}"
    assert "Sixpence" not in env.get_observation()[1]
    finish(env)
    assert "Sixpence" in env.transcript()


def test_an_unreadable_reply_is_asked_for_once_more_and_then_missed():
    env = at_turn("vote", role="seer")
    seat, prompt = env.get_observation()
    done, info = env.step("Who can say?")
    assert (done, info["outcome"], info["played"]) == (False, "asked_again", None)
    assert env.worth() == 0
    again = env.get_observation()
    assert again[0] == seat
    assert again[1].startswith(prompt)
    assert "could not be used" in again[1]
    assert env.options[0] in info["reason"]

    assert copy.deepcopy(env).step(env.options[0])[1]["outcome"] == "played"
    _, info = env.step("Who can say?")
    assert (info["outcome"], info["played"]) == ("missed", "you abstained")


@pytest.mark.parametrize("reply", ["", "\0", "{" * 100_000, "é" * 1_000_000, "😀 \u202e"], ids=len)
def test_no_reply_breaks_a_game(reply):
    for kind in ("speak", "vote"):
        env = at_turn(kind, house=False)
        assert env.step(reply)[1]["outcome"] in ("played", "asked_again")


def test_info_gives_what_the_house_heard():
    env = at_turn("speak", role="seer")
    view = env.view
    other = next(
        p["name"] for p in view["players"] if p["alive"] and p["name"] != view["you"]["name"]
    )
    heard = env.step(f"I am the seer. I checked {other}, and {other} is a werewolf.")[1]["heard"]
    assert {"you claim to be the seer", f"you saw {other} as a wolf"} <= set(heard)
    assert at_turn("speak", house=False).step(SPEECH)[1]["heard"] is None


def test_an_open_floor_gives_each_seat_two_speeches_and_a_wolf_a_whisper():
    env = at_turn("speak", "seven", house=False)
    moves = {seat: [] for seat in env.seats}
    while env.view["action_required"]["type"] != "vote":
        seat, is_open = env.get_observation()[0], env.view["action_required"].get("floor") == "open"
        played = env.step(scripted(env))[1]["played"]
        moves[seat] += [played.split()[1]] * is_open
    talk = {tuple(it) for it in moves.values() if it}
    assert talk == {("spoke", "spoke"), ("whispered", "spoke", "spoke")}


def test_worth_prefers_a_vote_for_a_wolf_and_changes_nothing():
    gap = 0
    for seed in range(0, 600, 100):
        env = at_turn("vote", "mafia", seed, role="seer")
        ended = copy.deepcopy(env)
        finish(ended)
        roles = {it["name"]: it["role"] for it in ended.export()["players"]}
        worths = {True: [], False: []}
        for option in env.options:
            judged, unjudged = copy.deepcopy(env), copy.deepcopy(env)
            done, _ = judged.step(option)
            unjudged.step(option)
            worths[roles[option] == "werewolf"].append(judged.worth(16))
            assert judged.worth(16) == unjudged.worth(16)
            assert done or judged.get_observation() == unjudged.get_observation()
        gap += max(worths[True]) - sum(worths[False]) / len(worths[False])
    assert gap > 0


@pytest.mark.parametrize("rules", ["seven", "witch", "commons"])
def test_every_move_has_a_worth_even_a_miss_or_the_last(rules):
    env = Env(rules, role="werewolf")
    env.reset(seed=4)
    done, steps = False, 0
    while not done:
        done, _ = env.step(NONSENSE if steps % 5 > 2 else scripted(env))
        assert -1 <= env.worth(2) <= 1
        steps += 1


def test_a_seed_repeats_its_game():
    env = Env()
    assert play(env, 7) == play(Env(), 7) != play(env, 8)
    first = (play(env, None), env.export())
    assert (play(env, env.seed), env.export()) == first


@pytest.mark.parametrize(
    "branch", [copy.deepcopy, copy.copy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_goes_on_separately(branch):
    env = at_turn("vote", side="village")
    env.step(NONSENSE)
    observation, same, other = env.get_observation(), branch(env), branch(env)
    finish(other, lambda _: NONSENSE)
    assert env.get_observation() == observation
    assert finish(env) == finish(same)
    assert env.export() == same.export() != other.export() == branch(other).export()


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_it_works_in_worker_processes(method):
    env = Env("mafia")
    expected = [play(env, seed) for seed in range(2)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap_async(play, [(env, 0), (env, 1)]).get(timeout=120) == expected


def test_it_works_in_threads():
    envs = [Env("mafia") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, envs, range(4))) == [play(envs[0], it) for it in range(4)]


def test_worth_releases_the_gil():
    env = at_turn("speak")
    env.step(SPEECH)
    order = []

    def judge():
        order.append("began")
        env.worth(100)
        order.append("ended")

    # No thread is now made to give way, so this one can run only if that one lets it.
    interval, judging = sys.getswitchinterval(), threading.Thread(target=judge)
    sys.setswitchinterval(1000)
    try:
        judging.start()
        order.append("meanwhile")
        judging.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["began", "meanwhile", "ended"]


def test_rules_and_a_prompt_may_be_files(tmp_path):
    rules, prompt = tmp_path / "quiet.toml", tmp_path / "short.jinja"
    rules.write_text('name = "quiet"\nextends = "mafia"\nspeeches = 1\n')
    prompt.write_text("{{ rules }}: {{ task }}")
    env = Env(rules, role="seer", prompt=prompt, instructions="Be brief.")
    env.reset(seed=1)
    assert env.get_observation()[1].startswith("Be brief.\n\nquiet: ")
    finish(env)
    assert command("verify", "-", input=json.dumps(env.export())).returncode == 0

    pickled = pickle.dumps(env)
    rules.write_text('name = "quiet"\nextends = "mafia"\nspeeches = 2\n')
    with pytest.raises(ValueError, match="pickled under other rules"):
        pickle.loads(pickled)
    rules.write_text('name = "quiet"\nspeches = 1\n')
    with pytest.raises(ValueError, match="line 2: there is no key speches"):
        Env(rules)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Env("twon"), ValueError, "no ruleset 'twon'"),
        (lambda: Env("missing.toml"), ValueError, "missing.toml"),
        (lambda: Env(prompt="missing.jinja"), ValueError, "missing.jinja"),
        (lambda: Env(role="mayor"), ValueError, "no role"),
        (lambda: Env(role="witch"), ValueError, "has no witch"),
        (lambda: Env(side="left"), ValueError, "village"),
        (lambda: Env(role="seer", house=False), ValueError, "only one of"),
        (lambda: Env().reset(num_players=0), ValueError, "is played at"),
        (lambda: Env().reset(num_players=99), ValueError, "is played at"),
        (lambda: Env().reset(seed=-1), ValueError, "seed is negative"),
        (lambda: Env().reset(seed=2**64), ValueError, "seed is too large"),
        (lambda: Env().reset(seed="7"), TypeError, "seed must be an int"),
        (lambda: at_turn("speak").step(None), TypeError, "must be a str"),
        (lambda: at_turn("speak").worth(0), ValueError, "from 1 to"),
        (lambda: Env().step(SPEECH), RuntimeError, "reset"),
        (lambda: Env().view, RuntimeError, "reset"),
        (lambda: at_turn("peek", role="seer").worth(), RuntimeError, "no move has been made"),
        (lambda: at_turn("speak").close(), RuntimeError, "has not ended"),
        (lambda: at_turn("speak").export(), RuntimeError, "has not ended"),
        (lambda: at_turn("speak").transcript(), RuntimeError, "has not ended"),
    ],
)
def test_a_mistake_raises_a_clear_error(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_finished_game_takes_no_more_steps():
    env = Env()
    play(env, 1)
    for call in (env.get_observation, lambda: env.step(SPEECH), lambda: env.messages):
        with pytest.raises(RuntimeError, match="has ended"):
            call()
    assert env.close() == env.close()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    names = {"my_model": lambda _: SPEECH}
    for block in blocks:
        exec(block, names)
    assert names["rewards"]


def test_a_pickle_finds_its_rules_from_another_directory(tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text('name = "own"\nextends = "town"\n')
    monkeypatch.chdir(tmp_path)
    env = wolfmoot.Env("own.toml")
    env.reset(seed=1)
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(pickle.dumps(env)).get_observation() == env.get_observation()
