-- The version of its ruleset that each game was played under. Every earlier game was played under
-- version 1.
ALTER TABLE games ADD COLUMN rules_version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE nostr_games ADD COLUMN rules_version INTEGER NOT NULL DEFAULT 1;
