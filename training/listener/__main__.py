"""Rebuilds the listener's weights. `training/listener/run` calls this with the house's speeches."""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch

from . import fitting, speeches
from .export import export
from .student import Student
from .teacher import Teacher
from .variations import Variations

SHIPPED = Path(__file__).parents[2] / "src" / "house" / "listen"
VARIATIONS = 100_000
#: How often the student sees each written speech in an epoch, beside each variation once.
REPEATS = 2

T = TypeVar("T")


def kept(path: Path, make: Callable[[], T]) -> T:
    """Makes something slow once. Delete its file to have it made again."""
    if not path.exists():
        torch.save(make(), path)
    made: T = torch.load(path, weights_only=False)
    return made


def taught(written: list[speeches.Speech], dev: list[speeches.Speech]) -> Teacher:
    teacher, texts = Teacher(), [speech.text for speech in written]
    fitting.fit(teacher, texts, speeches.targets(written), epochs=2, size=16, dev=dev)
    teacher.bfloat16()
    return teacher


def varied(teacher: Teacher, written: list[speeches.Speech]) -> tuple[list[str], torch.Tensor]:
    variations = Variations([speech.text for speech in written], random.Random(0))
    texts = [variations.draw() for _ in range(VARIATIONS)]
    return texts, fitting.chances(teacher, texts)


def house_targets(teacher: Teacher, house: list[speeches.Speech]) -> torch.Tensor:
    """What the bots meant. Their words may also state facts in passing, which the teacher finds."""
    is_statement = torch.tensor([">" in fact for fact in speeches.FACTS])
    in_passing = fitting.chances(teacher, [speech.text for speech in house]) * is_statement
    return speeches.targets(house).maximum(in_passing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("house", type=Path, help="the house's own speeches, labelled")
    parser.add_argument("work", type=Path, help="a folder for the teacher and its labels")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    written, house = speeches.for_training(), speeches.read(arguments.house)
    dev = speeches.read(speeches.FOLDER / "dev.jsonl")

    teacher = kept(arguments.work / "teacher.pt", lambda: taught(written, dev))
    texts, targets = kept(arguments.work / "variations.pt", lambda: varied(teacher, written))
    texts += [speech.text for speech in written * REPEATS + house]
    targets = torch.cat(
        [targets, speeches.targets(written * REPEATS), house_targets(teacher, house)]
    )
    student = Student([speech.text for speech in written + house])
    fitting.fit(student, texts, targets, epochs=6, size=64, dev=dev)
    export(student, [speech.text for speech in dev[::25]], SHIPPED)


if __name__ == "__main__":
    main()
