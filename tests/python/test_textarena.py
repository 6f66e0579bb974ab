import copy

import pytest
import textarena as ta
from playing import finish, scripted
from textarena.agents.wrappers import AnswerTokenAgentWrapper
from textarena.wrappers import (
    ActionFormattingWrapper,
    ClipCharactersActionWrapper,
    LLMObservationWrapper,
    SimpleRenderWrapper,
)

import wolfmoot
from wolfmoot.textarena import register

IDS = register()


def reply(env):
    return scripted(env.game)


def test_every_ruleset_is_registered_and_twice_is_harmless():
    assert register() == IDS == [f"Wolfmoot-{name}-v0" for name in wolfmoot.rulesets()]


def test_a_file_is_registered_unless_its_name_is_taken(tmp_path):
    for name in ("hushed", "town"):
        (tmp_path / f"{name}.toml").write_text('name = "hushed"\nspeeches = 1\n')
    env = ta.make(register(tmp_path / "hushed.toml")[-1])
    env.reset(num_players=1)
    assert env.game.view["rules"] == "hushed"
    with pytest.raises(ValueError, match="already registered"):
        register(tmp_path / "town.toml")


@pytest.mark.parametrize("version", ["", "-train"])
def test_it_plays_the_same_game_with_the_same_prompts(version):
    theirs, ours = ta.make(f"Wolfmoot-mafia-v0{version}"), wolfmoot.Env("mafia", house=False)
    for env in (theirs, ours):
        env.reset(num_players=6, seed=2)
    branch = copy.deepcopy(theirs)
    assert theirs.close()[0] is None
    assert finish(theirs, reply) == finish(ours) == finish(branch, reply)
    assert theirs.close() == ours.close()


def test_one_player_meets_the_house_as_player_0():
    env = ta.make("Wolfmoot-town-v0", role="seer")
    env.reset(num_players=1, seed=1)
    assert {player for player, _, _ in finish(env, reply)} == {0}
    rewards, details = env.close()
    assert (list(rewards), details[0]["role"]) == ([0], "seer")
    with pytest.raises(ValueError, match="num_players=1"):
        env.reset(num_players=8)


def test_their_agents_and_wrappers_play_it(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    env = ta.make("Wolfmoot-mafia-v0-raw")
    for wrapper in (
        LLMObservationWrapper,
        ActionFormattingWrapper,
        ClipCharactersActionWrapper,
        SimpleRenderWrapper,
    ):
        env = wrapper(env)

    class Scripted(ta.Agent):
        system_prompt = ""

        def __call__(self, observation):
            # Their wrapper's history holds the whole prompt, and the rules only once.
            assert all(line in observation for line in env.prompt.split("\n"))
            assert observation.count("You are playing Werewolf") == 1
            return f"Let me think. ### Final Answer {reply(env)}"

    agent, done = AnswerTokenAgentWrapper(Scripted()), False
    env.reset(num_players=6, seed=1)
    while not done:
        done, info = env.step(agent(env.get_observation()[1]))
        assert info["outcome"] == "played"
    assert set(env.close()[0]) == set(range(6))


def test_a_step_before_reset_is_refused():
    with pytest.raises(RuntimeError, match="call reset"):
        ta.make("Wolfmoot-mafia-v0").step("Hello")
