-- So that a model's intervals can count each game once: the sums, over its games, of the squares of
-- its seats on each side and of its ballots.
ALTER TABLE model_records ADD COLUMN wolf_squares INTEGER NOT NULL DEFAULT 0;
ALTER TABLE model_records ADD COLUMN village_squares INTEGER NOT NULL DEFAULT 0;
ALTER TABLE model_records ADD COLUMN ballot_squares INTEGER NOT NULL DEFAULT 0;

UPDATE model_records SET wolf_squares = sums.wolves, village_squares = sums.village,
       ballot_squares = sums.named
FROM (SELECT rated_in, declared_model, by_house, sum(wolves * wolves) AS wolves,
             sum(village * village) AS village, sum(named * named) AS named
      FROM (SELECT rated_in, declared_model, is_house AS by_house, sum(side = 'wolves') AS wolves,
                   sum(side != 'wolves') AS village, sum(ballots) AS named
            FROM seats JOIN agents ON agents.id = agent
            WHERE rated_in IS NOT NULL AND declared_model IS NOT NULL
            GROUP BY game, declared_model COLLATE NOCASE, is_house)
      GROUP BY rated_in, declared_model COLLATE NOCASE, by_house) AS sums
WHERE rules = rated_in AND model = declared_model AND is_house = by_house;
