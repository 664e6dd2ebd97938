//! One moment of a ring's linked list. The terminal, the page and the GIF all draw this.

use std::time::Duration;

/// A ring from some round on, step by step.
#[derive(Clone)]
pub struct RingSteps {
    pub places: Vec<RingPlace>,
    /// Never empty.
    pub steps: Vec<RingStep>,
}

/// Where a node is drawn. Places go clockwise, and stay as they are when a node leaves.
#[derive(Clone)]
pub struct RingPlace {
    pub seat: u32,
    pub name: String,
}

/// The state of the list at one moment. Each `usize` is a place.
#[derive(Clone, Debug)]
pub struct RingStep {
    /// 0 before the first.
    pub round: u64,
    pub phase: RingPhase,
    /// What happens, in a sentence or two.
    pub caption: String,
    pub head: usize,
    pub tail: usize,
    /// Those in the list, from head to tail.
    pub nodes: Vec<RingNode>,
    /// j and then k, from the draw to the duel.
    pub walkers: Vec<Walker>,
}

/// The part of a round that a step shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RingPhase {
    /// j and k are drawn, and stand at the head.
    Draw,
    /// One of them has followed a link.
    Walk,
    Duel {
        winner: usize,
        loser: usize,
    },
    /// The loser has left the list, and still has its links.
    Unlink(RingNode),
    /// Before or after a round.
    Rest,
}

/// A node with its two links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RingNode {
    pub place: usize,
    pub next: usize,
    pub prev: usize,
}

/// One of a node's two links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    Next,
    Prev,
}

/// j or k, on its way from the head.
#[derive(Clone, Debug)]
pub struct Walker {
    pub follows: LinkKind,
    /// How many links it has to follow.
    pub distance: u32,
    /// The nodes that it has left.
    pub trail: Vec<usize>,
    pub at: usize,
}

/// An arrow from one node to another.
#[derive(Clone, Copy)]
pub struct RingLink {
    pub kind: LinkKind,
    pub from: usize,
    pub to: usize,
    pub state: LinkState,
}

/// Why a link stands out, if it does.
#[derive(Clone, Copy, PartialEq)]
pub enum LinkState {
    Plain,
    Walked,
    /// It has just been set, to pass the loser.
    Joined,
}

impl LinkKind {
    pub const BOTH: [Self; 2] = [Self::Next, Self::Prev];

    pub fn name(self) -> &'static str {
        match self {
            Self::Next => "next",
            Self::Prev => "prev",
        }
    }

    /// The letter of the walker that follows such links.
    pub fn walker(self) -> char {
        match self {
            Self::Next => 'j',
            Self::Prev => 'k',
        }
    }
}

impl RingNode {
    pub fn link(self, kind: LinkKind) -> usize {
        match kind {
            LinkKind::Next => self.next,
            LinkKind::Prev => self.prev,
        }
    }
}

impl Walker {
    /// `j: 2 of 3`.
    pub fn progress(&self) -> String {
        let letter = self.follows.walker();
        format!("{letter}: {} of {}", self.trail.len(), self.distance)
    }
}

impl RingStep {
    /// How long a walker takes for a link, unless the user says otherwise.
    pub const USUAL_BEAT: Duration = Duration::from_millis(400);

    /// Those of a round's draw, duel, unlinking and rest.
    pub const BEATS_BESIDE_WALKS: u32 = 4 + 6 + 8 + 3;

    /// How long it is shown, in beats. A step with more to read stays longer.
    pub fn beats(&self) -> u16 {
        match self.phase {
            RingPhase::Walk => 1,
            RingPhase::Rest if self.nodes.len() > 1 && self.round > 0 => 3,
            RingPhase::Draw => 4,
            RingPhase::Duel { .. } => 6,
            RingPhase::Unlink(_) | RingPhase::Rest => 8,
        }
    }

    pub fn heading(&self) -> String {
        match self.round {
            0 => "The start".to_owned(),
            round => format!("Round {round}"),
        }
    }

    pub fn has_node(&self, place: usize) -> bool {
        self.nodes.iter().any(|node| node.place == place)
    }

    /// `head`, `tail`, both or neither.
    pub fn ends_at(&self, place: usize) -> impl Iterator<Item = &'static str> {
        let ends = [("head", self.head), ("tail", self.tail)].into_iter();
        ends.filter_map(move |(name, at)| (at == place).then_some(name))
    }

    pub fn links(&self) -> impl Iterator<Item = RingLink> {
        itertools::iproduct!(&self.nodes, LinkKind::BOTH).map(|(node, kind)| {
            let (from, to) = (node.place, node.link(kind));
            let has_left = |one: &Walker| one.follows == kind && one.trail.contains(&from);
            let state = match self.phase {
                RingPhase::Unlink(loser) if loser.link(kind) == to => LinkState::Joined,
                _ if self.walkers.iter().any(has_left) => LinkState::Walked,
                _ => LinkState::Plain,
            };
            RingLink {
                kind,
                from,
                to,
                state,
            }
        })
    }
}

impl RingLink {
    /// The place at which its arc starts if it is read clockwise, and how many places long it is.
    pub fn arc(self, places: usize) -> (usize, usize) {
        let (start, end) = match self.kind {
            LinkKind::Next => (self.from, self.to),
            LinkKind::Prev => (self.to, self.from),
        };
        (start, (end + places - start - 1) % places + 1)
    }
}
