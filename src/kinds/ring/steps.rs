//! Takes stored rounds apart into steps, by playing them on a list of its own.

use itertools::Itertools;

use super::rows::RingRound;
use crate::circle::{Circle, NodeId};
use crate::kinds::duels::Lineup;
use crate::model::{DecidedBy, Seat};
use crate::report::{LinkKind, RingNode, RingPhase, RingPlace, RingStep, RingSteps, Walker};

/// A larger ring is drawn from the round at which it has shrunk to this.
pub const MOST_DRAWN_NODES: usize = 20;

/// A ring's list, which says what it looks like after each move.
pub struct RingStepper {
    pub places: Vec<RingPlace>,
    /// By place. Empty if classes are not to be told.
    classes: Vec<String>,
    /// Holds places.
    list: Circle<usize>,
    /// By place.
    nodes: Vec<NodeId>,
    round: u64,
}

impl RingStepper {
    /// `seats` are those still in after `round`, of which there is at least one.
    pub fn new(lineup: &Lineup, seats: &[Seat], round: u64, tells_classes: bool) -> Self {
        let name = |seat: &Seat| &*lineup.at(*seat).name;
        let place = |seat: &Seat| RingPlace {
            seat: seat.0,
            name: match seats
                .iter()
                .filter(|other| name(other) == name(seat))
                .count()
            {
                1 => name(seat).to_owned(),
                _ => format!("{} #{seat}", name(seat)),
            },
        };
        let classes = seats.iter().map(|seat| lineup.class_name(*seat).to_owned());
        let has_classes = tells_classes && lineup.classes.len() > 1;
        let mut list = Circle::new();
        Self {
            places: seats.iter().map(place).collect(),
            classes: classes.filter(|_| has_classes).collect(),
            nodes: (0..seats.len()).map(|at| list.push_back(at)).collect(),
            list,
            round,
        }
    }

    /// All that can be drawn of a battle with these rounds. `None` while its ring is too large.
    pub fn all(lineup: &Lineup, rounds: &[RingRound], tells_classes: bool) -> Option<RingSteps> {
        let size = lineup.contenders.len();
        let (earlier, drawn) = rounds.split_at_checked(size.saturating_sub(MOST_DRAWN_NODES))?;
        let mut is_in = vec![true; size];
        for round in earlier {
            is_in[round.duel.winner_and_loser()?.1.index()] = false;
        }
        let seats = Seat::all(size).filter(|seat| is_in[seat.index()]);
        let seats = seats.take(MOST_DRAWN_NODES).collect_vec();
        let mut stepper = Self::new(lineup, &seats, earlier.len() as u64, tells_classes);
        let mut steps = vec![stepper.opening()?];
        for round in drawn {
            steps.extend(stepper.play(round)?);
        }
        let places = stepper.places;
        Some(RingSteps { places, steps })
    }

    fn opening(&self) -> Option<RingStep> {
        let caption = format!(
            "A ring of {}. Each node has a next and a prev, and the tail's next is the head.",
            self.list.len()
        );
        self.step(RingPhase::Rest, &[], caption)
    }

    /// The steps of a round, of which the last is at rest. `None` if it cannot have been played in this ring.
    pub fn play(&mut self, played: &RingRound) -> Option<Vec<RingStep>> {
        let (RingRound { round, j, k, duel }, head) = (*played, self.list[self.list.head()?]);
        if j.max(k) as usize > self.list.len() {
            return None;
        }
        self.round = round;
        let walkers = [(LinkKind::Next, j), (LinkKind::Prev, k)];
        let mut walkers = walkers.map(|(follows, distance)| Walker {
            follows,
            distance,
            trail: Vec::new(),
            at: head,
        });
        let caption = format!(
            "j is {j} and k is {k}. Both start at the head, {}. j follows next, and k follows prev.",
            self.name(head)
        );
        let mut steps = vec![self.step(RingPhase::Draw, &walkers, caption)?];
        for own in 0..2 {
            for _ in 0..walkers[own].distance {
                let caption = self.walk(&mut walkers[own]);
                steps.push(self.step(RingPhase::Walk, &walkers, caption)?);
            }
        }

        let (sides, (side, decided_by)) = (walkers.each_ref().map(|one| one.at), duel.decision?);
        if sides.map(|at| Seat(self.places[at].seat)) != [duel.a, duel.b] || duel.a == duel.b {
            return None;
        }
        let [winner, loser] = [side, side.other()].map(|side| side.of(sides));
        let caption = self.tell_duel(sides, [winner, loser], decided_by);
        steps.push(self.step(RingPhase::Duel { winner, loser }, &walkers, caption)?);

        let (caption, unlinked) = (self.tell_unlinking(loser), self.node(loser));
        self.list.remove(self.nodes[loser]);
        steps.push(self.step(RingPhase::Unlink(unlinked), &[], caption)?);
        let caption = match self.list.len() {
            1 => format!(
                "{} is the champion: the only node, and its own next and prev.",
                self.name(winner)
            ),
            left => format!(
                "{} has beaten {}, and a ring of {left} is left.",
                self.name(winner),
                self.name(loser)
            ),
        };
        steps.push(self.step(RingPhase::Rest, &[], caption)?);
        Some(steps)
    }

    /// Follows one link, and says so.
    fn walk(&self, walker: &mut Walker) -> String {
        let (from, link) = (walker.at, walker.follows);
        walker.trail.push(from);
        walker.at = self.node(from).link(link);
        let [from, to] = [from, walker.at].map(|place| self.name(place));
        format!(
            "{} moves on: {from}.{} is {to}.",
            link.walker(),
            link.name()
        )
    }

    fn tell_duel(&self, sides: [usize; 2], [winner, loser]: [usize; 2], by: DecidedBy) -> String {
        let [a, b] = sides.map(|place| match self.classes.get(place) {
            Some(class) => format!("{} ({class})", self.name(place)),
            None => self.name(place).to_owned(),
        });
        let why = match (by, self.classes.get(winner).zip(self.classes.get(loser))) {
            (DecidedBy::Coin, _) => " the toss of a coin".to_owned(),
            (DecidedBy::Beats, Some((won, lost))) => format!(": {won} beats {lost}"),
            _ => String::new(),
        };
        format!("{a} meets {b}. {} wins{why}.", self.name(winner))
    }

    fn tell_unlinking(&self, loser: usize) -> String {
        let RingNode { next, prev, .. } = self.node(loser);
        let [name, next, prev] = [loser, next, prev].map(|place| self.name(place));
        let own = Some(self.nodes[loser]);
        let end = match (self.list.head() == own, self.list.tail() == own) {
            (true, _) => format!(" The head is now {next}."),
            (_, true) => format!(" The tail is now {prev}."),
            _ => String::new(),
        };
        format!("{name} is unlinked: {prev}.next = {next}, and {next}.prev = {prev}.{end}")
    }

    fn name(&self, place: usize) -> &str {
        &self.places[place].name
    }

    fn node(&self, place: usize) -> RingNode {
        let (list, node) = (&self.list, self.nodes[place]);
        RingNode {
            place,
            next: list[list.clockwise(node)],
            prev: list[list.counter_clockwise(node)],
        }
    }

    fn step(&self, phase: RingPhase, walkers: &[Walker], caption: String) -> Option<RingStep> {
        Some(RingStep {
            round: self.round,
            phase,
            caption,
            head: self.list[self.list.head()?],
            tail: self.list[self.list.tail()?],
            nodes: self.list.iter().map(|place| self.node(place)).collect(),
            walkers: walkers.to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::actions::run;
    use crate::actions::start::{StartRequest, start};
    use crate::kinds::Request;
    use crate::model::Seed;
    use crate::report::LinkState;
    use crate::rules::Selection;
    use crate::testing::{Agreeable, seeded};

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn the_steps_agree_with_the_stored_rounds(size in 2..=30usize, played in 0..32u64, seed in 0..1000i64) {
            let (seed, selection) = (Some(Seed(seed)), Some(Selection::Drawn(size)));
            let front = Agreeable::new();
            let (mut store, mut loaded) = start(&front, &StartRequest { seed, selection, ..Default::default() }).unwrap();
            let ready = &mut loaded[0];
            run::record(&mut *ready.engine, played, &mut store, &ready.battle, |_| run::GO_ON).unwrap();
            let battle = crate::actions::find::by_id(&store, ready.battle.id).unwrap();
            let report = (battle.kind.report)(&store, &battle, &Request::default()).unwrap();
            let sql = "SELECT j, k, a_seat, b_seat, winner_seat, loser_seat FROM rounds ORDER BY round";
            let rounds: Vec<(usize, usize, u32, u32, u32, u32)> = store.all(sql, [], |row| row.try_into()).unwrap();
            prop_assert_eq!(report.ring_steps().is_some(), size - rounds.len() <= MOST_DRAWN_NODES);
            let Some(RingSteps { places, steps }) = report.ring_steps() else { return Ok(()) };

            // A plain vector is the model of the list.
            let (mut ring, seat) = ((1..=size as u32).collect_vec(), |place: usize| places[place].seat);
            let is_like = |step: &RingStep, ring: &[u32]| {
                let nodes = step.nodes.iter().map(|node| [node.prev, node.place, node.next].map(seat));
                let around = |at: usize| [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()]);
                nodes.eq((0..ring.len()).map(around)) && [step.head, step.tail].map(seat) == [ring[0], ring[ring.len() - 1]]
            };
            for (&(j, k, a, b, winner, loser), round) in rounds.iter().zip(1..) {
                let (before, length) = (ring.clone(), ring.len());
                ring.retain(|seat| *seat != loser);
                if length > MOST_DRAWN_NODES {
                    continue;
                }
                let own = steps.iter().filter(|step| step.round == round).collect_vec();
                let [walks @ .., duel, unlink, rest] = &own[..] else { panic!("round {round}") };
                prop_assert_eq!(walks.len(), 1 + j + k);
                for (hops, step) in walks.iter().enumerate() {
                    let expected = [before[hops.min(j) % length], before[(length - hops.saturating_sub(j)) % length]];
                    prop_assert!(is_like(step, &before) && step.walkers.iter().map(|one| seat(one.at)).eq(expected));
                    prop_assert_eq!(step.links().filter(|link| link.state == LinkState::Walked).count(), hops);
                }
                prop_assert!(is_like(duel, &before) && duel.walkers.iter().map(|one| seat(one.at)).eq([a, b]));
                let is_right = matches!(duel.phase, RingPhase::Duel { winner: won, loser: lost } if [won, lost].map(seat) == [winner, loser]);
                prop_assert!(is_right && is_like(unlink, &ring) && is_like(rest, &ring));
                let at = before.iter().position(|seat| *seat == loser).unwrap();
                let [prev, next] = [at + length - 1, at + 1].map(|at| before[at % length]);
                let joined = unlink.links().filter(|link| link.state == LinkState::Joined);
                let joined = joined.map(|link| [link.from, link.to].map(seat)).sorted().collect_vec();
                prop_assert_eq!(joined, [[prev.min(next), prev.max(next)], [prev.max(next), prev.min(next)]]);
            }
            prop_assert!(is_like(steps.last().unwrap(), &ring));
        }
    }
}
