-- Adds what a real event needs: amendments, halves and sets, boards and stations, events, and the local day of an entry.

-- In minutes east of UTC, where it was entered. An older entry goes by the reader's time zone.
ALTER TABLE _entries ADD COLUMN utc_offset INTEGER;

-- In release 2, a correction in a Swiss paired the next round anew by itself. Those that did so keep doing it.
ALTER TABLE _entries ADD COLUMN pairs_anew INTEGER NOT NULL DEFAULT 0;
UPDATE _entries AS e SET pairs_anew = 1
WHERE is_correction AND EXISTS (SELECT 1 FROM _pairings p WHERE p.battle_id = e.battle_id AND p.step = e.step);

-- Bit 0 adds a half to a_score, and bit 1 to b_score.
ALTER TABLE _entries ADD COLUMN halves INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _matches ADD COLUMN halves INTEGER NOT NULL DEFAULT 0;

-- The sets of an entry's score, in the order of the entry's sides. Set 0 is a shoot-out.
CREATE TABLE _sets (
    battle_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    set_number INTEGER NOT NULL,
    a_points INTEGER NOT NULL,
    b_points INTEGER NOT NULL,
    PRIMARY KEY (battle_id, step, set_number)
) STRICT, WITHOUT ROWID;

-- What the table of imported results goes by, where the user has chosen. Points are in hundredths.
CREATE TABLE _result_tables (
    battle_id INTEGER PRIMARY KEY,
    win_points INTEGER,
    tie_points INTEGER,
    loss_points INTEGER,
    tiebreaks TEXT
) STRICT;

CREATE VIEW _match_sets AS
SELECT m.battle_id, m.match, s.set_number,
       iif(e.a_seat = m.a_seat, s.a_points, s.b_points) AS a_points, iif(e.a_seat = m.a_seat, s.b_points, s.a_points) AS b_points
FROM _matches m
JOIN _entries e ON e.battle_id = m.battle_id AND e.step = m.step
JOIN _sets s ON s.battle_id = m.battle_id AND s.step = m.step
WHERE m.a_score NOTNULL;

CREATE VIEW sets AS
SELECT * FROM _match_sets WHERE set_number > 0;

-- What only an amendment has, beside its row of _entries. Points are in hundredths.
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

-- A row of _scores is an entrant. A late entry that was undone has none, and its row of _seats has career 0.
ALTER TABLE _scores ADD COLUMN is_void INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _scores ADD COLUMN seed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _scores ADD COLUMN joined_round INTEGER NOT NULL DEFAULT 1;
ALTER TABLE _scores ADD COLUMN adjustment INTEGER NOT NULL DEFAULT 0;
UPDATE _scores SET seed = seat;

CREATE VIEW entrants AS
SELECT s.battle_id, s.seat, s.fighter_id, s.career_id, s.name, p.seed,
       CASE WHEN p.is_void THEN 'void' WHEN p.has_withdrawn THEN 'withdrawn' ELSE 'playing' END AS status,
       p.joined_round, p.adjustment / 100.0 AS adjustment
FROM _scores p
JOIN _seated s ON s.battle_id = p.battle_id AND s.seat = p.seat;

ALTER TABLE _matches ADD COLUMN board INTEGER;
ALTER TABLE _matches ADD COLUMN station INTEGER;
-- In days since 1970.
ALTER TABLE _matches ADD COLUMN scheduled_on INTEGER;
ALTER TABLE _matches ADD COLUMN absence_points INTEGER NOT NULL DEFAULT 0;

-- Release 2 paired every Swiss by least cost.
ALTER TABLE _pairings ADD COLUMN paired_by TEXT NOT NULL DEFAULT 'least-cost';
ALTER TABLE _matches ADD COLUMN paired_by TEXT;
UPDATE _matches SET paired_by = 'least-cost' WHERE battle_id IN (SELECT battle_id FROM _tournaments WHERE rounds NOTNULL);

-- The matches of a round have consecutive numbers, with the bye of a Swiss last.
UPDATE _matches AS m SET board = m.match - r.first + 1
FROM (
    SELECT battle_id, stage, round, min(match) AS first, rounds NOTNULL AS is_swiss
    FROM _tournaments JOIN _matches USING (battle_id) GROUP BY battle_id, stage, round
) r
WHERE m.battle_id = r.battle_id AND m.stage = r.stage AND m.round = r.round AND NOT (r.is_swiss AND m.b_seat ISNULL);

ALTER TABLE _tournaments ADD COLUMN finals_best_of INTEGER;
ALTER TABLE _tournaments ADD COLUMN bye_points INTEGER;
ALTER TABLE _tournaments ADD COLUMN is_held INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _tournaments ADD COLUMN stations INTEGER;
ALTER TABLE _tournaments ADD COLUMN first_station INTEGER;
ALTER TABLE _tournaments ADD COLUMN seed_by TEXT;
ALTER TABLE _tournaments ADD COLUMN has_ranked_seeds INTEGER NOT NULL DEFAULT 0;
-- `rounds` stays as it began, for a replay.
ALTER TABLE _tournaments ADD COLUMN amended_rounds INTEGER;
-- The rounds that wait for their pairs because the Swiss came from a file.
ALTER TABLE _tournaments ADD COLUMN given_rounds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _tournaments ADD COLUMN first_side TEXT NOT NULL DEFAULT 'a';
ALTER TABLE _tournaments ADD COLUMN a_side TEXT;
ALTER TABLE _tournaments ADD COLUMN b_side TEXT;
UPDATE _tournaments SET bye_points = win_points WHERE rounds NOTNULL;

DROP VIEW tournaments;
CREATE VIEW tournaments AS
SELECT battle_id, best_of, is_manual, has_third_place, has_reset, ifnull(amended_rounds, rounds) AS rounds, legs,
       win_points / 100.0 AS win_points, tie_points / 100.0 AS tie_points, loss_points / 100.0 AS loss_points, tiebreaks,
       finals_best_of, bye_points / 100.0 AS bye_points, is_held, stations, seed_by, iif(rounds, first_side, NULL) AS first_side, a_side, b_side
FROM _tournaments;

DROP VIEW entries;
CREATE VIEW entries AS
SELECT e.battle_id, e.entry, e.step, e.match, e.action, e.a_seat, a.name AS a_name, e.b_seat, b.name AS b_name,
       e.a_score + iif(e.halves & 1, 0.5, 0) AS a_score, e.b_score + iif(e.halves & 2, 0.5, 0) AS b_score, e.winner_seat,
       CASE e.winner_seat WHEN e.a_seat THEN a.name WHEN e.b_seat THEN b.name END AS winner_name,
       e.is_correction, e.undoes, e.entered_at, x.round AS for_round, x.points / 100.0 AS worth, x.note
FROM _entries e
LEFT JOIN _amendments x ON x.battle_id = e.battle_id AND x.step = e.step
LEFT JOIN _cast a ON a.battle_id = e.battle_id AND a.seat = e.a_seat
LEFT JOIN _cast b ON b.battle_id = e.battle_id AND b.seat = e.b_seat;

DROP VIEW matches;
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

-- Has a row from the deletion of a roster until the file and its log have been rid of every trace of it.
CREATE TABLE _erasures (is_due INTEGER PRIMARY KEY) STRICT;

-- The files that a version of a roster, or a battle, was made from. The later row is the later reading.
-- A path is relative to the database's folder if it lies there. The checksum is a CRC-32.
CREATE TABLE _files (
    roster_id INTEGER,
    battle_id INTEGER,
    path TEXT NOT NULL,
    checksum INTEGER
) STRICT;
CREATE INDEX _files_by_battle ON _files (battle_id);

-- These paths are as they were typed, which was most likely in the database's folder.
INSERT INTO _files (roster_id, path)
SELECT roster_id, source FROM _rosters WHERE NOT is_sample AND source != 'stdin' ORDER BY roster_id;

-- How a roster was last imported, as JSON. Format 2 had a command line, which tourney's own function converts.
ALTER TABLE _rosters ADD COLUMN options TEXT NOT NULL DEFAULT '{}';
UPDATE _rosters SET options = options_of_flags(flags) WHERE flags != '';
ALTER TABLE _rosters DROP COLUMN flags;

ALTER TABLE _battles ADD COLUMN event TEXT;

DROP VIEW battles;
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
