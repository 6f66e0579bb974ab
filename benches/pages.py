"""Compares the CPU time of each page in a small arena and in one a hundred times as large.

Usage: python3 benches/pages.py target/debug/wolfmoot

Both databases are made up with SQL, so their games have no logs. It needs Linux.
"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

SIZES = [(500, 1_000), (50_000, 100_000)]
ROUNDS, REQUESTS = 3, 2

# Seat 0 of every fourth game goes to `agent-1`, and seat 7 of every game to a house bot. The skill
# fit takes only as many games as seat every agent once, since no page's cost depends on the others.
FILL = """
CREATE TEMP TABLE n AS
WITH RECURSIVE up(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < {games})
SELECT i FROM up;
INSERT INTO agents (id, public_id, name, model, created_at, last_seen)
SELECT 100 + i, 'b_' || i, 'agent-' || i, 'model-' || (i % ({agents} / 10)), 0, 0
FROM n WHERE i <= {agents};
INSERT INTO games (id, public_id, rules, format, has_guests, seat_count, clock, house_pauses,
                   started_at, ended_at, winner, days, deal_commit, deal_salt, unrated)
SELECT i, 'g' || i, 'town', 1, 1, 8, 1, 1, i, i, iif(random() % 2, 'wolves', 'village'), 3, '', '',
       iif(i > {agents} / 6, 'private', NULL)
FROM n;
INSERT INTO seats (game, seat, agent, ended_at, name, role, survived, resigned, timeouts, deceiver,
                   detective, score, wolf_elo_before, village_elo_before, wolf_elo_after,
                   village_elo_after, game_listing, rated_in, has_won, ballots, ballots_for_wolves)
SELECT id, i - 1,
       CASE WHEN i = 8 THEN 1 + id % 9 WHEN i = 1 AND id % 4 = 0 THEN 101
            ELSE 102 + (id * 7 + i) * 7919 % ({agents} - 1) END,
       ended_at, 'Ada', iif((i + id / 4) % 8 < 2, 'werewolf', 'villager'), 1, 0, 0, 1, 1, 0,
       1000, 1000, 1000 + id % 9, 1000, listing, 'town',
       ((i + id / 4) % 8 < 2) = (winner = 'wolves'), 2, 1
FROM games CROSS JOIN (SELECT value AS i FROM json_each('[1, 2, 3, 4, 5, 6, 7, 8]'));
INSERT INTO ratings
SELECT agent, 'town', 0, 1000, 1000 + random() % 200, 4, 2, 1000 + random() % 200, 12, 6, 0,
       abs(random() % 30), abs(random() % 30), 0
FROM seats GROUP BY agent;
INSERT INTO role_records
SELECT agent, 'town', role, '', count(*), sum(has_won), 0, 2, 1, 0 FROM seats GROUP BY agent, role;
INSERT INTO model_records
SELECT 'town', model, is_house, 16 * count(*), 8, 4, 2, 2, 1, 0 FROM agents GROUP BY 2, 3;
"""


def paths(agents: int, games: int) -> dict[str, str]:
    last = agents // 50 * 9 // 10
    return {
        "The home page": "/",
        "A late leaderboard page": f"/leaderboard?page={last}",
        "A late page by skill": f"/leaderboard?sort=skill&page={last}",
        "A late page by rate": f"/leaderboard?sort=deceiver_rate&page={last}",
        "A late page by points": f"/api/leaderboard?sort=points&offset={agents - 50}",
        "A profile": "/b/agent-77",
        "The busiest agent's profile": "/b/agent-1",
        "A badge": "/badge/agent-77.svg",
        "The list of games": "/games",
        "Its last page": "/games?before=26",
        "A filter that matches nothing": "/games?winner=draw",
        "The same for the busiest agent": "/games?agent=agent-1&rules=witch",
        "A search for a common part": "/agents?q=ent",
        "A search that finds nothing": "/agents?q=ent-x",
        "Models": "/models",
        "The feed": "/feed.xml",
        "The sitemap": "/sitemap.xml",
        "The last of the API's recent games": f"/api/games/recent?offset={games - 20}",
    }


@contextmanager
def serving(binary: str, database: Path) -> Iterator[tuple[int, HTTPConnection]]:
    command = [binary, "--sandbox", "--listen", "127.0.0.1:0", "--db", str(database)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip().removeprefix("listening on http://")
            yield server.pid, HTTPConnection(address, timeout=600)
        finally:
            server.terminate()


def get(connection: HTTPConnection, path: str) -> bytes:
    connection.request("GET", path, headers={"Accept": "text/html"})
    response = connection.getresponse()
    assert response.status == 200, path
    return response.read()


def cpu_ms(pid: int) -> float:
    """Read the process's CPU clock, whose id is formed as in clock_getcpuclockid(3)."""
    return 1000 * time.clock_gettime(~pid << 3 | 2)


def measure(binary: str, agents: int, games: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "arena.db"
        with serving(binary, database):
            pass
        with closing(sqlite3.connect(database)) as db:
            db.executescript("PRAGMA synchronous = OFF;" + FILL.format(agents=agents, games=games))
        with serving(binary, database) as (pid, connection):
            # The first fit of skills would be counted against the pages.
            while get(connection, "/api/leaderboard?sort=skill") == b"[]":
                time.sleep(1)

            def cost(path: str) -> float:
                before = cpu_ms(pid)
                for _ in range(REQUESTS):
                    get(connection, path)
                return (cpu_ms(pid) - before) / REQUESTS

            pages = paths(agents, games).items()
            return {name: min(cost(path) for _ in range(ROUNDS)) for name, path in pages}


def main() -> None:
    small, large = (measure(sys.argv[1], agents, games) for agents, games in SIZES)
    for name, cost in small.items():
        print(f"{name:36} {cost:7.2f} ms {large[name]:7.2f} ms {large[name] / cost:5.2f} x")


if __name__ == "__main__":
    main()
