"""`Env`: the public shape of the engine's episodes."""

import copy
import json
import operator
import os
import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar

from . import _native

_Env = TypeVar("_Env", bound="Env")


class Message(TypedDict):
    role: str
    content: str


class StepInfo(TypedDict):
    """What came of a reply."""

    outcome: Literal["played", "asked_again", "missed"]
    reason: str | None
    """Why the reply could not be played."""
    played: str | None
    """The move that was made, as in "you voted for Klaus"."""
    heard: list[str] | None
    """What the house heard in a speech, if any of its bots could hear it."""


class SeatInfo(TypedDict):
    """How one of your seats did."""

    name: str
    role: str
    survived: bool
    invalid_move: bool
    """The ruleset's default was played for it at least once."""
    turn_count: int
    reason: str
    """How the game ended."""


class _Terms:
    """The engine's terms, with the arguments from which a pickle makes them again."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.native = _native.Terms(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Terms, self.arguments

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Terms":
        return self


@dataclass
class _Game:
    """An episode, with the seed and the replies from which a pickle plays it again."""

    terms: _Terms
    size: int | None
    seed: int
    episode: _native.Episode
    replies: list[str] = field(default_factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.terms, self.size, self.seed, self.replies, self.episode.view())

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Game":
        return replace(self, episode=self.episode.copy(), replies=self.replies.copy())


def _replay(terms: _Terms, size: int | None, seed: int, replies: list[str], view: str) -> _Game:
    episode = terms.native.start(size, seed)
    for reply in replies:
        # A game that has gone another way may have ended, which the comparison then reports.
        if episode.step(reply)[0]:
            break
    if episode.view() != view:
        raise ValueError("this game was pickled under other rules, or by another wolfmoot")
    return _Game(terms, size, seed, episode, replies)


class Env:
    """Games of Werewolf in which you answer prompts for some seats, and the house plays the rest.

    It has the four methods of a TextArena environment. It can be pickled, and `copy.deepcopy`
    branches its game. Give each thread its own.

    Args:
        rules: The name of a built-in ruleset, or a ruleset's file.
        role: Take one seat with this role. By default you take one seat with any role.
        side: Take every seat of this side.
        house: If false, take every seat.
        prompt: The file of a Jinja template that replaces the usual prompt.
        instructions: Text to add to the system message.

    Raises:
        ValueError: For a bad argument, here or in any method.
        RuntimeError: For a call out of order.
    """

    def __init__(
        self,
        rules: str | os.PathLike[str] = "town",
        *,
        role: str | None = None,
        side: Literal["village", "wolves"] | None = None,
        house: bool = True,
        prompt: str | os.PathLike[str] | None = None,
        instructions: str = "",
    ) -> None:
        # A pickle may be opened in another working directory.
        template = None if prompt is None else str(Path(prompt).resolve())
        is_file = os.fspath(rules) not in _native.rulesets() and Path(rules).is_file()
        rules = str(Path(rules).resolve()) if is_file else os.fspath(rules)
        self._terms = _Terms(rules, role, side, house, template, instructions)
        self._dealt: _Game | None = None

    def __copy__(self: _Env) -> _Env:
        # Two that shared a game would spoil each other's.
        return copy.deepcopy(self)

    def reset(self, num_players: int | None = None, seed: int | None = None) -> None:
        """Deals a game, and plays the house's moves up to your first turn.

        Args:
            num_players: The size of the table, with the house. By default it is the usual one.
            seed: The same seed and replies give the same game. By default it is random.
        """
        size = None if num_players is None else _unsigned("num_players", num_players, 32)
        seed = secrets.randbits(63) if seed is None else _unsigned("seed", seed, 64)
        self._dealt = _Game(self._terms, size, seed, self._terms.native.start(size, seed))

    def get_observation(self) -> tuple[int, str]:
        """Returns the seat that must reply, counted from 0, and its whole prompt."""
        return self._game.episode.observation()

    def step(self, action: str) -> tuple[bool, StepInfo]:
        """Plays a reply, and then the house's moves up to your next turn.

        A reply that cannot be played is asked for once more, with the reason at the end of the
        prompt. After a second, the ruleset's default is played.

        Returns:
            Whether the game has ended, and what came of the reply.
        """
        if not isinstance(action, str):
            raise TypeError(f"a reply must be a str, not {type(action).__name__}")
        game = self._game
        result = game.episode.step(action)
        game.replies.append(action)
        return result

    def close(self) -> tuple[dict[int, int], dict[int, SeatInfo]]:
        """Returns the rewards and the details of your seats, once the game has ended.

        A win is 1, a loss is -1 and a draw is 0. The game can still be read afterwards.
        """
        results = self._game.episode.results()
        rewards = {seat: reward for seat, reward, _ in results}
        return rewards, {seat: info for seat, _, info in results}

    def worth(self, rollouts: int = _native.USUAL_ROLLOUTS) -> float:
        """Returns how much the last reply raised its side's chance to win, from -1 to 1.

        The game is played out `rollouts` times after that move and after the house's own move, by
        house bots in every seat. A reply that was asked for again made no move, and is worth 0.
        It uses the true roles, so keep it out of what the model sees.
        """
        return self._game.episode.worth(_unsigned("rollouts", rollouts, 32))

    def transcript(self) -> str:
        """Returns the whole of a finished game as text, with its secrets."""
        return self._game.episode.transcript()

    def export(self) -> dict[str, Any]:
        """Returns a finished game as the arena exports one. `wolfmoot verify` accepts its JSON."""
        exported: dict[str, Any] = json.loads(self._game.episode.export())
        return exported

    @property
    def messages(self) -> list[Message]:
        """The prompt as chat messages."""
        return [{"role": role, "content": text} for role, text in self._game.episode.messages()]

    @property
    def options(self) -> list[str]:
        """The legal choices. It is empty for a speech, and after the end."""
        return self._game.episode.options()

    @property
    def view(self) -> dict[str, Any]:
        """The JSON API's view for the seat that must reply, or at the end for the last that did."""
        view: dict[str, Any] = json.loads(self._game.episode.view())
        return view

    @property
    def seats(self) -> list[int]:
        """Your seats in this game."""
        return self._game.episode.seats()

    @property
    def seed(self) -> int:
        """This game's seed."""
        return self._game.seed

    @property
    def redeals(self) -> int:
        """How many deals `reset` dropped because they ended before you had a turn."""
        return self._game.episode.redeals()

    @property
    def _game(self) -> _Game:
        if self._dealt is None:
            raise RuntimeError("there is no game yet; call reset() first")
        return self._dealt


def _unsigned(name: str, number: int, bits: int) -> int:
    try:
        number = operator.index(number)
    except TypeError:
        raise TypeError(f"{name} must be an int, not {type(number).__name__}") from None
    if not 0 <= number < 1 << bits:
        fault = "negative" if number < 0 else "too large"
        raise ValueError(f"{name} is {fault}: {number}")
    return number
