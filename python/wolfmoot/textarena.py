"""Our rulesets as TextArena environments. This module needs the `textarena` package."""

import os
from pathlib import Path
from typing import Any

import textarena as ta
from textarena.envs.registration import ENV_REGISTRY, register_with_versions

from . import Env, StepInfo, rulesets

Observation = list[tuple[int, str, Any]]


def register(*files: str | os.PathLike[str]) -> list[str]:
    """Registers the built-in rulesets and those in `files`, and returns their ids.

    `town` becomes `Wolfmoot-town-v0`, and a file is named by its stem. As with TextArena's own
    games, each id also has a `-train` version, and a `-raw` one with no wrapper.
    """
    wrappers = {"default": [WholePromptWrapper], "-train": [WholePromptWrapper]}
    ids = []
    for rules in [*rulesets(), *(str(Path(file).resolve()) for file in files)]:
        ids.append(f"Wolfmoot-{Path(rules).stem}-v0")
        # Registering twice is harmless, but TextArena still refuses two games with one id.
        if ids[-1] not in ENV_REGISTRY or ENV_REGISTRY[ids[-1]].kwargs != {"rules": rules}:
            Env(rules)  # A mistake in the file is raised now.
            register_with_versions(ids[-1], f"{__name__}:WolfmootEnv", wrappers, rules=rules)
    return ids


class WolfmootEnv(ta.Env):
    """An `Env` with TextArena's state and messages, which its wrappers read.

    With `num_players=1` the house plays the other seats, and `role` may pick yours. Otherwise you
    play them all. Players are numbered from 0 either way. The `Env` itself is `game`.
    """

    def __init__(self, rules: str, **arguments: Any) -> None:
        self.rules = rules
        self.arguments = arguments
        # Until `reset`, it is there to refuse a step.
        self.game = Env(rules)

    def reset(self, num_players: int, seed: int | None = None) -> None:
        is_alone = num_players == 1
        if not is_alone and self.arguments.keys() & {"role", "side"}:
            raise ValueError("a role is for num_players=1, and a side is for wolfmoot.Env")
        self.game = Env(self.rules, house=is_alone, **self.arguments)
        self.game.reset(None if is_alone else num_players, seed)
        self.players = {seat: player for player, seat in enumerate(self.game.seats)}
        self.lines_shown: dict[int, list[str]] = {}
        self.state = ta.State(len(self.players))
        names = [player["name"] for player in self.game.view["players"]]
        roles = {player: names[seat] for seat, player in self.players.items()}
        self.state.standard_resets(game_state={}, role_mapping=roles)
        self._ask()

    def step(self, action: str) -> tuple[bool, StepInfo]:
        done, info = self.game.step(action)
        self.state.logs.append((self.state.current_player_id, action))
        self.state.turn += 1
        if done:
            self.state.done = True
            rewards, details = self.game.close()
            self.state.rewards = {self.players[seat]: it for seat, it in rewards.items()}
            self.state.game_info = {self.players[seat]: it for seat, it in details.items()}
        else:
            self._ask()
        return done, info

    def _ask(self) -> None:
        """Sends the player who must reply the part of its prompt that its last one did not have."""
        seat, self.prompt = self.game.get_observation()
        player = self.state.current_player_id = self.players[seat]
        lines, shown = self.prompt.split("\n"), self.lines_shown.get(player)
        self.lines_shown[player] = lines
        pairs = enumerate(zip(lines, shown or [], strict=False))
        new = next((at for at, (line, old) in pairs if line != old), len(shown or []))
        kind = ta.ObservationType.GAME_MESSAGE if shown else ta.ObservationType.PROMPT
        self.state.add_observation("\n".join(lines[new:] or lines), kind, to_id=player)


class WholePromptWrapper(ta.ObservationWrapper):
    """Makes each observation the very prompt that the arena would give."""

    def observation(self, player_id: int, observation: Observation) -> str:
        prompt: str = self.env.prompt
        return prompt
