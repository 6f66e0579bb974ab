-- Every ruleset that the arena has offered, once for each edit of it.
CREATE TABLE rulesets (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
) STRICT;

-- The rules that the game is played by. Null for an earlier game, whose ruleset is built in.
ALTER TABLE games ADD COLUMN ruleset INTEGER REFERENCES rulesets;

-- 'wolves' or 'village', written when the game ends. Until now only a werewolf was on their side.
ALTER TABLE seats ADD COLUMN side TEXT;
UPDATE seats SET side = iif(role = 'werewolf', 'wolves', 'village') WHERE role IS NOT NULL;
