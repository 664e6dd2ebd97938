"""The plain royale as one would write it in Python, storing the same combats: royale.py ROSTER DATABASE."""
import csv
import itertools
import os
import sqlite3
import sys

roster, path = sys.argv[1:]
with open(roster, newline="") as file:
    heroes = [(seat, int(row["Combat"]), int(row["Durability"])) for seat, row in enumerate(csv.DictReader(file), 1)]


def combats():
    for number, (a, b) in enumerate(itertools.combinations(heroes, 2), 1):
        (a_seat, a_combat, a_guard), (b_seat, b_combat, b_guard) = a, b
        a_attack, b_attack = max(0, a_combat - b_combat), max(0, b_combat - a_combat)
        lead = (a_guard - b_attack) - (b_guard - a_attack)
        outcome = None if lead == 0 else int(lead < 0)
        yield 1, number, a_seat, b_seat, outcome, a_attack, a_guard, b_attack, b_guard


if os.path.exists(path):
    os.remove(path)
database = sqlite3.connect(path)
database.executescript("""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE _combats (battle_id, combat, a_seat, b_seat, outcome, a_attack, a_guard, b_attack, b_guard,
                           PRIMARY KEY (battle_id, combat)) WITHOUT ROWID;
""")
database.executemany("INSERT INTO _combats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", combats())
database.commit()
database.close()
