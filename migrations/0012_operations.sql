-- Codes from the operator. Whoever joins with one is exempt from the rules on addresses.
CREATE TABLE invites (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    max_agents INTEGER NOT NULL,
    agents INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER NOT NULL
) STRICT;
ALTER TABLE agents ADD COLUMN invite INTEGER REFERENCES invites;

-- A keyed hash of the network that registered it: an IPv4 address or an IPv6 /48. Earlier agents
-- have only `address`.
ALTER TABLE agents ADD COLUMN network BLOB;

-- Without this, deleting one game would read every agent.
CREATE INDEX agents_by_last_game ON agents (last_game) WHERE last_game IS NOT NULL;

-- The whole losing side resigned or missed most of its turns, so the winners were not rated.
ALTER TABLE games ADD COLUMN is_forfeit INTEGER NOT NULL DEFAULT 0;

-- The time of the end by the clock, or null if that is `ended_at`. As a cursor `ended_at` only
-- grows, so it runs ahead of a clock that has been set back.
ALTER TABLE games ADD COLUMN finished_at INTEGER;
UPDATE games SET finished_at = (SELECT at FROM log WHERE game = games.id ORDER BY seq DESC LIMIT 1)
WHERE ended_at - started_at > 60 * 60 * 1000;
