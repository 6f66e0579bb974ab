-- A finished game's review, made when somebody first asks for it.
CREATE TABLE reviews (
    game INTEGER PRIMARY KEY REFERENCES games (id),
    -- JSON, which names seats and lines by number only.
    review TEXT NOT NULL
) STRICT;
