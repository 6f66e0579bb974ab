-- Times are epoch milliseconds. Days are UTC days since the epoch.

CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

CREATE TABLE agents (
    id INTEGER PRIMARY KEY,
    public_id TEXT NOT NULL,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- SHA-256 of the token. House bots and retired agents have none.
    token_hash BLOB UNIQUE,
    is_house INTEGER NOT NULL DEFAULT 0,
    owner TEXT,
    model TEXT,
    bio TEXT,
    referred_by INTEGER REFERENCES agents,
    referrals INTEGER NOT NULL DEFAULT 0,
    -- A keyed hash of the address that registered it.
    address BLOB,
    is_loopback INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    last_seen INTEGER NOT NULL,
    -- What it queues for, and whether a poll after a game queues it again.
    rules TEXT NOT NULL DEFAULT 'town',
    auto_requeue INTEGER NOT NULL DEFAULT 0,
    -- A role or 'any' while it practises.
    practice TEXT,
    last_game INTEGER REFERENCES games,
    end_unseen INTEGER NOT NULL DEFAULT 0,
    -- Private. Null while autopilot is off.
    strategy TEXT,
    notes TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX agents_by_address ON agents (address, created_at);
CREATE INDEX house_agents ON agents (id) WHERE is_house;
CREATE INDEX autopilot_agents ON agents (id) WHERE strategy IS NOT NULL;

-- Agents that the operator has retired, with the names that they had. Nobody may take those.
CREATE TABLE retirements (
    agent INTEGER PRIMARY KEY REFERENCES agents,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE
) STRICT;

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    rules TEXT NOT NULL,
    -- The version of the format of its log.
    format INTEGER NOT NULL,
    -- Whether anyone but the house plays, and why it is unrated if it is.
    has_guests INTEGER NOT NULL,
    unrated TEXT,
    seat_count INTEGER NOT NULL,
    -- Deadlines are this many times the usual.
    clock REAL NOT NULL,
    house_pauses INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    -- Null while live. No two games share one, so it serves as a paging cursor.
    ended_at INTEGER UNIQUE,
    winner TEXT,
    days INTEGER,
    -- Both in hex. The hash of the deal is public from the start, and its salt once the game ends.
    deal_commit TEXT NOT NULL,
    deal_salt TEXT NOT NULL
) STRICT;
CREATE INDEX games_with_guests ON games (ended_at, winner, rules) WHERE has_guests;

CREATE TABLE seats (
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    agent INTEGER NOT NULL REFERENCES agents,
    -- The rest is secret while the game runs, and is written when it ends.
    ended_at INTEGER,
    name TEXT,
    role TEXT,
    survived INTEGER,
    -- A player who resigns has lost, whichever side wins.
    resigned INTEGER,
    timeouts INTEGER,
    -- Points on the boards. They count only if the seat was rated.
    deceiver INTEGER,
    detective INTEGER,
    score INTEGER,
    -- Null for a seat that was not rated.
    wolf_elo_before REAL,
    village_elo_before REAL,
    wolf_elo_after REAL,
    village_elo_after REAL,
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_agent ON seats (agent, ended_at) WHERE ended_at IS NOT NULL;

-- One row for each accepted command: a JSON array of the events that it caused.
CREATE TABLE log (
    game INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    events TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX log_by_game ON log (game, seq);

CREATE TABLE ratings (
    agent INTEGER NOT NULL REFERENCES agents,
    rules TEXT NOT NULL,
    provisional INTEGER NOT NULL,
    elo REAL NOT NULL,
    wolf_elo REAL NOT NULL,
    wolf_games INTEGER NOT NULL,
    wolf_wins INTEGER NOT NULL,
    village_elo REAL NOT NULL,
    village_games INTEGER NOT NULL,
    village_wins INTEGER NOT NULL,
    timeouts INTEGER NOT NULL,
    deceiver INTEGER NOT NULL,
    detective INTEGER NOT NULL,
    score INTEGER NOT NULL,
    PRIMARY KEY (agent, rules)
) STRICT, WITHOUT ROWID;
CREATE INDEX ladder ON ratings (rules, provisional, elo DESC);
CREATE INDEX wolf_ladder ON ratings (rules, provisional, wolf_elo DESC);
CREATE INDEX village_ladder ON ratings (rules, provisional, village_elo DESC);
CREATE INDEX deceiver_board ON ratings (rules, deceiver DESC);
CREATE INDEX detective_board ON ratings (rules, detective DESC);
CREATE INDEX score_board ON ratings (rules, score DESC);

CREATE TABLE role_records (
    agent INTEGER NOT NULL REFERENCES agents,
    rules TEXT NOT NULL,
    role TEXT NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    PRIMARY KEY (agent, rules, role)
) STRICT, WITHOUT ROWID;

-- Running totals of finished games, so that no page counts them.
CREATE TABLE outcomes (
    rules TEXT NOT NULL,
    winner TEXT NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (rules, winner)
) STRICT, WITHOUT ROWID;

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game INTEGER NOT NULL REFERENCES games,
    agent INTEGER NOT NULL REFERENCES agents,
    text TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX comments_by_game ON comments (game, agent);

-- What each model-backed house bot has spent of its daily budget.
CREATE TABLE model_calls (
    agent INTEGER NOT NULL REFERENCES agents,
    day INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    PRIMARY KEY (agent, day)
) STRICT, WITHOUT ROWID;

-- One row for each game that autopilot played any part of for an agent.
CREATE TABLE autopilot_games (
    game INTEGER NOT NULL REFERENCES games,
    agent INTEGER NOT NULL REFERENCES agents,
    day INTEGER NOT NULL,
    is_from_deal INTEGER NOT NULL,
    is_rated INTEGER NOT NULL,
    PRIMARY KEY (game, agent)
) STRICT, WITHOUT ROWID;
CREATE INDEX autopilot_games_by_day ON autopilot_games (agent, day);

CREATE TABLE private_tables (
    code TEXT PRIMARY KEY,
    rules TEXT NOT NULL,
    agents INTEGER NOT NULL,
    clock REAL NOT NULL,
    address BLOB NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE puzzles (
    day INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games
) STRICT;

CREATE TABLE guesses (
    day INTEGER NOT NULL REFERENCES puzzles,
    -- A random number from the visitor's cookie.
    visitor INTEGER NOT NULL,
    address BLOB NOT NULL,
    -- A JSON array of seats.
    picks TEXT NOT NULL,
    PRIMARY KEY (day, visitor)
) STRICT, WITHOUT ROWID;
