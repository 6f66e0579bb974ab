"""The variables that templates see. Every string is defused here, so no edit can forget to."""

from dataclasses import asdict, replace

from .game import Ballot, Entry, Question, Situation, Talk
from .text import defuse

MAX_ENTRY_CHARS = 1024
MAX_TALK_CHARS = 24_000


def variables(situation: Situation, question: Question) -> dict[str, object]:
    history = recent(situation.history)
    known = asdict(replace(situation, history=history, ballots=()))
    known["omitted"] = len(situation.history) - len(history)
    known["ballots"] = tally(situation.ballots)
    known["question"] = asdict(question)
    known["task"] = "speak" if isinstance(question, Talk) else question.power
    return {name: defused(value) for name, value in known.items()}


def recent(history: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """Drop the oldest talk first, so that no flood of it pushes out what the host said."""
    kept, room = [], MAX_TALK_CHARS
    for entry in reversed(history):
        text = entry.text[:MAX_ENTRY_CHARS]
        if entry.author:
            room -= len(text)
        if room >= 0 or not entry.author:
            kept.append(replace(entry, text=text))
    return tuple(reversed(kept))


def tally(ballots: tuple[Ballot, ...]) -> dict[int | str, dict[str, list[str]]]:
    """Voters by day and target. Models miscount when left to do this from the history."""
    days: dict[int | str, dict[str, list[str]]] = {}
    for ballot in ballots:
        has_voted = any(ballot.voter in voters for voters in days.get(ballot.day, {}).values())
        vote = f"{ballot.day} run-off" if has_voted else ballot.day
        days.setdefault(vote, {}).setdefault(ballot.target, []).append(ballot.voter)
    return days


def defused(value: object) -> object:
    match value:
        case str():
            return defuse(value)
        case dict():
            return {defused(key): defused(item) for key, item in value.items()}
        case list() | tuple():
            return [defused(item) for item in value]
        case _:
            return value
