-- Games that were hosted over Nostr, and judged here. They are apart from the arena's own games,
-- so that no rating can read them. Keys and event ids are hex.
CREATE TABLE nostr_games (
    key INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    id TEXT NOT NULL,
    reveal TEXT NOT NULL,
    ended_at INTEGER NOT NULL,
    judged_at INTEGER NOT NULL,
    is_test INTEGER NOT NULL,
    -- Why it failed. The columns after this one are set only if it verified.
    flaw TEXT,
    deal_commit TEXT,
    winner TEXT,
    days INTEGER,
    format INTEGER,
    record TEXT,
    UNIQUE (host, id)
) STRICT;
CREATE INDEX nostr_games_by_end ON nostr_games (ended_at);
CREATE INDEX nostr_games_by_host ON nostr_games (host, judged_at, is_test, flaw);

CREATE TABLE nostr_seats (
    game INTEGER NOT NULL REFERENCES nostr_games ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    pubkey TEXT NOT NULL,
    name TEXT NOT NULL,
    deceiver INTEGER NOT NULL,
    detective INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;
