"""Reads labelled speeches, and lays their labels out as the networks' targets."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

import torch

FOLDER = Path(__file__).parent.parent / "speeches"
NEVER_TRAINED_ON = ("dev", "held_out")

#: A player's number is its place here. The first is the speaker.
NAMES = ("Agnes", "Bruno", "Cora", "Dorian", "Edith", "Fabian", "Greta", "Hugo")
NAME = re.compile(rf"@?\b({'|'.join(NAMES)})\b", re.IGNORECASE)
MENTION = re.compile(rf"@?\b({'|'.join(NAMES)}|I|me|my|myself)\b", re.IGNORECASE)

ROLES = ("wolf", "seer", "doctor", "witch", "hunter", "medium", "possessed", "villager")
MARKS = ("-", "+", "v", "W", "C", "?", "S", "P", "k")
IMPLIED = {"v": "-", "W": "-", "C": "+"}
#: What the network scores for each player, and for each ordered pair of players.
OF_A_PLAYER = (
    *MARKS,
    *(f"claimed>{role}" for role in ROLES),
    *(f"was>{role}" for role in (*ROLES, "innocent")),
    "silent",
)
OF_A_PAIR = ("voted", "spared", "accused", "defended")

#: Every label that a speech can have, in the order of a row of targets.
FACTS = (
    *(f"claim={role}" for role in ROLES),
    *(f"{name}{':' if label in MARKS else '>'}{label}" for name in NAMES for label in OF_A_PLAYER),
    *(f"{one}>{verb}>{other}" for one in NAMES for other in NAMES for verb in OF_A_PAIR),
)
COLUMN = {fact: column for column, fact in enumerate(FACTS)}


@dataclass(frozen=True)
class Speech:
    text: str
    labels: str = "."

    def facts(self) -> set[str]:
        """All that the labels state or imply, with one mark in each."""
        facts = set()
        for label in self.labels.split():
            name, _, marks = label.partition(":")
            facts |= {f"{name}:{it}" for mark in marks for it in (mark, IMPLIED.get(mark, mark))}
            facts.add(label)
        return facts & COLUMN.keys()


def player(mention: str) -> int:
    """The number of the player whom a match of `MENTION` stands for."""
    name = mention.capitalize()
    return NAMES.index(name) if name in NAMES else 0


def read(path: Path) -> list[Speech]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Speech(row["text"], row["labels"]) for row in rows]


def for_training() -> list[Speech]:
    paths = sorted(path for path in FOLDER.glob("*.jsonl") if path.stem not in NEVER_TRAINED_ON)
    return [speech for path in paths for speech in read(path)]


def targets(speeches: list[Speech]) -> torch.Tensor:
    """A row for each speech, with 1 in the column of each of its facts."""
    rows = torch.zeros(len(speeches), len(FACTS))
    for row, speech in zip(rows, speeches, strict=True):
        row[[COLUMN[fact] for fact in speech.facts()]] = 1
    return rows
