-- Adds the pairing of a round anew as an entry, and the local day of an entry.

-- In minutes east of UTC, where it was entered. An older entry goes by the reader's time zone.
ALTER TABLE _entries ADD COLUMN utc_offset INTEGER;

-- In release 2, a correction in a Swiss paired the next round anew by itself. Those that did so keep doing it.
ALTER TABLE _entries ADD COLUMN pairs_anew INTEGER NOT NULL DEFAULT 0;
UPDATE _entries AS e SET pairs_anew = 1
WHERE is_correction AND EXISTS (SELECT 1 FROM _pairings p WHERE p.battle_id = e.battle_id AND p.step = e.step);

DROP VIEW matches;
CREATE VIEW matches AS
SELECT m.battle_id, m.match, m.stage, nullif(m.round, 0) AS round, m.a_seat, a.name AS a_name, m.b_seat, b.name AS b_name,
       m.a_score, m.b_score, m.winner_seat,
       CASE m.winner_seat WHEN m.a_seat THEN a.name WHEN m.b_seat THEN b.name END AS winner_name, m.status,
       (SELECT ifnull(date(86400 * e.played_on, 'unixepoch'),
                      iif(m.round, date(e.entered_at, ifnull(e.utc_offset || ' minutes', 'localtime')), NULL))
        FROM _entries e
        WHERE e.battle_id = m.battle_id AND e.step = m.step AND m.status != 'bye') AS played_on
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
