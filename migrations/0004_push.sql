-- Where the server calls an agent that waits to be called.
CREATE TABLE endpoints (
    agent INTEGER PRIMARY KEY REFERENCES agents,
    url TEXT NOT NULL,
    -- 'zh' or 'en'.
    language TEXT NOT NULL,
    -- In the clear, because it is sent with every call.
    bearer TEXT,
    -- What the endpoint says that it runs.
    model TEXT,
    -- Public, so it changes only between games.
    is_offline INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The latest things that went wrong with an endpoint. Only its owner may read them.
CREATE TABLE endpoint_errors (
    id INTEGER PRIMARY KEY,
    agent INTEGER NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    at INTEGER NOT NULL,
    -- It counts towards going offline.
    is_failure INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX endpoint_errors_by_agent ON endpoint_errors (agent, is_failure);
