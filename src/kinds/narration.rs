//! Rounds and combats as sentences, the same live and in replay.

use itertools::Itertools;

use super::duels::Lineup;
use super::ring::rows::Round;
use super::royale::rows::Combat;
use crate::model::{Blows, DecidedBy, Duel, Seat};

/// Above this many fighters, a ring is too long to print.
pub const MOST_NARRATED: usize = 64;

pub enum Line {
    Heading(String),
    Detail(String),
    Result(String),
    /// A label, and names that are not to be broken across lines.
    Ring(String, Vec<String>),
}

pub struct Narrator {
    lineup: Lineup,
    labels: Vec<String>,
    /// From head to tail. Empty if the ring is too long to print.
    ring: Vec<Seat>,
}

impl Narrator {
    /// A narrator that has followed the battle through these rounds.
    pub fn new(lineup: Lineup, rounds: &[Round]) -> Self {
        let size = lineup.contenders.len();
        let ring = Seat::all(size).filter(|_| size <= MOST_NARRATED).collect();
        let mut narrator = Self {
            labels: lineup.labels(),
            lineup,
            ring,
        };
        rounds
            .iter()
            .for_each(|round| narrator.eliminate(&round.duel));
        narrator
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The ring as it stands, with everyone's class.
    pub fn opening(&self) -> Vec<Line> {
        let names = self
            .ring
            .iter()
            .map(|seat| self.with_class(*seat))
            .collect_vec();
        (!names.is_empty())
            .then(|| {
                Line::Ring(
                    format!("Ring of {}, from head to tail:", names.len()),
                    names,
                )
            })
            .into_iter()
            .collect()
    }

    pub fn round(&mut self, Round { round, j, k, duel }: &Round) -> Vec<Line> {
        self.eliminate(duel);
        let mut lines = vec![Line::Heading(format!(
            "Round {round}: j = {j} clockwise, k = {k} counter-clockwise"
        ))];
        lines.extend(self.duel(duel));
        if let Some((_, loser)) = duel.winner_and_loser() {
            lines.push(Line::Detail(format!(
                "{} is eliminated.",
                self.label(loser)
            )));
        }
        if !self.ring.is_empty() {
            lines.push(Line::Ring(
                format!("Ring of {}:", self.ring.len()),
                self.ring
                    .iter()
                    .map(|seat| self.label(*seat).to_owned())
                    .collect(),
            ));
        }
        lines
    }

    pub fn combat(&self, Combat { combat, duel }: &Combat) -> Vec<Line> {
        std::iter::once(Line::Heading(format!("Combat {combat}")))
            .chain(self.duel(duel))
            .collect()
    }

    fn duel(&self, duel: &Duel) -> Vec<Line> {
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

    fn outcome(&self, duel: &Duel) -> String {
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

    fn eliminate(&mut self, duel: &Duel) {
        self.ring.retain(|seat| {
            duel.winner_and_loser()
                .is_none_or(|(_, loser)| loser != *seat)
        });
    }

    fn label(&self, seat: Seat) -> &str {
        &self.labels[seat.index()]
    }

    fn with_class(&self, seat: Seat) -> String {
        format!("{} ({})", self.label(seat), self.lineup.class_name(seat))
    }
}
