-- Storage. These tables are no promise; the views below are.
-- History tables have no foreign keys and no second index: each costs a large share of the write speed.

CREATE TABLE _rosters (
    roster_id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name             TEXT NOT NULL COLLATE NOCASE,
    version          INTEGER NOT NULL,
    kind             TEXT NOT NULL,
    is_current       INTEGER NOT NULL,
    is_sample        INTEGER NOT NULL,
    -- A version's fighters have consecutive ids, so finding them needs no index.
    first_fighter_id INTEGER NOT NULL,
    size             INTEGER NOT NULL,
    source           TEXT NOT NULL,
    imported_at      TEXT NOT NULL,
    UNIQUE (name, version)
) STRICT;

CREATE TABLE _attributes (
    roster_id INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    type      TEXT NOT NULL,
    PRIMARY KEY (roster_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE _fighters (
    fighter_id INTEGER PRIMARY KEY AUTOINCREMENT,
    roster_id  INTEGER NOT NULL,
    career_id  INTEGER NOT NULL,
    name       TEXT NOT NULL,
    -- A JSON array, in the order of _attributes.
    cells      TEXT NOT NULL
) STRICT;

CREATE TABLE _experiments (
    experiment_id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The attributes by which its report groups fighters, with commas between them.
    grouped_by    TEXT NOT NULL,
    started_at    TEXT NOT NULL
) STRICT;

CREATE TABLE _battles (
    battle_id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name           TEXT UNIQUE COLLATE NOCASE,
    kind           TEXT NOT NULL,
    engine_version INTEGER NOT NULL,
    seed           INTEGER NOT NULL,
    title          TEXT NOT NULL,
    roster_id      INTEGER,
    cast_checksum  INTEGER,
    planned_steps  INTEGER NOT NULL,
    frames_every   INTEGER,
    steps          INTEGER NOT NULL,
    winner_seat    INTEGER,
    experiment_id  INTEGER,
    started_at     TEXT NOT NULL,
    finished_at    TEXT
) STRICT;

-- Apart from _battles, so that a commit does not rewrite a long text.
CREATE TABLE _definitions (
    battle_id  INTEGER PRIMARY KEY,
    definition TEXT NOT NULL
) STRICT;

CREATE TABLE _settings (
    battle_id INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    key       TEXT NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (battle_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE _classes (
    battle_id INTEGER NOT NULL,
    class_id  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    parent_id INTEGER,
    PRIMARY KEY (battle_id, class_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _seats (
    battle_id  INTEGER NOT NULL,
    seat       INTEGER NOT NULL,
    fighter_id INTEGER NOT NULL,
    class_id   INTEGER NOT NULL,
    PRIMARY KEY (battle_id, seat)
) STRICT, WITHOUT ROWID;

-- outcome: an even code is a win for a, an odd one for b; code / 2 is 0 for formula, 1 for beats, 2 for coin.
-- NULL is a tie. SQLite stores NULL, 0 and 1 in no space.
CREATE TABLE _rounds (
    battle_id INTEGER NOT NULL,
    round     INTEGER NOT NULL,
    j         INTEGER NOT NULL,
    k         INTEGER NOT NULL,
    a_seat    INTEGER NOT NULL,
    b_seat    INTEGER NOT NULL,
    outcome   INTEGER NOT NULL,
    a_attack  INTEGER,
    a_guard   INTEGER,
    b_attack  INTEGER,
    b_guard   INTEGER,
    PRIMARY KEY (battle_id, round)
) STRICT, WITHOUT ROWID;

CREATE TABLE _combats (
    battle_id INTEGER NOT NULL,
    combat    INTEGER NOT NULL,
    a_seat    INTEGER NOT NULL,
    b_seat    INTEGER NOT NULL,
    outcome   INTEGER,
    a_attack  INTEGER,
    a_guard   INTEGER,
    b_attack  INTEGER,
    b_guard   INTEGER,
    PRIMARY KEY (battle_id, combat)
) STRICT, WITHOUT ROWID;

-- Kept up to date by a royale; written once, at its end, by a ring battle.
CREATE TABLE _standings (
    battle_id        INTEGER NOT NULL,
    seat             INTEGER NOT NULL,
    wins             INTEGER NOT NULL,
    losses           INTEGER NOT NULL,
    ties             INTEGER NOT NULL,
    place            INTEGER,
    eliminated_round INTEGER,
    PRIMARY KEY (battle_id, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE _matchups (
    battle_id    INTEGER NOT NULL,
    class_id     INTEGER NOT NULL,
    foe_class_id INTEGER NOT NULL,
    wins         INTEGER NOT NULL,
    losses       INTEGER NOT NULL,
    ties         INTEGER NOT NULL,
    PRIMARY KEY (battle_id, class_id, foe_class_id)
) STRICT, WITHOUT ROWID;

-- From here on, lengths and energies are in thousandths.

CREATE TABLE _species (
    battle_id  INTEGER NOT NULL,
    species_id INTEGER NOT NULL,
    name       TEXT NOT NULL,
    PRIMARY KEY (battle_id, species_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _obstacles (
    battle_id   INTEGER NOT NULL,
    obstacle_id INTEGER NOT NULL,
    name        TEXT NOT NULL,
    radius      INTEGER,
    width       INTEGER,
    height      INTEGER,
    blocks      TEXT NOT NULL,
    PRIMARY KEY (battle_id, obstacle_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _ticks (
    battle_id      INTEGER NOT NULL,
    tick           INTEGER NOT NULL,
    species_id     INTEGER NOT NULL,
    population     INTEGER NOT NULL,
    births         INTEGER NOT NULL,
    deaths         INTEGER NOT NULL,
    refused_births INTEGER NOT NULL,
    energy         INTEGER NOT NULL,
    PRIMARY KEY (battle_id, tick, species_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _births (
    battle_id  INTEGER NOT NULL,
    agent_id   INTEGER NOT NULL,
    tick       INTEGER NOT NULL,
    species_id INTEGER NOT NULL,
    parent_id  INTEGER,
    PRIMARY KEY (battle_id, agent_id)
) STRICT, WITHOUT ROWID;

-- cause: 0 starved, 1 overharvested, 2 eaten, 3 crushed.
CREATE TABLE _deaths (
    battle_id INTEGER NOT NULL,
    agent_id  INTEGER NOT NULL,
    tick      INTEGER NOT NULL,
    cause     INTEGER NOT NULL,
    eaten_by  INTEGER,
    PRIMARY KEY (battle_id, agent_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _positions (
    battle_id  INTEGER NOT NULL,
    tick       INTEGER NOT NULL,
    agent_id   INTEGER NOT NULL,
    species_id INTEGER NOT NULL,
    x          INTEGER NOT NULL,
    y          INTEGER NOT NULL,
    energy     INTEGER NOT NULL,
    PRIMARY KEY (battle_id, tick, agent_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _placements (
    battle_id   INTEGER NOT NULL,
    tick        INTEGER NOT NULL,
    obstacle_id INTEGER NOT NULL,
    x           INTEGER NOT NULL,
    y           INTEGER NOT NULL,
    PRIMARY KEY (battle_id, tick, obstacle_id)
) STRICT, WITHOUT ROWID;

-- Steps shared by the public views. A LEFT JOIN on a key costs nothing when its columns go unused.

CREATE VIEW _cast AS
SELECT s.battle_id, s.seat, s.fighter_id,
    (SELECT career_id FROM _fighters f WHERE f.fighter_id = s.fighter_id) AS career_id,
    (SELECT name FROM _fighters f WHERE f.fighter_id = s.fighter_id) AS name,
    (SELECT name FROM _classes c WHERE c.battle_id = s.battle_id AND c.class_id = s.class_id) AS class
FROM _seats s;

CREATE VIEW _roster_fighters AS
SELECT f.fighter_id, f.career_id, r.roster_id, r.name AS roster, r.is_current, f.name,
    (SELECT json_group_object(a.name, json_extract(f.cells, '$[' || a.position || ']'))
     FROM _attributes a WHERE a.roster_id = f.roster_id) AS attributes,
    r.kind, f.cells
FROM _rosters r
JOIN _fighters f
    ON f.fighter_id BETWEEN r.first_fighter_id AND r.first_fighter_id + r.size - 1 AND f.roster_id = r.roster_id;

-- Each duel once from either side. `won` is NULL for a tie.
CREATE VIEW _sides AS
SELECT battle_id, 'ring' AS kind, round AS step, a_seat AS seat, b_seat AS foe_seat, outcome % 2 = 0 AS won,
    a_attack AS attack, a_guard AS guard, b_attack AS foe_attack, b_guard AS foe_guard, outcome FROM _rounds
UNION ALL
SELECT battle_id, 'ring', round, b_seat, a_seat, outcome % 2 = 1, b_attack, b_guard, a_attack, a_guard, outcome FROM _rounds
UNION ALL
SELECT battle_id, 'royale', combat, a_seat, b_seat, outcome % 2 = 0, a_attack, a_guard, b_attack, b_guard, outcome FROM _combats
UNION ALL
SELECT battle_id, 'royale', combat, b_seat, a_seat, outcome % 2 = 1, b_attack, b_guard, a_attack, a_guard, outcome FROM _combats;

-- Stored standings, and those of unfinished ring battles worked out from their rounds.
-- Seat n gives a row for itself, and one each for the winner and the loser of round n. Grouping a UNION
-- of the three would be plainer, but SQLite would then work out every unfinished battle to answer for one.
CREATE VIEW _all_standings AS
SELECT battle_id, seat, wins, losses, ties, place, eliminated_round FROM _standings
UNION ALL
SELECT b.battle_id,
    CASE role WHEN 'seat' THEN s.seat
              WHEN 'winner' THEN iif(r.outcome % 2, r.b_seat, r.a_seat)
              ELSE iif(r.outcome % 2, r.a_seat, r.b_seat) END,
    sum(role = 'winner'), sum(role = 'loser'), 0,
    max(iif(role = 'loser', b.planned_steps + 2 - r.round, NULL)), max(iif(role = 'loser', r.round, NULL))
FROM _battles b
CROSS JOIN _seats s ON s.battle_id = b.battle_id
LEFT JOIN _rounds r ON r.battle_id = b.battle_id AND r.round = s.seat
CROSS JOIN (SELECT column1 AS role FROM (VALUES ('seat'), ('winner'), ('loser')))
WHERE b.kind = 'ring' AND b.finished_at IS NULL AND (role = 'seat' OR r.round NOTNULL)
GROUP BY 1, 2;

-- The public views. Any SQLite from 3.37 reads them, with no custom functions.

CREATE VIEW rosters AS
SELECT roster_id, name, kind, version, is_current, size, source, imported_at FROM _rosters;

CREATE VIEW fighters AS
SELECT fighter_id, career_id, roster_id, roster, is_current, name, attributes FROM _roster_fighters;

CREATE VIEW participants AS
SELECT fighter_id, career_id, roster_id, roster, is_current, name, attributes, json_extract(cells, '$[0]') AS class
FROM _roster_fighters WHERE kind = 'participants';

CREATE VIEW heroes AS
SELECT fighter_id, career_id, roster_id, roster, is_current, name, attributes,
    json_extract(cells, '$[0]') AS intelligence,
    json_extract(cells, '$[1]') AS strength,
    json_extract(cells, '$[2]') AS speed,
    json_extract(cells, '$[3]') AS durability,
    json_extract(cells, '$[4]') AS power,
    json_extract(cells, '$[5]') AS combat,
    json_extract(cells, '$[6]') AS full_name,
    json_extract(cells, '$[7]') AS alignment,
    json_extract(cells, '$[8]') AS gender,
    json_extract(cells, '$[9]') AS race,
    json_extract(cells, '$[10]') AS height_cm,
    json_extract(cells, '$[11]') AS weight_kg,
    json_extract(cells, '$[12]') AS eye_color,
    json_extract(cells, '$[13]') AS hair_color,
    json_extract(cells, '$[14]') AS occupation
FROM _roster_fighters WHERE kind = 'heroes';

CREATE VIEW battles AS
SELECT b.battle_id, b.name, b.kind, iif(b.finished_at IS NULL, 'unfinished', 'finished') AS status, b.seed,
    b.roster_id, r.name AS roster,
    iif(b.kind = 'landscape', NULL, b.title) AS rules, iif(b.kind = 'landscape', b.title, NULL) AS scenario,
    d.definition, b.engine_version, b.steps, b.planned_steps, b.frames_every, b.winner_seat, w.name AS winner_name,
    b.experiment_id, b.started_at, b.finished_at
FROM _battles b
LEFT JOIN _definitions d ON d.battle_id = b.battle_id
LEFT JOIN _rosters r ON r.roster_id = b.roster_id
LEFT JOIN _cast w ON w.battle_id = b.battle_id AND w.seat = b.winner_seat;

CREATE VIEW standings AS
SELECT t.battle_id, t.seat, c.fighter_id, c.career_id, c.name, c.class,
    t.wins, t.losses, t.ties, t.place, t.eliminated_round
FROM _all_standings t
CROSS JOIN _cast c ON c.battle_id = t.battle_id AND c.seat = t.seat;

CREATE VIEW matchups AS
SELECT m.battle_id, c.name AS class, f.name AS foe_class, m.wins, m.losses, m.ties
FROM _matchups m
LEFT JOIN _classes c ON c.battle_id = m.battle_id AND c.class_id = m.class_id
LEFT JOIN _classes f ON f.battle_id = m.battle_id AND f.class_id = m.foe_class_id;

CREATE VIEW rounds AS
SELECT r.battle_id, r.round, t.planned_steps + 2 - r.round AS ring_size, r.j, r.k,
    r.a_seat, a.name AS a_name, r.b_seat, b.name AS b_name,
    iif(r.outcome % 2, r.b_seat, r.a_seat) AS winner_seat, iif(r.outcome % 2, b.name, a.name) AS winner_name,
    iif(r.outcome % 2, r.a_seat, r.b_seat) AS loser_seat, iif(r.outcome % 2, a.name, b.name) AS loser_name,
    CASE r.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' WHEN 2 THEN 'coin' END AS decided_by,
    r.a_attack, r.a_guard, r.b_attack, r.b_guard
FROM _rounds r
LEFT JOIN _battles t ON t.battle_id = r.battle_id
LEFT JOIN _cast a ON a.battle_id = r.battle_id AND a.seat = r.a_seat
LEFT JOIN _cast b ON b.battle_id = r.battle_id AND b.seat = r.b_seat;

CREATE VIEW combats AS
SELECT c.battle_id, c.combat, c.a_seat, a.name AS a_name, c.b_seat, b.name AS b_name,
    CASE c.outcome % 2 WHEN 0 THEN c.a_seat WHEN 1 THEN c.b_seat END AS winner_seat,
    CASE c.outcome % 2 WHEN 0 THEN a.name WHEN 1 THEN b.name END AS winner_name,
    CASE c.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' END AS decided_by,
    c.a_attack, c.a_guard, c.b_attack, c.b_guard
FROM _combats c
LEFT JOIN _cast a ON a.battle_id = c.battle_id AND a.seat = c.a_seat
LEFT JOIN _cast b ON b.battle_id = c.battle_id AND b.seat = c.b_seat;

-- CROSS JOIN fixes the order. A duel cannot be looked up by seat, so any other plan would scan once for each seat.
CREATE VIEW duels AS
SELECT d.battle_id, d.kind, d.step, d.seat, me.fighter_id, me.career_id, me.name, me.class,
    d.foe_seat, foe.fighter_id AS foe_id, foe.career_id AS foe_career_id, foe.name AS foe_name, foe.class AS foe_class,
    CASE d.won WHEN 1 THEN 'win' WHEN 0 THEN 'loss' ELSE 'tie' END AS result,
    CASE d.outcome / 2 WHEN 0 THEN 'formula' WHEN 1 THEN 'beats' WHEN 2 THEN 'coin' END AS decided_by,
    d.attack, d.guard, d.foe_attack, d.foe_guard
FROM _sides d
CROSS JOIN _cast me ON me.battle_id = d.battle_id AND me.seat = d.seat
CROSS JOIN _cast foe ON foe.battle_id = d.battle_id AND foe.seat = d.foe_seat;

CREATE VIEW ticks AS
SELECT t.battle_id, t.tick, s.name AS species, t.population, t.births, t.deaths, t.refused_births,
    t.energy / 1000.0 AS energy
FROM _ticks t
LEFT JOIN _species s ON s.battle_id = t.battle_id AND s.species_id = t.species_id;

CREATE VIEW agents AS
SELECT b.battle_id, b.agent_id, s.name AS species, b.parent_id, b.tick AS born_tick, d.tick AS died_tick,
    CASE d.cause WHEN 0 THEN 'starved' WHEN 1 THEN 'overharvested' WHEN 2 THEN 'eaten' WHEN 3 THEN 'crushed' END AS cause,
    d.eaten_by
FROM _births b
LEFT JOIN _species s ON s.battle_id = b.battle_id AND s.species_id = b.species_id
LEFT JOIN _deaths d ON d.battle_id = b.battle_id AND d.agent_id = b.agent_id;

CREATE VIEW positions AS
SELECT p.battle_id, p.tick, p.agent_id, s.name AS species, p.x / 1000.0 AS x, p.y / 1000.0 AS y,
    p.energy / 1000.0 AS energy
FROM _positions p
LEFT JOIN _species s ON s.battle_id = p.battle_id AND s.species_id = p.species_id;

CREATE VIEW obstacles AS
SELECT p.battle_id, p.tick, p.obstacle_id, o.name, iif(o.radius IS NULL, 'rect', 'circle') AS shape,
    p.x / 1000.0 AS x, p.y / 1000.0 AS y,
    o.radius / 1000.0 AS radius, o.width / 1000.0 AS width, o.height / 1000.0 AS height, o.blocks
FROM _placements p
LEFT JOIN _obstacles o ON o.battle_id = p.battle_id AND o.obstacle_id = p.obstacle_id;

CREATE VIEW experiments AS
SELECT e.experiment_id, min(b.kind) AS kind, min(b.title) AS title, count(b.battle_id) AS battles,
    count(b.finished_at) AS finished, e.started_at
FROM _experiments e
LEFT JOIN _battles b ON b.experiment_id = e.experiment_id
GROUP BY e.experiment_id;

-- A value that is a JSON number is given as a number, so that it sorts and compares as one.
CREATE VIEW settings AS
SELECT b.experiment_id, s.battle_id, s.key,
    CASE WHEN NOT json_valid(s.value) THEN s.value
         WHEN json_type(s.value) IN ('integer', 'real') THEN json_extract(s.value, '$')
         ELSE s.value END AS value
FROM _settings s
LEFT JOIN _battles b ON b.battle_id = s.battle_id;
