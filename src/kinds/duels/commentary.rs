//! A duel as sentences.

use itertools::Itertools;

use super::fights::StepAndGame;
use super::{DuelEnding, Flavour, swapped_if};
use crate::kinds::Line;
use crate::model::words::{count, percent, thousands};
use crate::model::{DecidedBy, Duel, Fight, Seat, Side, Strike};

const TURNS_AT_EACH_END: usize = 5;

/// Puts the duels of one battle into sentences.
pub struct Commentary {
    pub flavour: Flavour,
}

impl Commentary {
    /// `is_upset` says whether the winner was the underdog.
    pub fn duel(&self, step: u64, duel: &Duel, fight: Option<&Fight>, is_upset: bool) -> Vec<Line> {
        let (a, b) = (self.with_class(duel.a), self.with_class(duel.b));
        let healths = fight.map(|fight| fight.full_healths);
        let healths = healths.map_or(String::new(), |[a, b]| format!(", with {a} health to {b}"));
        let mut lines = vec![Line::Detail(format!("{a} meets {b}{healths}."))];
        lines.extend(self.turns((step, 1), duel, fight));
        if let Some(blows) = duel.blows {
            let tell = |seat, attack, guard| {
                let name = self.label(seat);
                Line::Detail(match [blows.a_guard, blows.b_guard] {
                    [0, 0] => format!("{name} scores {attack}."),
                    _ => format!("{name} attacks with {attack} and guards with {guard}."),
                })
            };
            lines.push(tell(duel.a, blows.a_attack, blows.a_guard));
            lines.push(tell(duel.b, blows.b_attack, blows.b_guard));
        }
        let is_tossed = matches!(duel.decision, Some((_, DecidedBy::Coin)));
        let winner = duel.winner_and_loser().filter(|_| !is_tossed).unzip().0;
        let ending = DuelEnding::new([duel.a, duel.b], winner, is_upset);
        lines.extend(self.flavour.ending(step, ending).map(Line::Flavour));
        lines.push(Line::Result(self.outcome(duel, fight)));
        lines
    }

    /// A line for each turn. The middle of a long fight is left out.
    pub fn turns(
        &self,
        step_and_game: StepAndGame,
        duel: &Duel,
        fight: Option<&Fight>,
    ) -> Vec<Line> {
        let Some(fight) = fight else {
            return Vec::new();
        };
        let turns = Vec::from_iter(fight.strikes.chunk_by(|a, b| a.turn == b.turn));
        let tell = |strikes: &&[Strike]| {
            let sentence = |strike| self.strike(step_and_game, duel, fight, strike);
            let sentences = strikes.iter().map(sentence).join(" ");
            Line::Detail(format!("Turn {}: {sentences}", strikes[0].turn))
        };
        let left_out = turns.len().saturating_sub(2 * TURNS_AT_EACH_END);
        if left_out <= 2 {
            return turns.iter().map(tell).collect();
        }
        let first = turns[..TURNS_AT_EACH_END].iter().map(tell);
        let gap = Line::Detail(format!("… {} more turns …", thousands(left_out)));
        let last = turns[TURNS_AT_EACH_END + left_out..].iter().map(tell);
        first.chain([gap]).chain(last).collect()
    }

    fn strike(
        &self,
        step_and_game: StepAndGame,
        duel: &Duel,
        fight: &Fight,
        strike: &Strike,
    ) -> String {
        let seats = swapped_if(strike.side == Side::B, [duel.a, duel.b]);
        let [name, foe] = seats.map(|seat| self.label(seat));
        let fact = match (strike.attack, strike.damage(), strike.foe_health) {
            (0, ..) => format!("{name} misses."),
            (_, 0, _) => format!("{name} is blocked."),
            (_, damage, 0) => format!("{name} hits for {damage}, and {foe} is down."),
            (_, damage, left) => format!("{name} hits for {damage}, leaving {left}."),
        };
        let flavour = self.flavour.strike(step_and_game, seats, fight, strike);
        std::iter::once(fact).chain(flavour).join(" ")
    }

    fn end_of_fight(&self, duel: &Duel, fight: &Fight) -> String {
        let turns = count(fight.turns, "turn");
        let level = match fight.has_knockout() {
            true => format!("Both are down after {turns}"),
            false => format!("After {turns} they are level"),
        };
        let Some((winner, _)) = duel.winner_and_loser() else {
            return format!("{level}: it is a tie.");
        };
        let (name, own) = (self.label(winner), usize::from(winner == duel.b));
        let share = |side: usize| {
            percent(f64::from(fight.healths[side]) / f64::from(fight.full_healths[side]))
        };
        match fight.winner() {
            None => format!("{level}, and {name} wins the toss of a coin."),
            Some(_) if fight.has_knockout() => format!(
                "{name} wins in {turns}, with {} health left.",
                fight.healths[own]
            ),
            Some(_) => format!(
                "Time is up after {turns}: {name} wins, with {} of its health to {}.",
                share(own),
                share(1 - own)
            ),
        }
    }

    pub fn outcome(&self, duel: &Duel, fight: Option<&Fight>) -> String {
        if let Some(fight) = fight {
            return self.end_of_fight(duel, fight);
        }
        let (Some((winner, loser)), Some((_, decided_by))) =
            (duel.winner_and_loser(), duel.decision)
        else {
            return "It is a tie.".to_owned();
        };
        let name = self.label(winner);
        match (decided_by, duel.blows) {
            (DecidedBy::Coin, _) => format!("It is a tie, and {name} wins the toss of a coin."),
            (DecidedBy::Formula, Some(blows)) => {
                let of_a = blows.a_guard.saturating_sub(blows.b_attack);
                let of_b = blows.b_guard.saturating_sub(blows.a_attack);
                let (low, high) = (of_a.min(of_b), of_a.max(of_b));
                if [blows.a_guard, blows.b_guard] == [0, 0] {
                    format!(
                        "{name} wins, by {} to {}.",
                        low.unsigned_abs(),
                        high.unsigned_abs()
                    )
                } else if low < 0 {
                    let (dealt, taken) = (low.unsigned_abs(), high.min(0).unsigned_abs());
                    format!("{name} wins, with {dealt} damage through the guard to {taken}.")
                } else {
                    format!("{name} wins, with {high} guard left to {low}.")
                }
            }
            _ => format!(
                "{name} wins: {} beats {}.",
                self.flavour.lineup.class_name(winner),
                self.flavour.lineup.class_name(loser)
            ),
        }
    }

    /// By seat.
    pub fn labels(&self) -> &[String] {
        &self.flavour.labels
    }

    pub fn label(&self, seat: Seat) -> &str {
        &self.flavour.labels[seat.index()]
    }

    pub fn with_class(&self, seat: Seat) -> String {
        let class = self.flavour.lineup.class_name(seat);
        match self.flavour.lineup.classes.len() {
            1 => self.label(seat).to_owned(),
            _ => format!("{} ({class})", self.label(seat)),
        }
    }
}
