-- No score is stored: standings are worked out from the games.

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    rules TEXT NOT NULL,
    swiss_rounds INTEGER NOT NULL,
    top_cut INTEGER NOT NULL,
    finals_games INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'registration',
    created_at INTEGER NOT NULL,
    started_at INTEGER
) STRICT;

CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    agent INTEGER NOT NULL REFERENCES agents,
    -- Its place, from 0, in the random order that is drawn at the start.
    lot INTEGER,
    PRIMARY KEY (tournament, agent)
) STRICT;

-- One row for each try at a table. Whoever has no table in a Swiss round has a bye.
CREATE TABLE fixtures (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    -- All three count from 0, and the finals number on from the Swiss rounds.
    round INTEGER NOT NULL,
    number INTEGER NOT NULL,
    replay INTEGER NOT NULL,
    -- A JSON array of lots, in no order of seats.
    players TEXT NOT NULL,
    -- The game's public id. It is chosen before the deal, so that a crash can neither lose the
    -- game nor have it dealt twice.
    game TEXT NOT NULL UNIQUE,
    PRIMARY KEY (tournament, round, number, replay)
) STRICT, WITHOUT ROWID;
