"""Trains a small model against the house with TRL's GRPO.

    pip install trl
    python python/examples/train_grpo.py --steps 3

Each prompt is one turn of a game. The model tries several replies to it, and each is rewarded with
its worth. The model may well learn the house's habits and not the game: that has not been measured.
"""

import argparse
import copy
import random
from typing import Any

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import wolfmoot

# The reward for a reply that cannot be played. Few moves are worth so little.
UNPLAYABLE = -0.5


def some_turn(rules: str, seed: int) -> wolfmoot.Env:
    """Plays one seat blindly, and returns the game as it stood at one of that seat's turns."""
    rng, env, turns = random.Random(seed), wolfmoot.Env(rules), []
    env.reset(seed=seed)
    done = False
    while not done:
        turns.append(copy.deepcopy(env))
        done, _ = env.step(rng.choice(env.options or ["I am still listening."]))
    return rng.choice(turns)


def reward(turn: wolfmoot.Env, reply: str) -> float:
    branch = copy.deepcopy(turn)
    _, info = branch.step(reply)
    return branch.worth() if info["outcome"] == "played" else UNPLAYABLE


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a model against the house.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rules", default="town")
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--out", default="trained")
    flags = parser.parse_args()
    turns = [some_turn(flags.rules, seed) for seed in range(flags.steps)]

    def worth(completions: list[list[wolfmoot.Message]], turn: list[int], **_: Any) -> list[float]:
        replies = (messages[-1]["content"] for messages in completions)
        return [reward(turns[at], reply) for at, reply in zip(turn, replies, strict=True)]

    rows = [{"prompt": env.messages, "turn": at} for at, env in enumerate(turns)]
    config = GRPOConfig(
        output_dir=flags.out,
        max_steps=flags.steps,
        num_generations=4,
        per_device_train_batch_size=4,
        max_completion_length=96,
        temperature=0.7,
        logging_steps=1,
        bf16=torch.cuda.is_available(),
    )
    trainer = GRPOTrainer(flags.model, worth, config, Dataset.from_list(rows))
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
