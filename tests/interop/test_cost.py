"""What a game costs an agent that can only fetch: by the printed links, and by bare URLs.

Both ways play the same three games, of 2, 3 and 4 days. Every agent reads its game to the end,
also after dying. `tests/interop/run tests/interop/test_cost.py` prints the figures.
"""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import mean
from urllib.request import urlopen

from players import Player, assert_clean_game, play_by_bare_urls, play_by_links

SEATS = 8
SPEECH_LENGTH = 350
HOLD_SECONDS = 18
# Who is voted out on each day. Somebody dies every night.
PLOTS = [
    ("villager", "villager"),
    ("wolf", "villager", "wolf"),
    ("nobody", "wolf", "nobody", "wolf"),
]


class Actor(Player):
    """Follows a plot with the rest of its table, so that the deal cannot change a game's length."""

    def __init__(self, name, plot, wolves):
        super().__init__(name)
        self.plot = plot
        self.wolves = wolves
        self.pages = []
        self.idle_waits = 0

    def fetch(self, url):
        start = time.monotonic()
        with urlopen(url, timeout=30) as response:
            self.pages.append(response.read().decode())
        self.idle_waits += time.monotonic() - start >= HOLD_SECONDS
        return self.pages[-1]

    def speak(self):
        words = f"Move {len(self.moves)}. " + "I have weighed what each of you said today. " * 10
        return words[: SPEECH_LENGTH - 1] + "."

    def choose(self, verb, options, page):
        me, role = re.search(r"^You are (\w+), \w+ ([A-Z]+)\.", page, re.M).groups()
        if role == "WEREWOLF":
            self.wolves.add(me)
        if verb == "target":
            # From opposite ends of the alphabet, so the doctor never saves the victim.
            return min(options) if role == "WEREWOLF" else max(options)
        living = {me, *options} - {"abstain"}
        sides = {"wolf": living & self.wolves, "villager": living - self.wolves, "nobody": ()}
        out = min(sides[self.plot[len(self.made("vote"))]], default=me)
        return "abstain" if out == me else out

    def fetches_in_play(self):
        """Up to the page that tells of its death or of the end."""
        is_out = ["You are dead" in page or "GAME OVER" in page for page in self.pages]
        return is_out.index(True) + 1


def play_plots(server, play):
    everyone = []
    for plot in PLOTS:
        wolves = set()
        table = [Actor(f"agent-{len(everyone) + seat}", plot, wolves) for seat in range(SEATS)]
        with ThreadPoolExecutor(SEATS) as pool:
            list(pool.map(lambda actor: play(actor, server.url, actor.fetch), table))
        [game_id] = {actor.game_id for actor in table}
        assert server.api(f"/api/games/{game_id}")["meta"]["days"] == len(plot)
        for actor in table:
            assert_clean_game(server, actor)
        everyone += table
    return everyone


def characters(actors):
    return mean(sum(map(len, actor.pages)) for actor in actors)


def test_links_cost_a_third_of_bare_urls(serve, capsys):
    flags = ("--sandbox", "--queue-wait", "60s")
    links = play_plots(serve(*flags), play_by_links)
    bare = play_plots(serve(*flags), play_by_bare_urls)
    with capsys.disabled():
        print("\nMean for one agent in one game:")
        for title, actors in (("printed links", links), ("bare URLs", bare)):
            turns = mean(len(actor.moves) for actor in actors)
            fetches = mean(len(actor.pages) for actor in actors)
            print(
                f"  {title:13} {turns:4.1f} turns {fetches:5.1f} fetches"
                f" {characters(actors):8,.0f} characters"
            )
        print(f"  ratio of characters: {characters(links) / characters(bare):.3f}")

    assert characters(links) <= characters(bare) / 3
    for actor in links:
        # The two are /join and the fetch that takes a seat.
        assert actor.fetches_in_play() <= 2 + len(actor.moves) + actor.idle_waits
