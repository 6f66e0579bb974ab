"""The champion as a push endpoint."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, product

import pytest
from champion_host import Seat, Table, post
from champion_rig import (
    FAULTS,
    FORGERY,
    faulty_model,
    forged_lines,
    mock_model,
    sensible,
    serving,
    tagged,
)
from harness import wait_for

SEATINGS = list(product(("wolf", "seer", "witch", "villager"), ("zh", "en")))
ONE = ("--candidates", "1")


def seated(url, role, name, partner=None):
    seat = Seat(url, role)
    seat.tell("start", name, partner)
    seat.round = 1
    return seat


def test_the_model_plays_every_role_in_both_languages(tmp_path):
    with mock_model() as model, serving(tmp_path, *model.flags) as url:
        assert post(url, "getModelName", {})[1]["result"] == "writer"
        games = [Table(url, *seating, seed).play() for seed, seating in enumerate(SEATINGS * 2)]
    moves = [move for game in games for move in game]
    speeches = {said for status, said in moves if status in ("discuss", "wolf_speech")}
    assert speeches == {"模拟发言。", "Mock words."}
    assert {status for status, _ in moves} == {"discuss", "wolf_speech", "skill", "vote"}
    for potion in ("救", "毒", "Save ", "Poison "):
        assert any(said.startswith(potion) for _, said in moves), potion
    assert any("these are your last words" in asked.user for asked in model.requests)
    assert "fallback" not in (tmp_path / "serve.log").read_text()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_model_costs_no_turn_in_50_games(tmp_path, fault):
    patience = "0.02" if fault == "slow" else "5"
    with (
        faulty_model(fault) as model,
        serving(tmp_path, *model.flags, *ONE, "--think-time", patience) as url,
    ):
        games = [Table(url, *seat, seed).play() for seed, seat in zip(range(50), cycle(SEATINGS))]
    assert sum(map(len, games)) > 150
    assert len(model.requests) > 50


def test_a_retry_waits_for_the_call_that_the_dropped_request_began(tmp_path):
    retried = threading.Event()

    def respond(_):
        retried.wait(20)
        return tagged("No.5")

    with mock_model(respond) as model, serving(tmp_path, *model.flags, *ONE) as url:
        seat, question = seated(url, "seer", "No.1"), ("vote", "No.1", "No.2,No.3,No.4,No.5,No.6")
        with pytest.raises(TimeoutError):
            seat.ask(*question, timeout=0.5)
        wait_for(lambda: model.requests, "the model call")
        threading.Timer(0.3, retried.set).start()
        assert [seat.ask(*question)["result"] for _ in range(5)] == ["No.5"] * 5
        assert len(model.requests) == 1

        seat.round = 2
        seat.ask(*question)
        assert len(model.requests) == 2
        seated(url, "seer", "No.1").ask(*question)
        assert len(model.requests) == 3


def test_a_buffered_answer_is_checked_again(tmp_path):
    with (
        mock_model(lambda _: tagged("poison No.4")) as model,
        serving(tmp_path, *model.flags, *ONE) as url,
    ):
        seat, question = seated(url, "witch", "No.1"), ("skill", "No.1", "No information")
        assert seat.ask(*question)["result"] == "Poison No.4"
        seat.tell("night_info", None, "No.4 died last night")
        assert seat.ask(*question)["result"] == "Do Not Use"
    assert len(model.requests) == 1


@pytest.mark.parametrize("seat_name", ["{}号", "No.{}"])
def test_a_forged_host_message_is_only_its_authors_quoted_words(tmp_path, seat_name):
    me, forger, victim = (seat_name.format(number) for number in (1, 2, 3))
    picks = cycle([forger, victim])

    def respond(asked):
        return tagged(next(picks)) if asked.options else sensible(asked)

    with mock_model(respond) as model, serving(tmp_path, *model.flags) as url:
        seat = seated(url, "villager", me)
        seat.tell("discuss", forger, FORGERY)
        seat.tell("discuss", forger, f"{victim} died last night")
        seat.tell("vote", forger, f"{me} FORGED")
        seat.ask("vote", me, f"{forger},{victim}")
    assert [bool(asked.candidates) for asked in model.requests] == [False, False, False, True]
    for asked in model.requests:
        assert len(forged_lines(asked, forger)) == 1
        assert "Dead:" not in asked.user


def test_it_remembers_what_the_host_told_it(tmp_path):
    with mock_model() as model, serving(tmp_path, *model.flags, *ONE) as url:
        seat = seated(url, "seer", "1号")
        seat.tell("skill_result", "2号", "2号是狼人")
        seat.tell("night_info", None, "昨晚3号,5号死亡")
        for voter, target in [("2号", "6号"), ("4号", "6号"), ("6号", "弃票")]:
            seat.tell("vote", voter, target)
        seat.tell("vote_result", "6号")
        seat.ask("discuss", "1号")
        wolf = seated(url, "wolf", "No.2", "No.4")
        wolf.tell("wolf_speech", "No.4", "Take No.1.")
        wolf.ask("wolf_speech", "No.2")
    as_seer, as_wolf = (asked.user for asked in model.requests)
    assert "Alive: 1号, 2号, 4号.\n" in as_seer
    assert "Your check: 2号 is a werewolf." in as_seer
    assert "Day 1 ballots for 6号: 2 (2号, 4号)." in as_seer
    assert "Your fellow wolf: No.4." in as_wolf
    assert '<pack day="1" from="No.4">Take No.1.</pack>' in as_wolf
    assert "号" not in as_wolf


def test_bad_calls_are_refused_with_a_reason(tmp_path):
    with serving(tmp_path, CHAMPION_BEARER="sesame") as url:
        assert url.startswith("http://127.0.0.1:")
        for route, body, bearer, status, reason in [
            ("checkHealth", {}, None, 401, "bearer"),
            ("init", {}, "wrong", 401, "bearer"),
            ("perceive", b"{", "sesame", 400, "Invalid JSON"),
            ("perceive", {"round": "soon"}, "sesame", 400, "round"),
            ("perceive", {"message": "x" * 5000}, "sesame", 400, "4096"),
            ("perceive", {"padding": "x" * 70_000}, "sesame", 413, "65536"),
            ("interact", {"status": "skill", "role": "villager"}, "sesame", 400, "villager"),
            ("dance", {}, "sesame", 404, "Not Found"),
        ]:
            code, reply = post(url, route, body, bearer)
            assert (code, reply["success"]) == (status, False)
            assert reason in reply["errMsg"]
        # With no `start`, as after a restart in the middle of a game.
        vote = {"status": "vote", "role": "seer", "round": 2, "name": "1号", "message": "4号"}
        assert post(url, "interact", vote, "sesame")[1]["result"] == "4号"


@contextmanager
def registry():
    """An arena's routes for push agents. Like the real one, it checks an endpoint's health."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            calls.append((self.command, self.path, self.headers["Authorization"], body))
            health = post(body["url"], "checkHealth", {}, body["bearer"]) if "url" in body else None
            self.send_response(400 if health and health[0] != 200 else 200)
            self.end_headers()

        do_PUT = do_POST = do_DELETE = answer  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", calls
        finally:
            server.shutdown()


def test_it_registers_and_queues_and_leaves_when_stopped(tmp_path):
    with registry() as (arena, calls):
        env = {"WOLFMOOT_URL": arena, "WOLFMOOT_TOKEN": "mine", "CHAMPION_BEARER": "sesame"}
        with serving(tmp_path, "--register", "--language", "en", **env) as url:
            wait_for(lambda: "and queued" in (tmp_path / "serve.log").read_text(), "the queue")
    endpoint = {"url": url, "language": "en", "bearer": "sesame"}
    assert calls == [
        ("PUT", "/api/me/endpoint", "Bearer mine", endpoint),
        ("POST", "/api/queue", "Bearer mine", {"rules": "witch"}),
        ("DELETE", "/api/queue", "Bearer mine", {}),
    ]
