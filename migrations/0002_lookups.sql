-- Adds tournaments, imported results, fights, traits and forks, and lets a question about one fighter or one battle be answered without reading the others.

ALTER TABLE _seats ADD COLUMN career_id INTEGER NOT NULL DEFAULT 0;
-- In a royale, this plus a later seat is the combat in which the two meet. So its millions of combats need no index.
ALTER TABLE _seats ADD COLUMN combat_offset INTEGER;

UPDATE _seats AS s SET
    career_id = ifnull((SELECT career_id FROM _fighters f WHERE f.fighter_id = s.fighter_id), 0),
    combat_offset = (
        SELECT (s.seat - 1) * (2 * (SELECT max(seat) FROM _seats WHERE battle_id = b.battle_id) - s.seat) / 2 - s.seat
        FROM _battles b WHERE b.battle_id = s.battle_id AND b.kind = 'royale'
    );

-- A fighter's seats are found by its career, so one index serves both.
CREATE INDEX _seats_by_career ON _seats (career_id, battle_id);
CREATE INDEX _fighters_by_career ON _fighters (career_id);
CREATE INDEX _fighters_by_name ON _fighters (name);

-- Whom each seat meets: all seats from first_foe to last_foe, but itself.
-- A kind that draws its pairs has a row for each side of each duel, with its round or match and one foe.
-- A royale has one row a seat, with step 0 and all seats.
CREATE TABLE _foes (
    battle_id INTEGER NOT NULL,
    seat      INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    first_foe INTEGER NOT NULL,
    last_foe  INTEGER NOT NULL,
    PRIMARY KEY (battle_id, seat, step)
) STRICT, WITHOUT ROWID;

INSERT INTO _foes
SELECT battle_id, a_seat, round, b_seat, b_seat FROM _rounds
UNION ALL
SELECT battle_id, b_seat, round, a_seat, a_seat FROM _rounds WHERE b_seat != a_seat
UNION ALL
SELECT battle_id, seat, 0, 1, (SELECT max(seat) FROM _seats WHERE battle_id = b.battle_id)
FROM _battles b JOIN _seats USING (battle_id) WHERE kind = 'royale'
ORDER BY 1, 2, 3;

-- The terms of a tournament. What its format does not have is NULL. Points are in hundredths.
CREATE TABLE _tournaments (
    battle_id INTEGER PRIMARY KEY,
    best_of INTEGER NOT NULL,
    is_manual INTEGER NOT NULL,
    has_third_place INTEGER,
    has_reset INTEGER,
    rounds INTEGER,
    legs INTEGER,
    win_points INTEGER,
    tie_points INTEGER,
    loss_points INTEGER,
    tiebreaks TEXT
) STRICT;

-- Each match as it stands now. Its step is the one that decided it. An imported one has round 0.
CREATE TABLE _matches (
    battle_id INTEGER NOT NULL,
    match INTEGER NOT NULL,
    stage TEXT NOT NULL,
    round INTEGER NOT NULL,
    a_seat INTEGER,
    b_seat INTEGER,
    a_score INTEGER,
    b_score INTEGER,
    winner_seat INTEGER,
    status TEXT NOT NULL,
    step INTEGER,
    PRIMARY KEY (battle_id, match)
) STRICT, WITHOUT ROWID;

CREATE TABLE _scores (
    battle_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    match_points INTEGER,
    has_withdrawn INTEGER NOT NULL,
    PRIMARY KEY (battle_id, seat)
) STRICT, WITHOUT ROWID;

-- These three only grow. A game counts for as long as a match has its step.
CREATE TABLE _games (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    game INTEGER NOT NULL,
    a_seat INTEGER NOT NULL,
    b_seat INTEGER NOT NULL,
    outcome INTEGER,
    a_attack INTEGER,
    a_guard INTEGER,
    b_attack INTEGER,
    b_guard INTEGER,
    PRIMARY KEY (battle_id, step, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE _entries (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    action TEXT NOT NULL,
    match INTEGER,
    a_seat INTEGER,
    b_seat INTEGER,
    a_score INTEGER,
    b_score INTEGER,
    winner_seat INTEGER,
    is_correction INTEGER NOT NULL,
    undoes INTEGER,
    entered_at TEXT NOT NULL,
    -- In days since 1970, if a day was given.
    played_on INTEGER,
    PRIMARY KEY (battle_id, step)
) STRICT, WITHOUT ROWID;

-- The rounds of a Swiss as they were drawn. A bye has no b_seat.
CREATE TABLE _pairings (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    position INTEGER NOT NULL,
    a_seat INTEGER NOT NULL,
    b_seat INTEGER,
    PRIMARY KEY (battle_id, step, position)
) STRICT, WITHOUT ROWID;

ALTER TABLE _battles ADD COLUMN keeps_strikes INTEGER NOT NULL DEFAULT 0;

-- Apart from the rounds, combats and games that they belong to, so that a duel of one exchange takes no more room.
CREATE TABLE _fights (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    game INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    a_full_health INTEGER NOT NULL,
    b_full_health INTEGER NOT NULL,
    a_health INTEGER NOT NULL,
    b_health INTEGER NOT NULL,
    PRIMARY KEY (battle_id, step, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE _strikes (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    game INTEGER NOT NULL,
    strike INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    is_by_b INTEGER NOT NULL,
    attack INTEGER NOT NULL,
    guard INTEGER NOT NULL,
    foe_health INTEGER NOT NULL,
    PRIMARY KEY (battle_id, step, game, strike)
) STRICT, WITHOUT ROWID;

-- trait: 0 speed, 1 sight, 2 bite. The value is in thousandths, and the tick that of the birth.
CREATE TABLE _traits (
    battle_id INTEGER NOT NULL,
    agent_id INTEGER NOT NULL,
    trait INTEGER NOT NULL,
    tick INTEGER NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (battle_id, agent_id, trait)
) STRICT, WITHOUT ROWID;

CREATE VIEW traits AS
SELECT battle_id, agent_id, CASE trait WHEN 0 THEN 'speed' WHEN 1 THEN 'sight' WHEN 2 THEN 'bite' END AS trait,
    value / 1000.0 AS value
FROM _traits;

DROP VIEW agents;
CREATE VIEW agents AS
SELECT b.battle_id, b.agent_id, s.name AS species, b.parent_id, b.tick AS born_tick, d.tick AS died_tick,
    CASE d.cause WHEN 0 THEN 'starved' WHEN 1 THEN 'overharvested' WHEN 2 THEN 'eaten' WHEN 3 THEN 'crushed'
        WHEN 4 THEN 'converted' WHEN 5 THEN 'old_age' WHEN 6 THEN 'culled' END AS cause,
    d.eaten_by
FROM _births b
LEFT JOIN _species s ON s.battle_id = b.battle_id AND s.species_id = b.species_id
LEFT JOIN _deaths d ON d.battle_id = b.battle_id AND d.agent_id = b.agent_id;

-- The flags that it was last imported with, as a shell takes them.
ALTER TABLE _rosters ADD COLUMN flags TEXT NOT NULL DEFAULT '';

ALTER TABLE _battles ADD COLUMN forked_from INTEGER;
ALTER TABLE _battles ADD COLUMN forked_at INTEGER;

-- What a fork was played with before the seed and the definition that it has now.
CREATE TABLE _segments (
    battle_id INTEGER NOT NULL,
    last_step INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (battle_id, last_step)
) STRICT;

CREATE VIEW segments AS
SELECT battle_id, ifnull((
        SELECT max(last_step) + 1 FROM _segments e WHERE e.battle_id = s.battle_id AND e.last_step < s.last_step
    ), 0) AS from_step, seed, definition
FROM _segments s
UNION ALL
SELECT battle_id, ifnull((SELECT max(last_step) + 1 FROM _segments e WHERE e.battle_id = b.battle_id), 0), seed, definition
FROM _battles b JOIN _definitions USING (battle_id);

DROP VIEW battles;
CREATE VIEW battles AS
SELECT b.battle_id, b.name, b.kind, iif(b.finished_at IS NULL, 'unfinished', 'finished') AS status, b.seed,
    b.roster_id, r.name AS roster,
    iif(b.kind = 'landscape', NULL, b.title) AS rules, iif(b.kind = 'landscape', b.title, NULL) AS scenario,
    d.definition, b.engine_version, b.steps, b.planned_steps, b.frames_every, b.winner_seat, w.name AS winner_name,
    b.experiment_id, b.started_at, b.finished_at, b.forked_from, b.forked_at
FROM _battles b
LEFT JOIN _definitions d ON d.battle_id = b.battle_id
LEFT JOIN _rosters r ON r.roster_id = b.roster_id
LEFT JOIN _cast w ON w.battle_id = b.battle_id AND w.seat = b.winner_seat;

-- The sizes of a typical history, so that every client plans well from the first battle on.
ANALYZE sqlite_schema;
DELETE FROM sqlite_stat1;
INSERT INTO sqlite_stat1 VALUES
    ('_rosters', NULL, '20'),
    ('_battles', NULL, '2000'),
    ('_fighters', '_fighters_by_career', '10000 5'),
    ('_fighters', '_fighters_by_name', '10000 5'),
    ('_seats', '_seats', '200000 200 1'),
    ('_seats', '_seats_by_career', '200000 100 1'),
    ('_foes', '_foes', '200000 200 1 1'),
    ('_standings', '_standings', '200000 200 1'),
    ('_rounds', '_rounds', '100000 50 1'),
    ('_matches', '_matches', '100000 50 1'),
    ('_games', '_games', '200000 100 2 1'),
    ('_strikes', '_strikes', '2000000 5000 20 15 1'),
    ('_combats', '_combats', '2000000 5000 1');
ANALYZE sqlite_schema;

-- Each view from here on is one plain SELECT, which SQLite merges into the query around it and may then enter
-- at any table. A UNION or a CROSS JOIN would have it work out the whole view first. Only strikes has to be one.

DROP VIEW duels;
DROP VIEW standings;
DROP VIEW rounds;
DROP VIEW combats;
DROP VIEW _sides;
DROP VIEW _all_standings;

-- Unlike _cast, this can be entered by a fighter's name, id or career.
CREATE VIEW _seated AS
SELECT s.battle_id, s.seat, s.fighter_id, s.career_id, s.combat_offset, f.name,
    (SELECT name FROM _classes c WHERE c.battle_id = s.battle_id AND c.class_id = s.class_id) AS class
FROM _seats s
JOIN _fighters f ON f.fighter_id = s.fighter_id AND f.career_id = s.career_id;

-- Each round once from either side.
CREATE VIEW _ring_sides AS
SELECT x.battle_id, x.seat, r.round, x.seat = iif(r.outcome % 2, r.b_seat, r.a_seat) AS won
FROM _foes x
JOIN _rounds r ON r.battle_id = x.battle_id AND r.round = x.step;

-- An unfinished ring battle has no stored standings, so they are worked out from its rounds.
CREATE VIEW standings AS
SELECT s.battle_id, s.seat, s.fighter_id, s.career_id, s.name, s.class,
    ifnull(t.wins, (SELECT count(*) FROM _ring_sides r WHERE r.battle_id = s.battle_id AND r.seat = s.seat AND won)) AS wins,
    ifnull(t.losses, (SELECT count(*) FROM _ring_sides r WHERE r.battle_id = s.battle_id AND r.seat = s.seat AND NOT won)) AS losses,
    ifnull(t.ties, 0) AS ties,
    iif(t.seat NOTNULL, t.place, (
        SELECT b.planned_steps + 2 - r.round FROM _ring_sides r JOIN _battles b USING (battle_id)
        WHERE r.battle_id = s.battle_id AND r.seat = s.seat AND NOT won
    )) AS place,
    iif(t.seat NOTNULL, t.eliminated_round, (
        SELECT r.round FROM _ring_sides r WHERE r.battle_id = s.battle_id AND r.seat = s.seat AND NOT won
    )) AS eliminated_round,
       (SELECT match_points / 100.0 FROM _scores p WHERE p.battle_id = s.battle_id AND p.seat = s.seat) AS match_points
FROM _seated s
LEFT JOIN _standings t ON t.battle_id = s.battle_id AND t.seat = s.seat;

CREATE VIEW rounds AS
SELECT r.battle_id, r.round, t.planned_steps + 2 - r.round AS ring_size, r.j, r.k,
    r.a_seat, a.name AS a_name, r.b_seat, b.name AS b_name,
    iif(r.outcome % 2, r.b_seat, r.a_seat) AS winner_seat, iif(r.outcome % 2, b.name, a.name) AS winner_name,
    iif(r.outcome % 2, r.a_seat, r.b_seat) AS loser_seat, iif(r.outcome % 2, a.name, b.name) AS loser_name,
    CASE r.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' WHEN 2 THEN 'coin' END AS decided_by,
    r.a_attack, r.a_guard, r.b_attack, r.b_guard,
       (SELECT turns FROM _fights f WHERE f.battle_id = r.battle_id AND f.step = r.round AND f.game = 1) AS turns,
       (SELECT a_health FROM _fights f WHERE f.battle_id = r.battle_id AND f.step = r.round AND f.game = 1) AS a_health,
       (SELECT b_health FROM _fights f WHERE f.battle_id = r.battle_id AND f.step = r.round AND f.game = 1) AS b_health
FROM _rounds r
LEFT JOIN _battles t ON t.battle_id = r.battle_id
LEFT JOIN _cast a ON a.battle_id = r.battle_id AND a.seat = r.a_seat
LEFT JOIN _cast b ON b.battle_id = r.battle_id AND b.seat = r.b_seat;

-- The WHERE holds for every combat. It is there so that one is found by its fighters as well as they are by it.
CREATE VIEW combats AS
SELECT c.battle_id, c.combat, c.a_seat, a.name AS a_name, c.b_seat, b.name AS b_name,
    CASE c.outcome % 2 WHEN 0 THEN c.a_seat WHEN 1 THEN c.b_seat END AS winner_seat,
    CASE c.outcome % 2 WHEN 0 THEN a.name WHEN 1 THEN b.name END AS winner_name,
    CASE c.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' END AS decided_by,
    c.a_attack, c.a_guard, c.b_attack, c.b_guard,
       (SELECT turns FROM _fights f WHERE f.battle_id = c.battle_id AND f.step = c.combat AND f.game = 1) AS turns,
       (SELECT a_health FROM _fights f WHERE f.battle_id = c.battle_id AND f.step = c.combat AND f.game = 1) AS a_health,
       (SELECT b_health FROM _fights f WHERE f.battle_id = c.battle_id AND f.step = c.combat AND f.game = 1) AS b_health
FROM _combats c
JOIN _seated a ON a.battle_id = c.battle_id AND a.seat = c.a_seat
JOIN _seated b ON b.battle_id = c.battle_id AND b.seat = c.b_seat
WHERE a.seat < b.seat AND c.combat = a.combat_offset + b.seat;

CREATE VIEW duels AS
SELECT me.battle_id, (SELECT kind FROM _battles b WHERE b.battle_id = me.battle_id) AS kind,
    iif(x.step, x.step, iif(me.seat < foe.seat, me.combat_offset + foe.seat, foe.combat_offset + me.seat)) AS step,
    me.seat, me.fighter_id, me.career_id, me.name, me.class,
    foe.seat AS foe_seat, foe.fighter_id AS foe_id, foe.career_id AS foe_career_id, foe.name AS foe_name,
    foe.class AS foe_class,
    CASE ifnull(c.outcome, r.outcome) % 2 = (me.seat != ifnull(c.a_seat, r.a_seat))
        WHEN 1 THEN 'win' WHEN 0 THEN 'loss' ELSE ifnull((
           SELECT iif(m.winner_seat = me.seat, 'win', 'loss') FROM _matches m
           WHERE x.step AND m.battle_id = me.battle_id AND m.match = x.step AND m.winner_seat NOTNULL
       ), 'tie') END AS result,
    CASE ifnull(c.outcome, r.outcome) / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' WHEN 2 THEN 'coin' ELSE (
           SELECT iif(m.status = 'played', 'games', 'entry') FROM _matches m
           WHERE x.step AND m.battle_id = me.battle_id AND m.match = x.step AND m.winner_seat NOTNULL
       ) END AS decided_by,
    CASE me.seat WHEN c.a_seat THEN c.a_attack WHEN c.b_seat THEN c.b_attack WHEN r.a_seat THEN r.a_attack ELSE r.b_attack END AS attack,
    CASE me.seat WHEN c.a_seat THEN c.a_guard WHEN c.b_seat THEN c.b_guard WHEN r.a_seat THEN r.a_guard ELSE r.b_guard END AS guard,
    CASE foe.seat WHEN c.a_seat THEN c.a_attack WHEN c.b_seat THEN c.b_attack WHEN r.a_seat THEN r.a_attack ELSE r.b_attack END AS foe_attack,
    CASE foe.seat WHEN c.a_seat THEN c.a_guard WHEN c.b_seat THEN c.b_guard WHEN r.a_seat THEN r.a_guard ELSE r.b_guard END AS foe_guard
FROM _seated me
JOIN _foes x ON x.battle_id = me.battle_id AND x.seat = me.seat
JOIN _seated foe ON foe.battle_id = me.battle_id AND foe.seat BETWEEN x.first_foe AND x.last_foe AND foe.seat != me.seat
LEFT JOIN _rounds r ON r.battle_id = me.battle_id AND r.round = nullif(x.step, 0)
LEFT JOIN _combats c ON c.battle_id = me.battle_id
    AND c.combat = iif(me.seat < foe.seat, me.combat_offset + foe.seat, foe.combat_offset + me.seat)
WHERE x.step OR c.combat NOTNULL;

CREATE VIEW tournaments AS
SELECT battle_id, best_of, is_manual, has_third_place, has_reset, rounds, legs,
       win_points / 100.0 AS win_points, tie_points / 100.0 AS tie_points, loss_points / 100.0 AS loss_points, tiebreaks
FROM _tournaments;

CREATE VIEW matches AS
SELECT m.battle_id, m.match, m.stage, nullif(m.round, 0) AS round, m.a_seat, a.name AS a_name, m.b_seat, b.name AS b_name,
       m.a_score, m.b_score, m.winner_seat,
       CASE m.winner_seat WHEN m.a_seat THEN a.name WHEN m.b_seat THEN b.name END AS winner_name, m.status,
       (SELECT ifnull(date(86400 * e.played_on, 'unixepoch'), iif(m.round, substr(e.entered_at, 1, 10), NULL))
        FROM _entries e
        WHERE e.battle_id = m.battle_id AND e.step = m.step AND m.status != 'bye') AS played_on
FROM _matches m
LEFT JOIN _cast a ON a.battle_id = m.battle_id AND a.seat = m.a_seat
LEFT JOIN _cast b ON b.battle_id = m.battle_id AND b.seat = m.b_seat;

CREATE VIEW games AS
SELECT m.battle_id, m.match, g.game, g.a_seat, a.name AS a_name, g.b_seat, b.name AS b_name,
       CASE g.outcome % 2 WHEN 0 THEN g.a_seat WHEN 1 THEN g.b_seat END AS winner_seat,
       CASE g.outcome % 2 WHEN 0 THEN a.name WHEN 1 THEN b.name END AS winner_name,
       CASE g.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' WHEN 2 THEN 'coin' END AS decided_by,
       g.a_attack, g.a_guard, g.b_attack, g.b_guard,
       (SELECT turns FROM _fights f WHERE f.battle_id = g.battle_id AND f.step = g.step AND f.game = g.game) AS turns,
       (SELECT a_health FROM _fights f WHERE f.battle_id = g.battle_id AND f.step = g.step AND f.game = g.game) AS a_health,
       (SELECT b_health FROM _fights f WHERE f.battle_id = g.battle_id AND f.step = g.step AND f.game = g.game) AS b_health
FROM _matches m
JOIN _games g ON g.battle_id = m.battle_id AND g.step = m.step
LEFT JOIN _cast a ON a.battle_id = g.battle_id AND a.seat = g.a_seat
LEFT JOIN _cast b ON b.battle_id = g.battle_id AND b.seat = g.b_seat
WHERE m.status = 'played';

CREATE VIEW entries AS
SELECT e.battle_id, e.entry, e.step, e.match, e.action, e.a_seat, a.name AS a_name, e.b_seat, b.name AS b_name,
       e.a_score, e.b_score, e.winner_seat,
       CASE e.winner_seat WHEN e.a_seat THEN a.name WHEN e.b_seat THEN b.name END AS winner_name,
       e.is_correction, e.undoes, e.entered_at
FROM _entries e
LEFT JOIN _cast a ON a.battle_id = e.battle_id AND a.seat = e.a_seat
LEFT JOIN _cast b ON b.battle_id = e.battle_id AND b.seat = e.b_seat;

-- A strike goes by its round, its combat or its match, and each of those is found by its key.
CREATE VIEW _struck AS
SELECT s.*, r.round AS duel, iif(s.is_by_b, r.b_seat, r.a_seat) AS seat
FROM _rounds r JOIN _strikes s ON s.battle_id = r.battle_id AND s.step = r.round
UNION ALL
SELECT s.*, c.combat, iif(s.is_by_b, c.b_seat, c.a_seat)
FROM _strikes s JOIN _combats c ON c.battle_id = s.battle_id AND c.combat = s.step
UNION ALL
SELECT s.*, m.match, iif(s.is_by_b, m.b_seat, m.a_seat)
FROM _matches m JOIN _strikes s ON s.battle_id = m.battle_id AND s.step = m.step
WHERE m.status = 'played';

CREATE VIEW strikes AS
SELECT s.battle_id, s.duel AS step, s.game, s.turn, s.strike, s.seat,
       (SELECT name FROM _cast c WHERE c.battle_id = s.battle_id AND c.seat = s.seat) AS name,
       s.attack, s.guard, max(0, s.attack - s.guard) AS damage, s.foe_health
FROM _struck s;
