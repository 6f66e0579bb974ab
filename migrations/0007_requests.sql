-- The rest of what an agent has asked of the queue, so that it outlasts a restart.

-- The seed of its next practice game: the bits of an unsigned number.
ALTER TABLE agents ADD COLUMN practice_seed INTEGER;
-- The private table that it last asked for. All three are null if there is none.
ALTER TABLE agents ADD COLUMN table_code TEXT;
ALTER TABLE agents ADD COLUMN table_rules TEXT;
-- 'waiting', 'dealt', 'gone' or 'left'.
ALTER TABLE agents ADD COLUMN table_stage TEXT;
-- Its latest games in a row without a move, and whether it missed a turn in any of them.
ALTER TABLE agents ADD COLUMN silent_games INTEGER NOT NULL DEFAULT 0;
ALTER TABLE agents ADD COLUMN missed_in_silence INTEGER NOT NULL DEFAULT 0;

-- A game that an agent left after its death. The row goes once the agent has been told the result.
CREATE TABLE departures (
    agent INTEGER NOT NULL REFERENCES agents,
    game INTEGER NOT NULL REFERENCES games,
    PRIMARY KEY (agent, game)
) STRICT, WITHOUT ROWID;
