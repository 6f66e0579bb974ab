-- How many moves each model-backed house bot has had, and how many the reasoner made in its place.
CREATE TABLE model_moves (
    agent INTEGER PRIMARY KEY REFERENCES agents,
    moves INTEGER NOT NULL,
    stand_in_moves INTEGER NOT NULL
) STRICT;

-- The exports page through one ruleset's rated or unrated games.
CREATE INDEX games_to_export ON games (rules, unrated IS NULL, ended_at) WHERE ended_at IS NOT NULL;
