//! Drops matches that are listed twice, and sorts the matches of each day by time.

use chrono::NaiveDate;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::RowFault;
use crate::message::Message;
use crate::model::words::{count, typed};
use crate::model::{Claim, FullScore, ReportedResult, Side, Winner};
use crate::sorting::Ordered;

/// A row that has a result.
pub struct PlayedRow {
    pub line: u32,
    /// The time of day, in seconds.
    pub time: Option<i64>,
    pub reported: ReportedResult,
}

/// A match as one of its sides lists it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Listing {
    when: (Option<NaiveDate>, Option<i64>),
    names: [String; 2],
    /// In halves.
    score: Option<[u64; 2]>,
    has_won: [bool; 2],
}

impl Listing {
    fn of(PlayedRow { reported, time, .. }: &PlayedRow) -> Option<Self> {
        let sides = reported.sides.as_ref()?;
        let (score, has_won) = match &reported.claim {
            Claim::Forfeit { absent, score } => {
                (score, sides.each_ref().map(|side| !absent.contains(side)))
            }
            Claim::Sides { score, winner } => match winner {
                Some(Winner::Side(side)) => (score, [*side == Side::A, *side == Side::B]),
                Some(Winner::Named(_)) => return None,
                None => {
                    let winner = score.as_ref().and_then(FullScore::winner);
                    (score, [Side::A, Side::B].map(|side| winner == Some(side)))
                }
            },
            Claim::Win { .. } | Claim::Walkover { .. } => return None,
        };
        Some(Self {
            when: (reported.played_on, *time),
            names: sides.each_ref().map(|side| typed(&side.written())),
            score: score.as_ref().map(|score| score.total.in_halves()),
            has_won,
        })
    }

    fn mirrored(&self) -> Self {
        fn turned<T>([a, b]: [T; 2]) -> [T; 2] {
            [b, a]
        }
        Self {
            when: self.when,
            names: turned(self.names.clone()),
            score: self.score.map(turned),
            has_won: turned(self.has_won),
        }
    }
}

/// For a file of fighters and their opponents: drops the second row of each match that both of its sides list.
pub fn drop_second_listings(
    rows: &mut Vec<PlayedRow>,
    faults: &mut Vec<RowFault>,
    notes: &mut Vec<Message>,
) {
    let mut unanswered = FxHashMap::<Listing, Vec<u32>>::default();
    let (mut seconds, mut listers) = (FxHashSet::default(), FxHashSet::default());
    for (row, listing) in rows.iter().filter_map(|row| Some((row, Listing::of(row)?))) {
        listers.insert(listing.names[0].clone());
        let mirrored = listing.mirrored();
        match unanswered.get_mut(&mirrored).and_then(Vec::pop) {
            Some(_) => _ = seconds.insert(row.line),
            None => unanswered.entry(listing).or_default().push(row.line),
        }
    }
    unanswered.retain(|listing, lines| !lines.is_empty() && listers.contains(&listing.names[1]));
    // Without dates, a few rows that mirror each other are rematches.
    let is_dated = rows.iter().all(|row| row.reported.played_on.is_some());
    if seconds.is_empty() || !is_dated && seconds.len() <= unanswered.values().map(Vec::len).sum() {
        return;
    }
    let meetings = FxHashSet::from_iter(unanswered.keys().map(|own| (own.when, &own.names)));
    let is_contradicted = |own: &Listing| meetings.contains(&(own.when, &own.mirrored().names));
    let contradicted = unanswered.iter().filter(|(own, _)| is_contradicted(own));
    let contradicted: FxHashSet<u32> = contradicted.flat_map(|(_, lines)| lines).copied().collect();
    faults.extend(contradicted.iter().ordered().map(|&line| RowFault {
        line,
        problem: "the other side lists this match with another result".into(),
    }));
    rows.retain(|row| !seconds.contains(&row.line) && !contradicted.contains(&row.line));
    let matches = count(seconds.len(), "match");
    notes.push(message!(
        "counted once the {} that both sides list",
        matches
    ));
}

/// Sorts each day's matches by time, or else by the direction of the file. Each day keeps the places that it has.
pub fn order_within_days(rows: Vec<PlayedRow>, notes: &mut Vec<Message>) -> Vec<PlayedRow> {
    let days = || rows.iter().map(|row| row.reported.played_on);
    let is_newest_first =
        days().all(|day| day.is_some()) && days().rev().is_sorted() && !days().all_equal();
    if !is_newest_first && rows.iter().all(|row| row.time.is_none()) {
        return rows;
    }
    let mut order = (0..rows.len()).collect_vec();
    let dated = days().enumerate().filter_map(|(at, day)| Some((day?, at)));
    for places in dated.into_group_map().into_values() {
        let mut in_order = places.clone();
        if is_newest_first {
            in_order.reverse();
        }
        if in_order.iter().all(|at| rows[*at].time.is_some()) {
            in_order.sort_by_key(|at| rows[*at].time);
        }
        for (place, at) in places.into_iter().zip(in_order) {
            order[place] = at;
        }
    }
    if !order.is_sorted() {
        notes.push("put the matches of each day in the order of time, the earliest first".into());
    }
    let mut rows = rows.into_iter().map(Some).collect_vec();
    order.into_iter().filter_map(|at| rows[at].take()).collect()
}
