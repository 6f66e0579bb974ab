"""Times `wolfmoot.Env` beside TextArena's SecretMafia, and watches its memory.

    pip install '.[textarena]'
    python benches/env.py

Every step fetches its prompt and sends a scripted reply: one sentence, or a random legal choice.
Times are CPU time. The rows take turns, and each reports the median of its rounds.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import textarena as ta
from textarena.envs.SecretMafia.env import Phase

import wolfmoot

SPEECH = "I have nothing certain yet, but I do not trust Player 3."
ROUNDS = 7

# Plays the game with this seed, and returns how many steps it took.
Game = Callable[[int], int]


def play(env: Any, seed: int, reply: Callable[[], str]) -> int:
    env.reset(num_players=6, seed=seed)
    steps, done = 0, False
    while not done:
        env.get_observation()
        done, _ = env.step(reply())
        steps += 1
    env.close()
    return steps


def play_theirs(env_id: str, seed: int) -> int:
    # Their wrapper keeps its history through a reset, so each game needs a new environment.
    env = inner = ta.make(env_id)
    while isinstance(inner, ta.Wrapper):
        inner = inner.env

    def reply() -> str:
        if inner.phase is Phase.DAY_DISCUSSION:
            return SPEECH
        return f"[{random.choice(inner.state.game_state['alive_players'])}]"

    return play(env, seed, reply)


def plain_reply(env: wolfmoot.Env) -> str:
    options = env.options
    return random.choice(options) if options else SPEECH


def json_reply(env: wolfmoot.Env) -> str:
    field = "target" if env.options else "say"
    return json.dumps({"thought": "This seems the safest move.", field: plain_reply(env)})


def ours(reply: Callable[[wolfmoot.Env], str], *, house: bool) -> Game:
    env = wolfmoot.Env("mafia", house=house)
    return partial(play, env, reply=partial(reply, env))


def rates(game: Game, seconds: float) -> tuple[float, float]:
    """Returns steps and games a second."""
    steps, games, started = 0, 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        steps += game(games)
        games += 1
    return steps / spent, games / spent


def report_speed(seconds: float) -> None:
    games: dict[str, Game] = {
        "TextArena SecretMafia-v0": partial(play_theirs, "SecretMafia-v0"),
        "TextArena, raw messages and no prompt": partial(play_theirs, "SecretMafia-v0-raw"),
        "wolfmoot mafia, every seat": ours(plain_reply, house=False),
        "wolfmoot mafia, every seat, JSON replies": ours(json_reply, house=False),
        "wolfmoot mafia, one seat against the house": ours(plain_reply, house=True),
    }
    rounds = [[rates(game, seconds) for game in games.values()] for _ in range(ROUNDS)]
    for name, results in zip(games, zip(*rounds, strict=True), strict=True):
        steps, played = (statistics.median(column) for column in zip(*results, strict=True))
        print(f"{name:44}{steps:9,.0f} steps/s{played:8,.0f} games/s")


def report_worth() -> None:
    for rules in ["mafia", "town"]:
        env, times = wolfmoot.Env(rules), []
        for seed in range(20):
            env.reset(seed=seed)
            done = False
            while not done:
                done, _ = env.step(plain_reply(env))
                started = time.process_time()
                env.worth()
                times.append(1000 * (time.process_time() - started))
        print(f"worth() in {rules}: mean {statistics.mean(times):.1f} ms, most {max(times):.1f} ms")


def report_memory(games: int) -> None:
    alone, everyone = ours(plain_reply, house=True), ours(plain_reply, house=False)
    for seed in range(1, games + 1):
        (alone if seed % 10 == 0 else everyone)(seed)
        if seed in (games // 100, games // 10, games):
            kib = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))
            print(f"memory after {seed:,} games, a tenth with the house: {kib / 1024:.1f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times wolfmoot.Env beside TextArena.")
    parser.add_argument("--seconds", type=float, default=1, help="of each row in each round")
    parser.add_argument("--games", type=int, default=100_000, help="to watch the memory over")
    flags = parser.parse_args()
    random.seed(1)
    report_memory(flags.games)
    report_speed(flags.seconds)
    report_worth()


if __name__ == "__main__":
    main()
