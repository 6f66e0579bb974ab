"""Losing the machine: Litestream's copy, restored into an empty folder, plays on."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from harness import ROOT, Server, clean_env, wait_for

INSTALLED = ROOT / "target/interop/litestream/bin/litestream"
LITESTREAM = os.environ.get("LITESTREAM") or shutil.which("litestream") or INSTALLED
FLAGS = ("--sandbox", "--queue-wait", "0s")


@contextmanager
def replicating(server, replica):
    """Run Litestream beside the server, and kill both at the end."""
    command = [LITESTREAM, "replicate", server.folder / "town.db", replica]
    with (server.folder / "litestream.log").open("w") as log:
        process = subprocess.Popen(command, env=clean_env(server.folder), stdout=log, stderr=log)
    try:
        yield
    finally:
        process.kill()
        process.wait()
        server.kill()


def restore(replica, folder):
    """Restore into an empty folder, and return the database's path if there was a copy."""
    database = folder / "town.db"
    command = [LITESTREAM, "restore", "-o", database, replica]
    done = subprocess.run(command, env=clean_env(folder), capture_output=True, timeout=60)
    return database if done.returncode == 0 else None


def play(server, token, turns):
    """Play so many turns, or to the end of the game, and return the last view."""
    while True:
        view = server.api(f"/api/observe?wait=5&token={token}")
        due = view.get("action_required")
        if view["status"] == "ended" or (due and turns == 0):
            return view
        if due:
            target = next(iter(due["options"]), None)
            action = {"type": due["type"], "target": target, "text": "I wonder."}
            server.api(f"/api/act?token={token}", action)
            turns -= 1


def join(server, name, terms):
    token = server.api("/api/bots", {"name": name})["token"]
    server.api(f"/api/queue?token={token}", {"auto_requeue": False, **terms})
    return token


def test_a_restored_copy_has_the_ratings_and_resumes_the_live_games(serve, tmp_path_factory):
    server = serve(*FLAGS)
    replica = tmp_path_factory.mktemp("replica").as_uri()
    with replicating(server, replica):
        play(server, join(server, "veteran", {}), turns=1000)
        veteran = server.api("/api/bots/veteran")
        # A wolf lives through the first night, so each of these games waits for its agent.
        as_wolf = {"practice": True, "role": "werewolf"}
        tokens = [join(server, f"agent-{n}", as_wolf) for n in range(3)]
        views = [play(server, token, turns=1) for token in tokens]
        server.api("/api/bots", {"name": "the-last-write"})

        def has_caught_up():
            copy = restore(replica, tmp_path_factory.mktemp("probe"))
            return copy and b"the-last-write" in copy.read_bytes()

        wait_for(has_caught_up, "Litestream to copy the last write")
    shutil.rmtree(server.folder)

    successor = Server(tmp_path_factory.mktemp("successor"), *FLAGS)
    assert restore(replica, successor.folder)
    try:
        successor.start()
        restored = successor.api("/api/bots/veteran")
        assert (restored["games"], restored["elo"]) == (1, veteran["elo"])
        for token, before in zip(tokens, views, strict=True):
            assert play(successor, token, turns=0)["transcript"] == before["transcript"]
            assert play(successor, token, turns=1000)["game_id"] == before["game_id"]
    finally:
        successor.stop()
