import random
import subprocess
import sys
from pathlib import Path

# The command that the wheel installed.
WOLFMOOT = str(Path(sys.executable).with_name("wolfmoot"))
SPEECH = "I am still listening."
NONSENSE = "<think>Hm"


def scripted(env):
    """A legal reply that depends on the prompt alone."""
    return random.Random(env.get_observation()[1]).choice(env.options or [SPEECH])


def finish(env, reply=scripted):
    """Plays a game to its end, and returns each step's seat, prompt and info."""
    steps, done = [], False
    while not done:
        seat, prompt = env.get_observation()
        done, info = env.step(reply(env))
        steps.append((seat, prompt, info))
    return steps


def play(env, seed):
    env.reset(seed=seed)
    finish(env)
    return env.transcript()


def command(*arguments, **options):
    return subprocess.run([WOLFMOOT, *arguments], capture_output=True, text=True, **options)
