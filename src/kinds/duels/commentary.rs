//! A duel as sentences.

use super::Lineup;
use crate::kinds::Line;
use crate::model::{Blows, DecidedBy, Duel, Seat};

pub struct Commentary {
    lineup: Lineup,
    labels: Vec<String>,
}

impl Commentary {
    pub fn new(lineup: Lineup) -> Self {
        Self {
            labels: lineup.labels(),
            lineup,
        }
    }

    pub fn duel(&self, duel: &Duel) -> Vec<Line> {
        let mut lines = vec![Line::Detail(format!(
            "{} meets {}.",
            self.with_class(duel.a),
            self.with_class(duel.b)
        ))];
        if let Some(Blows {
            a_attack,
            a_guard,
            b_attack,
            b_guard,
        }) = duel.blows
        {
            for (seat, attack, guard) in [(duel.a, a_attack, a_guard), (duel.b, b_attack, b_guard)]
            {
                lines.push(Line::Detail(format!(
                    "{} attacks with {attack} and guards with {guard}.",
                    self.label(seat)
                )));
            }
        }
        lines.push(Line::Result(self.outcome(duel)));
        lines
    }

    pub fn outcome(&self, duel: &Duel) -> String {
        let (Some((winner, loser)), Some((_, decided_by))) =
            (duel.winner_and_loser(), duel.decision)
        else {
            return "It is a tie.".to_owned();
        };
        let name = self.label(winner);
        match (decided_by, duel.blows) {
            (DecidedBy::Coin, _) => format!("It is a tie, and {name} wins the toss of a coin."),
            (DecidedBy::Formula, Some(blows)) => {
                let margins = [
                    blows.a_guard.saturating_sub(blows.b_attack),
                    blows.b_guard.saturating_sub(blows.a_attack),
                ];
                let (low, high) = (margins[0].min(margins[1]), margins[0].max(margins[1]));
                if low < 0 {
                    format!(
                        "{name} wins, with {} damage through the guard to {}.",
                        low.unsigned_abs(),
                        high.min(0).unsigned_abs()
                    )
                } else {
                    format!("{name} wins, with {high} guard left to {low}.")
                }
            }
            _ => format!(
                "{name} wins: {} beats {}.",
                self.lineup.class_name(winner),
                self.lineup.class_name(loser)
            ),
        }
    }

    /// By seat.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn label(&self, seat: Seat) -> &str {
        &self.labels[seat.index()]
    }

    pub fn with_class(&self, seat: Seat) -> String {
        format!("{} ({})", self.label(seat), self.lineup.class_name(seat))
    }
}
