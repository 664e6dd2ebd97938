"""Every pair under the Pokémon rules, as whole numpy arrays: pokemon.py ROSTER RULES RESULT.

RESULT gets the CPU seconds of the arithmetic alone, the sum of all attacks, and the number of ties.
"""
import csv
import sys
import time
import tomllib

import numpy as np

roster, rules, result = sys.argv[1:]
with open(roster, newline="") as file:
    fighters = list(csv.DictReader(file))
with open(rules, "rb") as file:
    rules = tomllib.load(file)

rows, handicap = rules["table"]["chart"]["rows"], rules["params"]["handicap"]
types = [*rows, ""]
chart = np.array([[rows.get(mine, {}).get(foes, 1.0) for foes in types] for mine in types])
first, second = (np.array([types.index(fighter[key]) for fighter in fighters]) for key in ("type_1", "type_2"))
hp, attack, defense, sp_atk, sp_def = (
    np.array([float(fighter[key]) for fighter in fighters]) for key in ("hp", "attack", "defense", "sp_atk", "sp_def")
)

# Rows are `me`, and columns `foe`.
started = time.process_time()
against = chart[:, first] * chart[:, second]
effect = np.maximum(against[first], np.where((second == len(rows))[:, None], 0, against[second]))
total = hp + attack + defense + sp_atk + sp_def
power = 40 * np.maximum(attack[:, None] / defense, sp_atk[:, None] / sp_def)
blows = np.floor(power * effect * (1 - handicap + handicap * total / total[:, None]) + 0.5)
excess = blows - hp
outcome = np.sign(excess - excess.T)
seconds = time.process_time() - started

with open(result, "w") as file:
    print(seconds, blows.sum() - blows.trace(), ((outcome == 0).sum() - len(fighters)) // 2, file=file)
