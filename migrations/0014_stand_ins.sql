-- A move that the reasoner made for a model of the house or of autopilot was known only by how its
-- thought began. The thought, which opens its row, now says so in a field.
UPDATE log SET events = json_set(events, '$[0].thought.stand_in', json('true'))
WHERE instr(events, '"text":"The built-in reasoner played this turn') AND json_valid(events)
  AND events ->> '$[0].thought.text' GLOB 'The built-in reasoner played this turn*'
  AND EXISTS (SELECT 1 FROM seats JOIN agents ON agents.id = agent
              WHERE game = log.game AND seat = events ->> '$[0].thought.seat'
                AND (is_house OR (game, agent) IN (SELECT game, agent FROM autopilot_games)));
