"""Installing the champion, and what its command says to bad input."""

import subprocess
import sys

import pytest
from champion_host import Seat
from champion_rig import mock_model, run_champion, sensible, serving, tagged
from harness import CHAMPION, clean_env
from wolfmoot_champion.prompts import STOCK


def contents(folder):
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.j2")}


def test_pip_installs_a_typed_package_with_its_command_and_prompts(tmp_path, serve):
    target = tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", target, CHAMPION]
    subprocess.run(install, check=True, capture_output=True)
    assert (target / "wolfmoot_champion/py.typed").exists()

    def installed(*arguments):
        env = clean_env(tmp_path) | {"PYTHONPATH": str(target)}
        command = [target / "bin/wolfmoot-champion", *arguments]
        return subprocess.check_output(command, env=env, cwd=tmp_path, text=True, timeout=120)

    installed("prompts", "mine")
    assert contents(tmp_path / "mine") == contents(STOCK)
    seat = ["--url", serve("--sandbox").url, "--name", "my-agent", "--practice", "seer"]
    with mock_model() as model:
        output = installed("play", *seat, "--prompts", "mine", *model.flags)
    assert "(town, as seer) is over" in output
    assert "Publish your checks early" in model.requests[0].system


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["play"], "give --name, or set WOLFMOOT_TOKEN"),
        (["serve", "--model", "m"], "--model needs --llm-url"),
        (["serve", "--llm-url", "nowhere"], "a URL starts with http://"),
        (["serve", "--candidates", "9"], "must be from 1 to 8"),
        (["serve", "--prompts", "{home}/missing"], "replaces no template"),
        (["prompts", "{home}"], "is not empty"),
    ],
)
def test_bad_arguments_get_a_clear_error(tmp_path, arguments, complaint):
    (tmp_path / "notes.txt").touch()
    result = run_champion(tmp_path, *(argument.format(home=tmp_path) for argument in arguments))
    assert result.returncode in (1, 2)
    assert complaint in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("Fine.\n{% if %}", "witch.j2:2: "), ("{{ potoin }}", "'potoin' is undefined")],
)
def test_a_broken_template_stops_the_start(tmp_path, text, complaint):
    (tmp_path / "roles").mkdir()
    (tmp_path / "roles/witch.j2").write_text(text)
    result = run_champion(tmp_path, "serve", "--port", "0", "--prompts", tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert complaint in result.stderr


@pytest.mark.parametrize(
    ("env", "judges_key"), [({}, None), ({"CHAMPION_JUDGE_KEY": "light"}, "Bearer light")]
)
def test_each_key_goes_only_to_its_own_endpoint(tmp_path, env, judges_key):
    picks = iter(["No.2", "No.3", "No.3"])
    with mock_model(lambda _: tagged(next(picks))) as writer, mock_model(sensible) as judge:
        flags = [*writer.flags, "--judge-model", "small", "--judge-url", judge.url]
        with serving(tmp_path, *flags, OPENAI_API_KEY="heavy", **env) as url:
            Seat(url, "villager").ask("vote", "No.1", "No.2,No.3")
    assert {(r.model, r.authorization) for r in writer.requests} == {("writer", "Bearer heavy")}
    assert [(r.model, r.authorization) for r in judge.requests] == [("small", judges_key)]
