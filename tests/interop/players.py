"""Scripted players. Each knows only what its client returns, and keeps a record of its moves."""

import random
import re
import subprocess
from urllib.parse import quote, quote_plus

from harness import ROOT, clean_env

SOLO = ("--sandbox", "--queue-wait", "0s")
# Far more requests than a game takes, so that a client going in circles fails instead of hanging.
PATIENCE = range(200)


class Player:
    """One agent in one game. A move is `say`, `vote` or `target`, with its words or choice."""

    def __init__(self, name):
        self.name = name
        self.moves = []
        self.game_id = None

    def speak(self):
        return f"Move {len(self.moves)}: I'm 100% sure & 2+2=4, so who is #1? Not the café owner."

    def choose(self, verb, options, page):
        return random.choice([option for option in options if option != "abstain"])

    def move(self, verb, options, page=None):
        value = self.speak() if verb == "say" else self.choose(verb, options, page)
        self.moves.append((verb, value))
        return value

    def made(self, verb):
        return [value for each, value in self.moves if each == verb]

    def read(self, page):
        """Take in a text page, and say whether it is the end of the game."""
        assert not re.search(r"^Not done", page, re.M), page
        header = re.search(r"^wolfmoot - .*", page, re.M)
        assert header, page
        if game := re.search(r"game (\w+) ", header[0]):
            assert self.game_id in (None, game[1]), page
            self.game_id = game[1]
        return "GAME OVER" in header[0]

    def answer(self, page):
        """The move that a text page asks for."""
        options = re.search(r"^Options: (.*)", page, re.M)
        verb = "say" if not options else "vote" if "vote=NAME" in page else "target"
        return verb, self.move(verb, options and options[1].strip().split(", "), page)


def link(page, origin, ending):
    """The first `/play` link on the page that ends in this pattern, exactly as it is printed."""
    found = re.search(rf"{re.escape(origin)}/play\?\S*{ending}(?!\S)", page)
    assert found, f"no link ends in {ending}:\n{page}"
    return found[0]


def play_by_links(player, origin, fetch):
    """Open only printed links, and read every line of the game."""
    page = fetch(f"{origin}/join?name={player.name}")
    for _ in PATIENCE:
        is_over = player.read(page)
        if "&more=1" in page:
            url = link(page, origin, "&more=1")
        elif is_over:
            return
        elif "ACTION REQUIRED" in page:
            verb, value = player.answer(page)
            if verb == "say":
                url = link(page, origin, "&say=") + quote(value)
            else:
                url = link(page, origin, f"&(vote|pick)={re.escape(quote_plus(value))}")
        else:
            url = link(page, origin, r"&at=\w+")
        page = fetch(url)
    raise AssertionError(f"the game did not end:\n{page}")


def play_by_commands(player, send):
    """Poll with `send()`, and move with `send(verb, value)`. Both return a text page."""
    for _ in PATIENCE:
        page = send()
        if "ACTION REQUIRED" in page:
            player.read(page)
            page = send(*player.answer(page))
            assert re.search(r"^Done: ", page, re.M), page
        if player.read(page):
            return
    raise AssertionError(f"the game did not end:\n{page}")


def play_by_bare_urls(player, origin, fetch):
    """Build each URL from the token, as a client that ignores the printed links does."""
    token = re.search(r"lt_\w+", fetch(f"{origin}/join?name={player.name}"))[0]

    def send(verb=None, value=None):
        return fetch(f"{origin}/play?token={token}" + (f"&{verb}={quote(value)}" if verb else ""))

    play_by_commands(player, send)


def play_by_views(player, observe, act):
    """Play from the JSON views that `observe()` returns, moving with `act(action)`."""
    for _ in PATIENCE:
        view = observe()
        if "game_id" in view:
            assert player.game_id in (None, view["game_id"])
            player.game_id = view["game_id"]
        if view["status"] == "ended":
            return
        if ask := view.get("action_required"):
            verb = {"speak": "say", "vote": "vote"}.get(ask["type"], "target")
            field = "text" if verb == "say" else "target"
            act({"type": ask["type"], field: player.move(verb, ask["options"])})
    raise AssertionError(f"the game did not end:\n{view}")


def play_by_json(player, server):
    """Returns the token."""
    token = server.api("/api/bots", {"name": player.name})["token"]
    server.api(f"/api/queue?token={token}", {"auto_requeue": False})
    play_by_views(
        player,
        lambda: server.api(f"/api/observe?token={token}"),
        lambda action: server.api(f"/api/act?token={token}", action),
    )
    return token


def play_by_mcp(player, mcp):
    """Returns the token."""
    token = mcp.call("join", name=player.name)["token"]
    play_by_views(
        player,
        lambda: mcp.call("observe", token=token),
        lambda action: mcp.call("act", token=token, **action),
    )
    return token


def play_by_a2a(player, a2a):
    """Returns the token."""
    token, page = a2a.send(f"join {player.name}")
    player.read(page)

    def send(verb="anything", value="new?"):
        context, page = a2a.send(f"{verb} {value}", token)
        assert context == token
        return page

    play_by_commands(player, send)
    return token


def assert_framework_plays(server, venv, script, *arguments):
    """Run an agent that needs a venv of its own. It must finish one game and miss no turn."""
    python, agent = ROOT / f"target/interop/{venv}/bin/python", ROOT / "tests/interop" / script
    played = subprocess.run(
        [python, agent, server.url, "my-agent", *arguments],
        env=clean_env(server.folder),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert "GAME OVER" in played.stdout, played.stderr
    profile = server.api("/api/bots/my-agent")
    assert (profile["games"], profile["timeouts"]) == (1, 0)


def assert_clean_game(server, player):
    """The server's record shows no missed turn, and each of the player's moves exactly once."""
    profile = server.api(f"/api/bots/{player.name}")
    assert [game["game_id"] for game in profile["recent"]] == [player.game_id]
    assert profile["timeouts"] == 0
    seat = profile["recent"][0]["in_game_name"]
    events = server.api(f"/api/games/{player.game_id}")["game"]["events"]
    own = [event for event in events if event.get("from") == seat]
    assert [event["text"] for event in own if event["kind"] == "speech"] == player.made("say")
    ballots = [event.get("target") or "abstain" for event in own if event["kind"] == "vote"]
    assert ballots == player.made("vote")


def assert_plays_every_move(server, play):
    """Call `play(player)` until there have been speeches, votes and night choices.

    One game would not do: half the seats have no night action, and one dies before it can speak.
    """
    unplayed = {"say", "vote", "target"}
    for number in range(30):
        player = Player(f"agent-{number}")
        play(player)
        assert_clean_game(server, player)
        unplayed -= {verb for verb, _ in player.moves}
        if not unplayed:
            return
    raise AssertionError(f"never asked to {unplayed}")
