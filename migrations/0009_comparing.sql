-- What the lists, profiles and the page of models read, kept so that none of them slows down as
-- games pile up.

-- The ladders are ordered in memory, since an index can neither skip to a page nor count a rank.
DROP INDEX ladder;
DROP INDEX wolf_ladder;
DROP INDEX village_ladder;
DROP INDEX deceiver_board;
DROP INDEX detective_board;
DROP INDEX score_board;

-- One row. The number rises whenever the ladders change other than by a game's end.
CREATE TABLE ladder_edition (edition INTEGER NOT NULL) STRICT;
INSERT INTO ladder_edition VALUES (0);

-- What a game was dealt as: rated, tournament, private, practice, or house if no guest plays.
-- Unlike `unrated`, it stays the same when the game is voided.
ALTER TABLE games ADD COLUMN category TEXT NOT NULL DEFAULT 'rated';
UPDATE games SET category = CASE
    WHEN NOT has_guests THEN 'house'
    WHEN unrated IN ('practice', 'private') THEN unrated
    WHEN public_id IN (SELECT game FROM fixtures) THEN 'tournament'
    ELSE 'rated'
END;

-- All that a list can be filtered by, as one key such as 'town rated wolves'. Null while live.
ALTER TABLE games ADD COLUMN listing TEXT AS (
    rules || ' ' || category || ' '
        || iif(unrated IN ('voided', 'fault', 'no_show'), 'void', winner)
);
DROP INDEX games_with_guests;
CREATE INDEX games_by_listing ON games (listing, ended_at) WHERE listing IS NOT NULL;

-- All of these are written when the game ends.
-- The game's `listing`. Of an agent's several seats at one table, only the first has it.
ALTER TABLE seats ADD COLUMN game_listing TEXT;
-- The game's ruleset. Null for a seat that was not rated.
ALTER TABLE seats ADD COLUMN rated_in TEXT;
-- The agent's model at the time. Null if autopilot played any part of the game.
ALTER TABLE seats ADD COLUMN declared_model TEXT;
-- The rest is read only for rated seats, and earlier unrated ones do not have it.
ALTER TABLE seats ADD COLUMN has_won INTEGER;
-- The cause and the day of the player's death. Null if it survived.
ALTER TABLE seats ADD COLUMN exit_cause TEXT;
ALTER TABLE seats ADD COLUMN exit_day INTEGER;
-- The ballots in which a member of the village named somebody, and those that named a wolf.
ALTER TABLE seats ADD COLUMN ballots INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN ballots_for_wolves INTEGER NOT NULL DEFAULT 0;

UPDATE seats SET
    game_listing = iif(
        seat = (SELECT min(seat) FROM seats AS own WHERE own.game = seats.game AND own.agent = seats.agent),
        listing, NULL),
    rated_in = iif(wolf_elo_after IS NULL, NULL, rules),
    declared_model = (SELECT model FROM agents WHERE agents.id = seats.agent),
    has_won = NOT resigned AND winner = iif(role = 'werewolf', 'wolves', 'village')
FROM games WHERE games.id = seats.game AND games.ended_at IS NOT NULL;

-- The nightfalls, deaths and ballots of rated games. A damaged row of the log is passed over.
CREATE TEMP TABLE past_events AS
SELECT game, seq, event.key AS place,
       event.value ->> '$.night_fell.day' AS night,
       event.value ->> '$.died.seat' AS dead,
       event.value ->> '$.died.cause' AS cause,
       event.value ->> '$.ballot_shown.seat' AS voter,
       event.value ->> '$.ballot_shown.target' AS target
FROM log, json_each(iif(json_valid(events), events, '[]')) AS event
WHERE (instr(events, '"died"') OR instr(events, '"night_fell"') OR instr(events, '"ballot_shown"'))
  AND game IN (SELECT id FROM games WHERE ended_at IS NOT NULL AND unrated IS NULL)
  AND event.type = 'object';

UPDATE seats SET exit_cause = cause, exit_day = day
FROM (SELECT game, dead, cause,
             coalesce(max(night) OVER (PARTITION BY game ORDER BY seq, place), 1) AS day
      FROM past_events WHERE night IS NOT NULL OR dead IS NOT NULL) AS deaths
WHERE deaths.game = seats.game AND dead = seat;

UPDATE seats SET ballots = named, ballots_for_wolves = wolves_named
FROM (SELECT past_events.game, voter, count(*) AS named, sum(role = 'werewolf') AS wolves_named
      FROM past_events JOIN seats ON seats.game = past_events.game AND seat = target
      GROUP BY past_events.game, voter) AS voters
WHERE voters.game = seats.game AND voter = seat AND role != 'werewolf';

DROP TABLE past_events;

CREATE INDEX seats_by_listing ON seats (agent, game_listing, ended_at) WHERE game_listing IS NOT NULL;
CREATE INDEX rated_seats ON seats (agent, rated_in, ended_at) WHERE rated_in IS NOT NULL;

-- Totals of each agent's rated seats, by role and by how the seat went out.
DROP TABLE role_records;
CREATE TABLE role_records (
    agent INTEGER NOT NULL REFERENCES agents,
    rules TEXT NOT NULL,
    role TEXT NOT NULL,
    -- Empty for the seats that survived.
    exit_cause TEXT NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    exit_days INTEGER NOT NULL,
    ballots INTEGER NOT NULL,
    ballots_for_wolves INTEGER NOT NULL,
    timeouts INTEGER NOT NULL,
    PRIMARY KEY (agent, rules, role, exit_cause)
) STRICT, WITHOUT ROWID;
INSERT INTO role_records
SELECT agent, rated_in, role, coalesce(exit_cause, ''), count(*), sum(has_won),
       sum(coalesce(exit_day, 0)), sum(ballots), sum(ballots_for_wolves), sum(timeouts)
FROM seats WHERE rated_in IS NOT NULL GROUP BY 1, 2, 3, 4;

-- Totals of each model's rated seats. The house's are kept apart, since they are not self-reported.
CREATE TABLE model_records (
    rules TEXT NOT NULL,
    model TEXT NOT NULL COLLATE NOCASE,
    is_house INTEGER NOT NULL,
    seats INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    wolf_seats INTEGER NOT NULL,
    wolf_wins INTEGER NOT NULL,
    ballots INTEGER NOT NULL,
    ballots_for_wolves INTEGER NOT NULL,
    timeouts INTEGER NOT NULL,
    PRIMARY KEY (rules, model, is_house)
) STRICT, WITHOUT ROWID;
CREATE INDEX models_by_seats ON model_records (rules, seats);
INSERT INTO model_records
SELECT rated_in, declared_model COLLATE NOCASE, is_house, count(*), sum(has_won),
       sum(role = 'werewolf'), sum(role = 'werewolf' AND has_won),
       sum(ballots), sum(ballots_for_wolves), sum(timeouts)
FROM seats JOIN agents ON agents.id = agent
WHERE rated_in IS NOT NULL AND declared_model IS NOT NULL GROUP BY 1, 2, 3;
CREATE INDEX agents_by_model ON agents (model COLLATE NOCASE) WHERE model IS NOT NULL;

-- Every three letters in a row of each name, so that any part of a name can be looked up. A retired
-- agent is taken out.
CREATE VIRTUAL TABLE agent_names USING fts5 (name, tokenize = trigram, columnsize = 0);
INSERT INTO agent_names (rowid, name)
SELECT id, name FROM agents WHERE id NOT IN (SELECT agent FROM retirements);
CREATE TRIGGER index_name AFTER INSERT ON agents BEGIN
    INSERT INTO agent_names (rowid, name) VALUES (new.id, new.name);
END;
