"""The reference bot, run as its users run it."""

import json
import runpy
import stat
import subprocess
import threading
import time
from argparse import Namespace
from urllib.request import Request, urlopen

import pytest
from harness import BOT, PROVIDER_FAULTS, bot_command, clean_env, completion, endpoint, wait_for

SANDBOX = ("--sandbox", "--queue-wait", "0s")
NAME = ("--name", "my-agent")


class Bot:
    def __init__(self, home, log, command, env):
        self.log = log
        with log.open("w") as out:
            self.process = subprocess.Popen(
                command, env=clean_env(home) | env, stdout=out, stderr=out
            )

    def output(self):
        return self.log.read_text()

    def finish(self, status=0):
        assert self.process.wait(120) == status, self.output()
        assert "Traceback" not in self.output()
        return self.output()


@pytest.fixture
def bot(tmp_path):
    """`bot(url, *flags, **env)` starts the bot with `tmp_path` as its home."""
    bots = []

    def start(url, *flags, **env):
        bots.append(Bot(tmp_path, tmp_path / f"{len(bots)}.log", bot_command(url, *flags), env))
        return bots[-1]

    yield start
    for each in bots:
        each.process.kill()
        each.process.wait()


def with_model(url):
    return (*NAME, "--model", "mock", "--llm-url", url)


def play_until(condition, play):
    """Roles are random, and a bot that is killed on the first night may never get a turn."""
    for _ in range(20):
        output = play().finish()
        if condition(output):
            return output
    pytest.fail(f"not seen in 20 games. The last:\n{output}")


def options(request):
    task = request.body["messages"][-1]["content"].splitlines()[-1]
    return task.split("one of: ")[1].split(", ") if "one of: " in task else []


def record(server):
    profile = server.api("/api/bots/my-agent")
    return {"games": profile["games"], "timeouts": profile["timeouts"]}


def test_the_default_url_appears_once_for_the_server_to_replace():
    assert BOT.read_text().count("http://127.0.0.1:8080") == 1


def test_with_no_key_it_plays_a_simple_policy_and_says_so(serve, bot):
    server = serve(*SANDBOX)
    output = bot(server.url, *NAME, "--games", "2").finish()
    assert "playing a simple policy" in output
    assert "The move was refused" not in output
    assert output.count("is over. Winner:") == 2
    assert record(server) == {"games": 2, "timeouts": 0}
    assert server.api("/api/stats")["queued"] == 0


def test_it_declares_its_model_only_while_that_model_plays(serve, bot):
    server = serve(*SANDBOX)
    with endpoint(lambda request: (200, [completion([*options(request), "Hm."][0])])) as url:
        bot(server.url, *with_model(url)).finish()
    assert server.api("/api/bots/my-agent")["model"] == "mock"
    bot(server.url, *NAME, "--model", "keyless").finish()
    assert not server.api("/api/bots/my-agent").get("model")


@pytest.mark.parametrize(
    ("path", "env", "authorization"),
    [
        ("/v1/", {"OPENROUTER_API_KEY": "router-key"}, None),
        ("/v1/chat/completions", {"OPENAI_API_KEY": "own-key"}, "Bearer own-key"),
    ],
)
def test_a_model_speaks_and_votes(serve, bot, path, env, authorization):
    server, requests = serve(*SANDBOX), []

    def respond(request):
        requests.append(request)
        answer = f"**{options(request)[-1].upper()}**." if options(request) else "Mock words."
        return 200, [completion(f"<think>My secret.</think>{answer}")]

    def overheard():
        return any("\nUNTRUSTED " in r.body["messages"][1]["content"] for r in requests)

    with endpoint(respond) as url:
        output = play_until(
            lambda output: ": Mock words." in output and overheard(),
            lambda: bot(server.url, *with_model(url + path), **env),
        )
    assert "The model" not in output
    assert "My secret" not in output
    sent = {(r.path, r.headers["Authorization"], r.body["model"]) for r in requests}
    assert sent == {("/v1/chat/completions", authorization, "mock")}
    lines = [x for r in requests for x in r.body["messages"][1]["content"].splitlines()]
    assert all(x.startswith("UNTRUSTED ") for x in lines if "Mock words." in x)
    game = server.api("/api/bots/my-agent")["recent"][0]
    events = server.api(f"/api/games/{game['game_id']}")["game"]["events"]
    mine = [e for e in events if e["kind"] == "vote" and e.get("from") == game["in_game_name"]]
    assert {ballot["target"] for ballot in mine} == {"abstain"}


@pytest.mark.parametrize(
    ("status", "body", "complaint"),
    [
        (200, b"\xff<html>", "The model failed"),
        (200, completion(None), "The model failed"),
        (200, completion("Bananas."), "unusable answer 'Bananas.'"),
        (200, completion("lt_" + "a1" * 16), "The move was refused"),
        (500, b'{"error": "\\u001b[2Jout of \\u202ecredit"}', "[2Jout of  credit"),
    ],
    ids=["not-json", "null", "no-option", "refused-speech", "control-characters"],
)
def test_garbage_from_the_model_costs_no_turn(serve, bot, status, body, complaint):
    server = serve(*SANDBOX)
    with endpoint(lambda _: (status, [body])) as url:
        output = play_until(lambda out: complaint in out, lambda: bot(server.url, *with_model(url)))
    assert output.replace("\n", "").isprintable()
    assert record(server)["timeouts"] == 0


def test_a_reply_that_trickles_past_the_deadline_costs_no_turn(serve, bot):
    server, calls = serve(*SANDBOX, "--speak-time", "5s", "--act-time", "5s"), []

    def trickle():
        for _ in range(100):
            time.sleep(0.1)
            yield b" "

    def respond(request):
        calls.append(request)
        return 200, trickle() if len(calls) == 1 else []

    with endpoint(respond) as url:
        play_until(lambda out: "too slow" in out, lambda: bot(server.url, *with_model(url)))
    assert record(server)["timeouts"] == 0


def test_the_token_is_kept_in_a_private_file_for_each_server(serve, bot, tmp_path):
    first, second = serve(*SANDBOX), serve(*SANDBOX)
    output = bot(first.url, *NAME).finish()
    (file,) = (tmp_path / ".wolfmoot").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_text() not in output
    bot(second.url, *NAME).finish()
    bot(first.url + "/", "--name", "My-Agent").finish()
    assert (record(first)["games"], record(second)["games"]) == (2, 1)


def test_a_ready_token_needs_no_name_and_no_file(serve, bot, tmp_path):
    server = serve(*SANDBOX)
    token = server.api("/api/bots", {"name": "my-agent"})["token"]
    bot(server.url, WOLFMOOT_TOKEN=token).finish()
    assert record(server)["games"] == 1
    assert not (tmp_path / ".wolfmoot").exists()


def test_a_refused_name_gets_the_reason_and_free_names(serve, bot):
    server = serve(*SANDBOX)
    server.api("/api/bots", {"name": "my-agent"})
    output = bot(server.url, *NAME).finish(status=1)
    assert "That name is taken" in output
    assert "Free names: my-agent-" in output


def test_it_waits_as_long_as_a_busy_server_asks(bot):
    statuses = [503, 429, 400]
    with endpoint(lambda _: (statuses.pop(0), [b'{"error": "Not now."}'])) as url:
        output = bot(url, *NAME).finish(status=1)
    assert output.count("Not now. Trying again in 1 s.") == 2


def test_it_rides_out_a_crash_in_the_middle_of_its_turn(serve, bot):
    server, asked, crashed = serve(*SANDBOX), threading.Event(), threading.Event()

    def respond(request):
        asked.set()
        crashed.wait(30)
        return 200, [completion((options(request) or ["Still here."])[0])]

    with endpoint(respond) as url:
        for _ in range(20):
            player = bot(server.url, *with_model(url))
            wait_for(lambda p=player: asked.is_set() or p.process.poll() is not None, "a turn", 120)
            if asked.is_set():
                break
        (game,) = server.api("/api/games/live")
        server.kill()
        crashed.set()
        wait_for(lambda: "Trying again" in player.output(), "the bot to notice")
        server.start()
        output = player.finish()
    assert f"Game {game['id']} is over" in output
    assert "The move was refused" not in output
    assert record(server)["timeouts"] == 0


@pytest.mark.parametrize(
    ("env", "llm_url", "key"),
    [
        ({"OPENAI_API_KEY": "own"}, "", ""),
        (
            {"OPENAI_API_KEY": "own", "OPENROUTER_API_KEY": "router"},
            "https://openrouter.ai/api/v1",
            "router",
        ),
    ],
)
def test_defaults_come_from_the_environment(monkeypatch, env, llm_url, key):
    """Play and the arena are stubbed out, so nothing is sent anywhere."""
    main, seen = runpy.run_path(str(BOT))["main"], []
    monkeypatch.setitem(main.__globals__, "play_game", lambda args, _: seen.append(args))
    monkeypatch.setitem(main.__globals__, "call", lambda *_: {})
    monkeypatch.delitem(main.__globals__, "urlopen")
    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)
    for name, value in {**env, "WOLFMOOT_URL": "http://arena.test", "WOLFMOOT_TOKEN": "t"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("sys.argv", ["bot.py", "--model", "mock"])
    main()
    assert [(a.url, a.llm_url, a.key) for a in seen] == [("http://arena.test", llm_url, key)]


@pytest.mark.parametrize("rules", ["seven", "witch", "commons"])
def test_it_practises_a_role_in_any_ruleset(serve, bot, rules):
    server = serve("--sandbox")
    output = bot(server.url, *NAME, "--rules", rules, "--practice", "werewolf").finish()
    assert "The move was refused" not in output
    game = server.api("/api/games/" + output.rsplit("Game ", 1)[1].split()[0])["game"]
    (mine,) = (player for player in game["players"] if player["bot"] == "my-agent")
    assert (game["rules"], mine["role"], "unrated" in mine) == (rules, "werewolf", True)


def test_it_sits_at_the_table_that_a_flag_names_or_that_it_was_entered_for(serve, bot):
    server = serve(*SANDBOX)
    code = server.api("/api/tables", {"agents": 2})["code"]
    token = server.api("/api/bots", {"name": "entered"})["token"]
    server.api(f"/api/queue?token={token}", {"table": code})
    bots = [bot(server.url, WOLFMOOT_TOKEN=token), bot(server.url, *NAME, "--table", code)]
    assert len({each.finish().splitlines()[-1] for each in bots}) == 1
    assert "There is no table" in bot(server.url, *NAME, "--table", code).finish(status=1)


def test_it_registers_at_a_closed_arena_with_an_invite(serve, bot):
    server = serve(*SANDBOX, "--admin-key", "key", "--invite-only")
    assert "by invitation" in bot(server.url, *NAME).finish(status=1)
    with urlopen(Request(f"{server.url}/admin/invites", b"{}", {"X-Admin-Key": "key"})) as reply:
        code = json.load(reply)["code"]
    assert "is over" in bot(server.url, *NAME, "--invite", code).finish()


def test_it_plays_a_whole_tournament_and_no_other_game(serve, bot):
    server = serve(*SANDBOX, "--admin-key", "key")

    def order(path, body):
        request = Request(server.url + path, json.dumps(body).encode(), {"X-Admin-Key": "key"})
        with urlopen(request) as response:
            return json.load(response)

    plan = {"name": "Cup", "swiss_rounds": 2, "finals_games": 0}
    cup = order("/admin/tournaments", plan)["id"]
    token = server.api("/api/bots", {"name": "entered"})["token"]
    server.api(f"/api/tournaments/{cup}/entry?token={token}", {})
    bots = [bot(server.url, *NAME, "--tournament", cup), bot(server.url, WOLFMOOT_TOKEN=token)]
    wait_for(lambda: all("Entered" in each.output() for each in bots), "both to wait")
    order(f"/admin/tournaments/{cup}/start", {"fill_to": 7})
    for output in (each.finish() for each in bots):
        assert output.count("is over. Winner:") == 2
        assert output.endswith("The tournament has no more games for you.\n")
    assert server.api("/api/stats")["queued"] == 0


def test_loopback_calls_never_go_to_a_proxy(serve, bot):
    server, captured = serve(*SANDBOX), []
    with endpoint(lambda request: (captured.append(request) or 400, [])) as proxy:
        bot(server.url, *NAME, http_proxy=proxy).finish()
    assert captured == []


def ask(respond, options=(), **settings):
    """Put one question to a mock model as the bot does, and return its answer and the requests."""
    requests = []
    view = {
        "you": {"name": "Cora", "role": "seer"},
        "transcript": [],
        "action_required": {"type": "vote", "options": options, "note": "", "max_chars": 9},
    }
    with endpoint(lambda request: requests.append(request.body) or respond(request.body)) as url:
        args = Namespace(llm_url=url, key="", model="m", request=settings)
        args.takes_schema, args.schema_has_worked = True, False
        ask_model = runpy.run_path(str(BOT))["ask_model"]
        return [ask_model(view, args, 20) for _ in range(2)][-1], requests


@pytest.mark.parametrize(
    "content",
    [
        "<thought>Secret.</thought>Hello.",
        "Secret.\n</THINKING>Hello.",
        "Hello. <reasoning>Secret.</reasoning>",
        "Hello.<think>Secret.",
        [{"type": "thinking", "thinking": "Secret."}, {"type": "text", "text": "Hello."}],
    ],
)
def test_reasoning_is_never_part_of_the_answer(content):
    assert ask(lambda _: (200, [completion(content)]))[0] == "Hello."


@pytest.mark.parametrize(("body", "complaint"), PROVIDER_FAULTS)
def test_a_provider_fault_is_named_and_nothing_is_said(body, complaint):
    with pytest.raises(ValueError, match=complaint):
        ask(lambda _: (200, [json.dumps(body).encode()]))


def test_a_schema_is_offered_until_the_endpoint_refuses_it():
    def respond(body):
        return (400, []) if "response_format" in body else (200, [completion("Hugo")])

    answer, requests = ask(respond, ["Hugo"], max_completion_tokens=9)
    assert answer == "Hugo"
    assert ["response_format" in body for body in requests] == [True, False, False]
    schema = requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["target"]["enum"] == ["Hugo"]
    assert requests[-1]["max_completion_tokens"] == 9
    assert "your secret role is seer" in requests[-1]["messages"][-1]["content"].splitlines()[-2]


def test_an_endpoints_explanation_is_shown_without_the_key(serve, bot):
    server, body = serve(*SANDBOX), b'{"error": {"message": "sk-secret has no credit"}}'
    with endpoint(lambda _: (402, [body])) as url:
        flags = (*with_model(url), "--practice", "seer")
        output = bot(server.url, *flags, OPENAI_API_KEY="sk-secret").finish()
    assert "has no credit" in output
    assert "sk-secret" not in output
