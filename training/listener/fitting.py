"""Trains either network on rows of targets, and scores it."""

from __future__ import annotations

import random
from collections import Counter

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from .head import Batch, Tokens, pool
from .speeches import FACTS, Speech
from .student import Student
from .teacher import Teacher

Network = Teacher | Student


def batches(speeches: list[Tokens], size: int, rng: random.Random) -> list[list[int]]:
    """Groups speeches of like length, so that little is padded, and shuffles the groups."""
    order = sorted(range(len(speeches)), key=lambda at: (len(speeches[at].ids), rng.random()))
    groups = [order[at : at + size] for at in range(0, len(order), size)]
    rng.shuffle(groups)
    return groups


def scores(network: Network, speeches: list[Tokens]) -> Tensor:
    batch = Batch.of(speeches)
    with torch.autocast("cpu", torch.bfloat16):
        return pool(network(batch), batch.players)


def fit(
    network: Network, texts: list[str], targets: Tensor, epochs: int, size: int, dev: list[Speech]
) -> None:
    rng, speeches = random.Random(0), [network.tokens(text) for text in texts]
    groups = [{"params": weights, "lr": rate} for weights, rate in network.learning_rates()]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    steps = epochs * -(-len(speeches) // size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
    )
    for epoch in range(1, epochs + 1):
        network.train()
        for group in batches(speeches, size, rng):
            given = scores(network, [speeches[at] for at in group])
            loss = binary_cross_entropy_with_logits(given, targets[group].float(), reduction="sum")
            (loss / size).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        print(f"{type(network).__name__}, epoch {epoch}: {report(network, dev)}", flush=True)


@torch.no_grad()
def chances(network: Network, texts: list[str]) -> Tensor:
    """A row for each text, with the chance of each fact."""
    network.eval()
    speeches = [network.tokens(text) for text in texts]
    rows = torch.zeros(len(texts), len(FACTS), dtype=torch.half)
    for group in batches(speeches, 64, random.Random(0)):
        rows[group] = scores(network, [speeches[at] for at in group]).sigmoid().half()
    return rows


def kind(fact: str) -> str:
    return fact.split(">")[1] if ">" in fact else fact[-1] if ":" in fact else "claim"


def report(network: Network, speeches: list[Speech]) -> str:
    """F1 for each kind of fact, at even odds. The tests in Rust score what really ships."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for speech, row in zip(speeches, chances(network, [it.text for it in speeches]), strict=True):
        meant, heard = speech.facts(), {FACTS[at] for at in (row > 0.5).nonzero().flatten()}
        right.update(map(kind, meant & heard))
        total.update(map(kind, [*meant, *heard]))
    return "  ".join(f"{name} {2 * right[name] / count:.2f}" for name, count in total.most_common())
