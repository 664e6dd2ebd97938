-- What the migrations lead to, for a new database. `SNAPSHOTS=overwrite cargo test` writes it.

CREATE TABLE _amendments (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    fighter_id INTEGER,
    career_id INTEGER,
    former_fighter_id INTEGER,
    revises_roster INTEGER NOT NULL,
    seed INTEGER,
    round INTEGER,
    points INTEGER,
    name TEXT,
    note TEXT,
    PRIMARY KEY (battle_id, step)
) STRICT, WITHOUT ROWID;

CREATE TABLE _attributes (
    roster_id INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    type      TEXT NOT NULL,
    PRIMARY KEY (roster_id, position)
) STRICT, WITHOUT ROWID;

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
, keeps_strikes INTEGER NOT NULL DEFAULT 0, forked_from INTEGER, forked_at INTEGER, event TEXT) STRICT;

CREATE TABLE _births (
    battle_id  INTEGER NOT NULL,
    agent_id   INTEGER NOT NULL,
    tick       INTEGER NOT NULL,
    species_id INTEGER NOT NULL,
    parent_id  INTEGER,
    PRIMARY KEY (battle_id, agent_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _classes (
    battle_id INTEGER NOT NULL,
    class_id  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    parent_id INTEGER,
    PRIMARY KEY (battle_id, class_id)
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

CREATE TABLE _deaths (
    battle_id INTEGER NOT NULL,
    agent_id  INTEGER NOT NULL,
    tick      INTEGER NOT NULL,
    cause     INTEGER NOT NULL,
    eaten_by  INTEGER,
    PRIMARY KEY (battle_id, agent_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE _definitions (
    battle_id  INTEGER PRIMARY KEY,
    definition TEXT NOT NULL
) STRICT;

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
    played_on INTEGER, utc_offset INTEGER, pairs_anew INTEGER NOT NULL DEFAULT 0, halves INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (battle_id, step)
) STRICT, WITHOUT ROWID;

CREATE TABLE _erasures (is_due INTEGER PRIMARY KEY) STRICT;

CREATE TABLE _experiments (
    experiment_id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The attributes by which its report groups fighters, with commas between them.
    grouped_by    TEXT NOT NULL,
    started_at    TEXT NOT NULL
) STRICT;

CREATE TABLE _fighters (
    fighter_id INTEGER PRIMARY KEY AUTOINCREMENT,
    roster_id  INTEGER NOT NULL,
    career_id  INTEGER NOT NULL,
    name       TEXT NOT NULL,
    -- A JSON array, in the order of _attributes.
    cells      TEXT NOT NULL
) STRICT;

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

CREATE TABLE _files (
    roster_id INTEGER,
    battle_id INTEGER,
    path TEXT NOT NULL,
    checksum INTEGER
) STRICT;

CREATE TABLE _foes (
    battle_id INTEGER NOT NULL,
    seat      INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    first_foe INTEGER NOT NULL,
    last_foe  INTEGER NOT NULL,
    PRIMARY KEY (battle_id, seat, step)
) STRICT, WITHOUT ROWID;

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
    step INTEGER, halves INTEGER NOT NULL DEFAULT 0, board INTEGER, station INTEGER, scheduled_on INTEGER, absence_points INTEGER NOT NULL DEFAULT 0, paired_by TEXT,
    PRIMARY KEY (battle_id, match)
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

CREATE TABLE _pairings (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    position INTEGER NOT NULL,
    a_seat INTEGER NOT NULL,
    b_seat INTEGER, paired_by TEXT NOT NULL DEFAULT 'least-cost',
    PRIMARY KEY (battle_id, step, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE _placements (
    battle_id   INTEGER NOT NULL,
    tick        INTEGER NOT NULL,
    obstacle_id INTEGER NOT NULL,
    x           INTEGER NOT NULL,
    y           INTEGER NOT NULL,
    PRIMARY KEY (battle_id, tick, obstacle_id)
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

CREATE TABLE _result_tables (
    battle_id INTEGER PRIMARY KEY,
    win_points INTEGER,
    tie_points INTEGER,
    loss_points INTEGER,
    tiebreaks TEXT
) STRICT;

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
    imported_at      TEXT NOT NULL, options TEXT NOT NULL DEFAULT '{}',
    UNIQUE (name, version)
) STRICT;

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

CREATE TABLE _scores (
    battle_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    match_points INTEGER,
    has_withdrawn INTEGER NOT NULL, is_void INTEGER NOT NULL DEFAULT 0, seed INTEGER NOT NULL DEFAULT 0, joined_round INTEGER NOT NULL DEFAULT 1, adjustment INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (battle_id, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE _seats (
    battle_id  INTEGER NOT NULL,
    seat       INTEGER NOT NULL,
    fighter_id INTEGER NOT NULL,
    class_id   INTEGER NOT NULL, career_id INTEGER NOT NULL DEFAULT 0, combat_offset INTEGER,
    PRIMARY KEY (battle_id, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE _segments (
    battle_id INTEGER NOT NULL,
    last_step INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (battle_id, last_step)
) STRICT;

CREATE TABLE _sets (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    set_number INTEGER NOT NULL,
    a_points INTEGER NOT NULL,
    b_points INTEGER NOT NULL,
    PRIMARY KEY (battle_id, step, set_number)
) STRICT, WITHOUT ROWID;

CREATE TABLE _settings (
    battle_id INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    key       TEXT NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (battle_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE _species (
    battle_id  INTEGER NOT NULL,
    species_id INTEGER NOT NULL,
    name       TEXT NOT NULL,
    PRIMARY KEY (battle_id, species_id)
) STRICT, WITHOUT ROWID;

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
, finals_best_of INTEGER, bye_points INTEGER, is_held INTEGER NOT NULL DEFAULT 0, stations INTEGER, first_station INTEGER, seed_by TEXT, has_ranked_seeds INTEGER NOT NULL DEFAULT 0, amended_rounds INTEGER, given_rounds INTEGER NOT NULL DEFAULT 0, first_side TEXT NOT NULL DEFAULT 'a', a_side TEXT, b_side TEXT) STRICT;

CREATE TABLE _traits (
    battle_id INTEGER NOT NULL,
    agent_id INTEGER NOT NULL,
    trait INTEGER NOT NULL,
    tick INTEGER NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (battle_id, agent_id, trait)
) STRICT, WITHOUT ROWID;

CREATE INDEX _fighters_by_career ON _fighters (career_id);

CREATE INDEX _fighters_by_name ON _fighters (name);

CREATE INDEX _files_by_battle ON _files (battle_id);

CREATE INDEX _seats_by_career ON _seats (career_id, battle_id);

CREATE VIEW _cast AS
SELECT s.battle_id, s.seat, s.fighter_id,
    (SELECT career_id FROM _fighters f WHERE f.fighter_id = s.fighter_id) AS career_id,
    (SELECT name FROM _fighters f WHERE f.fighter_id = s.fighter_id) AS name,
    (SELECT name FROM _classes c WHERE c.battle_id = s.battle_id AND c.class_id = s.class_id) AS class
FROM _seats s;

CREATE VIEW _match_sets AS
SELECT m.battle_id, m.match, s.set_number,
       iif(e.a_seat = m.a_seat, s.a_points, s.b_points) AS a_points, iif(e.a_seat = m.a_seat, s.b_points, s.a_points) AS b_points
FROM _matches m
JOIN _entries e ON e.battle_id = m.battle_id AND e.step = m.step
JOIN _sets s ON s.battle_id = m.battle_id AND s.step = m.step
WHERE m.a_score NOTNULL;

CREATE VIEW _ring_sides AS
SELECT x.battle_id, x.seat, r.round, x.seat = iif(r.outcome % 2, r.b_seat, r.a_seat) AS won
FROM _foes x
JOIN _rounds r ON r.battle_id = x.battle_id AND r.round = x.step;

CREATE VIEW _roster_fighters AS
SELECT f.fighter_id, f.career_id, r.roster_id, r.name AS roster, r.is_current, f.name,
    (SELECT json_group_object(a.name, json_extract(f.cells, '$[' || a.position || ']'))
     FROM _attributes a WHERE a.roster_id = f.roster_id) AS attributes,
    r.kind, f.cells
FROM _rosters r
JOIN _fighters f
    ON f.fighter_id BETWEEN r.first_fighter_id AND r.first_fighter_id + r.size - 1 AND f.roster_id = r.roster_id;

CREATE VIEW _seated AS
SELECT s.battle_id, s.seat, s.fighter_id, s.career_id, s.combat_offset, f.name,
    (SELECT name FROM _classes c WHERE c.battle_id = s.battle_id AND c.class_id = s.class_id) AS class
FROM _seats s
JOIN _fighters f ON f.fighter_id = s.fighter_id AND f.career_id = s.career_id;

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

CREATE VIEW agents AS
SELECT b.battle_id, b.agent_id, s.name AS species, b.parent_id, b.tick AS born_tick, d.tick AS died_tick,
    CASE d.cause WHEN 0 THEN 'starved' WHEN 1 THEN 'overharvested' WHEN 2 THEN 'eaten' WHEN 3 THEN 'crushed'
        WHEN 4 THEN 'converted' WHEN 5 THEN 'old_age' WHEN 6 THEN 'culled' END AS cause,
    d.eaten_by
FROM _births b
LEFT JOIN _species s ON s.battle_id = b.battle_id AND s.species_id = b.species_id
LEFT JOIN _deaths d ON d.battle_id = b.battle_id AND d.agent_id = b.agent_id;

CREATE VIEW battles AS
SELECT b.battle_id, b.name, b.kind, iif(b.finished_at IS NULL, 'unfinished', 'finished') AS status, b.seed,
    b.roster_id, r.name AS roster,
    iif(b.kind = 'landscape', NULL, b.title) AS rules, iif(b.kind = 'landscape', b.title, NULL) AS scenario,
    d.definition, b.engine_version, b.steps, b.planned_steps, b.frames_every, b.winner_seat, w.name AS winner_name,
    b.experiment_id, b.started_at, b.finished_at, b.forked_from, b.forked_at, b.event
FROM _battles b
LEFT JOIN _definitions d ON d.battle_id = b.battle_id
LEFT JOIN _rosters r ON r.roster_id = b.roster_id
LEFT JOIN _cast w ON w.battle_id = b.battle_id AND w.seat = b.winner_seat;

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

CREATE VIEW entrants AS
SELECT s.battle_id, s.seat, s.fighter_id, s.career_id, s.name, p.seed,
       CASE WHEN p.is_void THEN 'void' WHEN p.has_withdrawn THEN 'withdrawn' ELSE 'playing' END AS status,
       p.joined_round, p.adjustment / 100.0 AS adjustment
FROM _scores p
JOIN _seated s ON s.battle_id = p.battle_id AND s.seat = p.seat;

CREATE VIEW entries AS
SELECT e.battle_id, e.entry, e.step, e.match, e.action, e.a_seat, a.name AS a_name, e.b_seat, b.name AS b_name,
       e.a_score + iif(e.halves & 1, 0.5, 0) AS a_score, e.b_score + iif(e.halves & 2, 0.5, 0) AS b_score, e.winner_seat,
       CASE e.winner_seat WHEN e.a_seat THEN a.name WHEN e.b_seat THEN b.name END AS winner_name,
       e.is_correction, e.undoes, e.entered_at, x.round AS for_round, x.points / 100.0 AS worth, x.note
FROM _entries e
LEFT JOIN _amendments x ON x.battle_id = e.battle_id AND x.step = e.step
LEFT JOIN _cast a ON a.battle_id = e.battle_id AND a.seat = e.a_seat
LEFT JOIN _cast b ON b.battle_id = e.battle_id AND b.seat = e.b_seat;

CREATE VIEW experiments AS
SELECT e.experiment_id, min(b.kind) AS kind, min(b.title) AS title, count(b.battle_id) AS battles,
    count(b.finished_at) AS finished, e.started_at
FROM _experiments e
LEFT JOIN _battles b ON b.experiment_id = e.experiment_id
GROUP BY e.experiment_id;

CREATE VIEW fighters AS
SELECT fighter_id, career_id, roster_id, roster, is_current, name, attributes FROM _roster_fighters;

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

CREATE VIEW matches AS
SELECT m.battle_id, m.match, m.stage, nullif(m.round, 0) AS round, m.a_seat, a.name AS a_name, m.b_seat, b.name AS b_name,
       m.a_score + iif(m.halves & 1, 0.5, 0) AS a_score, m.b_score + iif(m.halves & 2, 0.5, 0) AS b_score, m.winner_seat,
       CASE m.winner_seat WHEN m.a_seat THEN a.name WHEN m.b_seat THEN b.name END AS winner_name, m.status,
       (SELECT ifnull(date(86400 * e.played_on, 'unixepoch'),
                      iif(m.round, date(e.entered_at, ifnull(e.utc_offset || ' minutes', 'localtime')), NULL))
        FROM _entries e
        WHERE e.battle_id = m.battle_id AND e.step = m.step AND m.status NOT IN ('bye', 'absent')) AS played_on,
       (SELECT a_points FROM _match_sets s WHERE s.battle_id = m.battle_id AND s.match = m.match AND set_number = 0) AS a_shootout,
       (SELECT b_points FROM _match_sets s WHERE s.battle_id = m.battle_id AND s.match = m.match AND set_number = 0) AS b_shootout,
       m.board, m.station, date(86400 * m.scheduled_on, 'unixepoch') AS scheduled_on,
       iif(m.status = 'absent', m.absence_points / 100.0, NULL) AS absence_points, m.paired_by
FROM _matches m
LEFT JOIN _cast a ON a.battle_id = m.battle_id AND a.seat = m.a_seat
LEFT JOIN _cast b ON b.battle_id = m.battle_id AND b.seat = m.b_seat;

CREATE VIEW matchups AS
SELECT m.battle_id, c.name AS class, f.name AS foe_class, m.wins, m.losses, m.ties
FROM _matchups m
LEFT JOIN _classes c ON c.battle_id = m.battle_id AND c.class_id = m.class_id
LEFT JOIN _classes f ON f.battle_id = m.battle_id AND f.class_id = m.foe_class_id;

CREATE VIEW obstacles AS
SELECT p.battle_id, p.tick, p.obstacle_id, o.name, iif(o.radius IS NULL, 'rect', 'circle') AS shape,
    p.x / 1000.0 AS x, p.y / 1000.0 AS y,
    o.radius / 1000.0 AS radius, o.width / 1000.0 AS width, o.height / 1000.0 AS height, o.blocks
FROM _placements p
LEFT JOIN _obstacles o ON o.battle_id = p.battle_id AND o.obstacle_id = p.obstacle_id;

CREATE VIEW participants AS
SELECT fighter_id, career_id, roster_id, roster, is_current, name, attributes, json_extract(cells, '$[0]') AS class
FROM _roster_fighters WHERE kind = 'participants';

CREATE VIEW positions AS
SELECT p.battle_id, p.tick, p.agent_id, s.name AS species, p.x / 1000.0 AS x, p.y / 1000.0 AS y,
    p.energy / 1000.0 AS energy
FROM _positions p
LEFT JOIN _species s ON s.battle_id = p.battle_id AND s.species_id = p.species_id;

CREATE VIEW rosters AS
SELECT roster_id, name, kind, version, is_current, size, source, imported_at FROM _rosters;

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

CREATE VIEW segments AS
SELECT battle_id, ifnull((
        SELECT max(last_step) + 1 FROM _segments e WHERE e.battle_id = s.battle_id AND e.last_step < s.last_step
    ), 0) AS from_step, seed, definition
FROM _segments s
UNION ALL
SELECT battle_id, ifnull((SELECT max(last_step) + 1 FROM _segments e WHERE e.battle_id = b.battle_id), 0), seed, definition
FROM _battles b JOIN _definitions USING (battle_id);

CREATE VIEW sets AS
SELECT * FROM _match_sets WHERE set_number > 0;

CREATE VIEW settings AS
SELECT b.experiment_id, s.battle_id, s.key,
    CASE WHEN NOT json_valid(s.value) THEN s.value
         WHEN json_type(s.value) IN ('integer', 'real') THEN json_extract(s.value, '$')
         ELSE s.value END AS value
FROM _settings s
LEFT JOIN _battles b ON b.battle_id = s.battle_id;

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

CREATE VIEW strikes AS
SELECT s.battle_id, s.duel AS step, s.game, s.turn, s.strike, s.seat,
       (SELECT name FROM _cast c WHERE c.battle_id = s.battle_id AND c.seat = s.seat) AS name,
       s.attack, s.guard, max(0, s.attack - s.guard) AS damage, s.foe_health
FROM _struck s;

CREATE VIEW ticks AS
SELECT t.battle_id, t.tick, s.name AS species, t.population, t.births, t.deaths, t.refused_births,
    t.energy / 1000.0 AS energy
FROM _ticks t
LEFT JOIN _species s ON s.battle_id = t.battle_id AND s.species_id = t.species_id;

CREATE VIEW tournaments AS
SELECT battle_id, best_of, is_manual, has_third_place, has_reset, ifnull(amended_rounds, rounds) AS rounds, legs,
       win_points / 100.0 AS win_points, tie_points / 100.0 AS tie_points, loss_points / 100.0 AS loss_points, tiebreaks,
       finals_best_of, bye_points / 100.0 AS bye_points, is_held, stations, seed_by, iif(rounds, first_side, NULL) AS first_side, a_side, b_side
FROM _tournaments;

CREATE VIEW traits AS
SELECT battle_id, agent_id, CASE trait WHEN 0 THEN 'speed' WHEN 1 THEN 'sight' WHEN 2 THEN 'bite' END AS trait,
    value / 1000.0 AS value
FROM _traits;

ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES ('_rosters', NULL, '20');
INSERT INTO sqlite_stat1 VALUES ('_battles', NULL, '2000');
INSERT INTO sqlite_stat1 VALUES ('_fighters', '_fighters_by_career', '10000 5');
INSERT INTO sqlite_stat1 VALUES ('_fighters', '_fighters_by_name', '10000 5');
INSERT INTO sqlite_stat1 VALUES ('_seats', '_seats', '200000 200 1');
INSERT INTO sqlite_stat1 VALUES ('_seats', '_seats_by_career', '200000 100 1');
INSERT INTO sqlite_stat1 VALUES ('_foes', '_foes', '200000 200 1 1');
INSERT INTO sqlite_stat1 VALUES ('_standings', '_standings', '200000 200 1');
INSERT INTO sqlite_stat1 VALUES ('_rounds', '_rounds', '100000 50 1');
INSERT INTO sqlite_stat1 VALUES ('_matches', '_matches', '100000 50 1');
INSERT INTO sqlite_stat1 VALUES ('_games', '_games', '200000 100 2 1');
INSERT INTO sqlite_stat1 VALUES ('_strikes', '_strikes', '2000000 5000 20 15 1');
INSERT INTO sqlite_stat1 VALUES ('_combats', '_combats', '2000000 5000 1');
ANALYZE sqlite_schema;
