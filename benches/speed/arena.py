"""Fights under the `arena` rules, as a plain loop: arena.py ROSTER RULES PAIRS RESULT.

RESULT gets the CPU seconds of the fights alone, their strikes, and their mean number of turns.
"""
import csv
import itertools
import random
import sys
import time
import tomllib
from random import randint
from types import SimpleNamespace

roster, rules, pairs, result = sys.argv[1:]
with open(rules, "rb") as file:
    written = tomllib.load(file)
P = SimpleNamespace(**written["params"])
STAMINA = written["table"]["stamina"]["values"]


def hero(row):
    stats = "intelligence strength speed durability power combat".split()
    me = SimpleNamespace(**{stat: int(row[stat.title()]) for stat in stats})
    is_bruiser = me.strength >= 85 and me.durability >= 85
    classes = {
        "Titan": is_bruiser and me.strength >= 100 and me.power >= 100,
        "Tactician": me.intelligence >= 90 and me.combat >= 85 and me.strength < 50,
        "Bruiser": is_bruiser,
        "Speedster": me.speed >= 70,
        "Mastermind": me.intelligence >= 90,
        "Villain": row["Alignment"] == "bad",
        "SuperHero": True,
    }
    me.kind = next(name for name, holds in classes.items() if holds)
    me.health = int((P.vigour + me.durability / 4) * STAMINA.get(me.kind, 1) + 0.5)
    me.pace = me.speed / 10 + {"Titan": -4, "Bruiser": -4, "Speedster": 5}.get(me.kind, 0)
    return me


def damage(me, foe, my_health, foe_health, turn):
    d20 = randint(1, 20)
    is_critical = d20 == 20 or d20 == 19 and me.intelligence > foe.intelligence
    if not (is_critical or d20 > 1 and d20 + (me.combat - foe.speed) / 25 >= P.to_hit):
        return 0
    attack = randint(1, 12) + randint(1, 12) + (me.strength + me.power) / 30 + 4
    if is_critical or me.kind in ("Mastermind", "Tactician") and random.random() < P.cunning:
        attack *= P.critical
    if me.kind in ("Bruiser", "Titan"):
        attack *= P.brawn
    elif me.kind == "Villain" and foe_health < my_health:
        attack *= P.spite
    attack = int(attack + 0.5)
    guard = foe.intelligence / 40
    if foe.kind == "Speedster" and random.random() < P.haste:
        guard = attack
    elif foe.kind == "Titan":
        guard /= 2
    elif foe.kind == "Tactician" and turn >= 3:
        guard += attack * P.insight
    return max(0, attack - int(guard + 0.5))


with open(roster, newline="") as file:
    heroes = [hero(row) for row in csv.DictReader(file)]
random.seed(1)
chosen = random.sample(list(itertools.combinations(heroes, 2)), int(pairs))

started, strikes, turns = time.process_time(), 0, 0
for a, b in chosen:
    of_a, of_b, turn = a.health, b.health, 0
    while of_a > 0 and of_b > 0 and turn < 100:
        turn += 1
        lead = a.pace + randint(1, 10) - (b.pace + randint(1, 10))
        if lead == 0:
            of_a, of_b = of_a - damage(b, a, of_b, of_a, turn), of_b - damage(a, b, of_a, of_b, turn)
            strikes += 2
            continue
        if lead < 0:
            a, b, of_a, of_b = b, a, of_b, of_a
        of_b -= damage(a, b, of_a, of_b, turn)
        strikes += 1
        if of_b > 0:
            of_a -= damage(b, a, of_b, of_a, turn)
            strikes += 1
    turns += turn

with open(result, "w") as file:
    print(time.process_time() - started, strikes, turns / len(chosen), file=file)
