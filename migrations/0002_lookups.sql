-- Lets a question about one fighter or one battle be answered without reading the others.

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
-- A kind that draws its pairs has a row for each side of each duel, with its step and one foe.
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
    ('_combats', '_combats', '2000000 5000 1');
ANALYZE sqlite_schema;

-- Each view from here on is one plain SELECT, which SQLite merges into the query around it and may then enter
-- at any table. A UNION or a CROSS JOIN would have it work out the whole view first.

DROP VIEW duels;
DROP VIEW standings;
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
    )) AS eliminated_round
FROM _seated s
LEFT JOIN _standings t ON t.battle_id = s.battle_id AND t.seat = s.seat;

-- The WHERE holds for every combat. It is there so that one is found by its fighters as well as they are by it.
CREATE VIEW combats AS
SELECT c.battle_id, c.combat, c.a_seat, a.name AS a_name, c.b_seat, b.name AS b_name,
    CASE c.outcome % 2 WHEN 0 THEN c.a_seat WHEN 1 THEN c.b_seat END AS winner_seat,
    CASE c.outcome % 2 WHEN 0 THEN a.name WHEN 1 THEN b.name END AS winner_name,
    CASE c.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' END AS decided_by,
    c.a_attack, c.a_guard, c.b_attack, c.b_guard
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
        WHEN 1 THEN 'win' WHEN 0 THEN 'loss' ELSE 'tie' END AS result,
    CASE ifnull(c.outcome, r.outcome) / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' WHEN 2 THEN 'coin' END AS decided_by,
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
WHERE ifnull(c.combat, r.round) NOTNULL;
