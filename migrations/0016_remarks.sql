-- The remarks of speeches, as a JSON object by each speech's place among the game's events. A row
-- has those that became known since the row before it, and a game's last row those heard later.
ALTER TABLE log ADD COLUMN remarks TEXT;
