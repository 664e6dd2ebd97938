//! The circular doubly linked list that every battle runs on.

mod ranks;

use std::ops::{Index, IndexMut};

pub use ranks::Ranks;

/// A handle to a node, valid while the node is in the circle. Its slot is reused afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

struct NodeSlot<T> {
    value: T,
    next: NodeId,
    previous: NodeId,
}

/// A circular doubly linked list whose nodes live in an arena. The tail is the node before the head.
pub struct Circle<T> {
    slots: Vec<NodeSlot<T>>,
    free: Vec<NodeId>,
    head: Option<NodeId>,
}

impl<T: Copy> Circle<T> {
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            head: None,
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn head(&self) -> Option<NodeId> {
        self.head
    }

    pub fn tail(&self) -> Option<NodeId> {
        self.head.map(|head| self.counter_clockwise(head))
    }

    pub fn clockwise(&self, node: NodeId) -> NodeId {
        self.slot(node).next
    }

    pub fn counter_clockwise(&self, node: NodeId) -> NodeId {
        self.slot(node).previous
    }

    pub fn push_back(&mut self, value: T) -> NodeId {
        let node = self.free.pop().unwrap_or(NodeId(self.slots.len() as u32));
        let (previous, next) = self.tail().zip(self.head).unwrap_or((node, node));
        let slot = NodeSlot {
            value,
            next,
            previous,
        };
        match self.slots.get_mut(node.0 as usize) {
            Some(reused) => *reused = slot,
            None => self.slots.push(slot),
        }
        self.slot_mut(previous).next = node;
        self.slot_mut(next).previous = node;
        self.head.get_or_insert(node);
        node
    }

    pub fn push_front(&mut self, value: T) -> NodeId {
        // On a circle, the place after the tail is the place before the head.
        let node = self.push_back(value);
        self.head = Some(node);
        node
    }

    /// Unlinks a node in O(1). If it was the head, its clockwise neighbour takes over.
    pub fn remove(&mut self, node: NodeId) -> T {
        let NodeSlot {
            value,
            next,
            previous,
        } = *self.slot(node);
        debug_assert_eq!(
            self.clockwise(previous),
            node,
            "the node has left the circle"
        );
        self.slot_mut(previous).next = next;
        self.slot_mut(next).previous = previous;
        if self.head == Some(node) {
            self.head = (next != node).then_some(next);
        }
        self.free.push(node);
        value
    }

    /// From head to tail.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.nodes().map(|node| self[node])
    }

    /// Lays the slots out from head to tail, and returns a map from each node's old id to its new one.
    pub fn compact(&mut self) -> impl Fn(NodeId) -> NodeId + use<T> {
        let mut moved = vec![NodeId(0); self.slots.len()];
        let mut compacted = Self {
            slots: Vec::with_capacity(self.slots.capacity()),
            ..Self::new()
        };
        self.nodes()
            .for_each(|node| moved[node.0 as usize] = compacted.push_back(self[node]));
        *self = compacted;
        move |node| moved[node.0 as usize]
    }

    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.head, |&node| Some(self.clockwise(node))).take(self.len())
    }

    fn slot(&self, node: NodeId) -> &NodeSlot<T> {
        &self.slots[node.0 as usize]
    }

    fn slot_mut(&mut self, node: NodeId) -> &mut NodeSlot<T> {
        &mut self.slots[node.0 as usize]
    }
}

impl<T: Copy> Index<NodeId> for Circle<T> {
    type Output = T;

    fn index(&self, node: NodeId) -> &T {
        &self.slot(node).value
    }
}

impl<T: Copy> IndexMut<NodeId> for Circle<T> {
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        &mut self.slot_mut(node).value
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn behaves_like_a_deque(edits in prop::collection::vec((0..5u8, any::<Index>()), 0..80)) {
            let mut circle = Circle::new();
            let mut deque = VecDeque::new();
            for (value, (edit, position)) in edits.into_iter().enumerate() {
                match edit {
                    0 => deque.push_back((circle.push_back(value), value)),
                    1 => deque.push_front((circle.push_front(value), value)),
                    2 => {
                        let moved = circle.compact();
                        deque.iter_mut().for_each(|(node, _)| *node = moved(*node));
                    }
                    _ if deque.is_empty() => {}
                    _ => {
                        let (node, value) = deque.remove(position.index(deque.len())).unwrap();
                        prop_assert_eq!(circle.remove(node), value);
                    }
                }
                prop_assert_eq!(circle.len(), deque.len());
                prop_assert!(circle.iter().eq(deque.iter().map(|(_, value)| *value)));
                prop_assert_eq!(circle.head(), deque.front().map(|(node, _)| *node));
                prop_assert_eq!(circle.tail(), deque.back().map(|(node, _)| *node));
                for (at, (node, _)) in deque.iter().enumerate() {
                    let (next, _) = deque[(at + 1) % deque.len()];
                    prop_assert_eq!(circle.clockwise(*node), next);
                    prop_assert_eq!(circle.counter_clockwise(next), *node);
                }
            }
        }

        #[test]
        fn ranks_find_what_a_vector_holds(size in 1..200usize, removals in prop::collection::vec(any::<Index>(), 0..200)) {
            let mut ranks = Ranks::full(size);
            let mut left: Vec<usize> = (0..size).collect();
            for removal in removals.into_iter().take(size) {
                ranks.remove(left.remove(removal.index(left.len())));
                prop_assert!((0..left.len()).map(|rank| ranks.nth(rank)).eq(left.iter().copied()));
            }
        }
    }
}
