-- A private table keeps its row once it starts, so that its code leads to its game.
ALTER TABLE private_tables ADD COLUMN game INTEGER REFERENCES games;
-- The code of the table that was opened as its rematch. That table may have expired since.
ALTER TABLE private_tables ADD COLUMN rematch TEXT;

CREATE UNIQUE INDEX private_tables_by_game ON private_tables (game) WHERE game IS NOT NULL;
CREATE INDEX unused_tables_by_address ON private_tables (address) WHERE game IS NULL;
CREATE INDEX unused_tables_by_expiry ON private_tables (expires_at) WHERE game IS NULL;
