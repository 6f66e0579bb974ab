-- The seat protocol's credentials. Each `hash` is a SHA-256.

CREATE TABLE seat_keys (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent INTEGER NOT NULL UNIQUE REFERENCES agents,
    hash BLOB NOT NULL UNIQUE
) STRICT;

-- An agent token has no game. A seat token has a game, a seat and the execution it was granted to.
CREATE TABLE seat_tokens (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    seat_key INTEGER NOT NULL REFERENCES seat_keys ON DELETE CASCADE,
    expires_at INTEGER NOT NULL,
    game INTEGER REFERENCES games,
    seat INTEGER,
    execution BLOB
) STRICT;
CREATE INDEX seat_tokens_by_key ON seat_tokens (seat_key, game, seat);
CREATE INDEX seat_tokens_by_expiry ON seat_tokens (expires_at);
