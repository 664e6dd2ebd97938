//! From the names in a file of results to careers and seats.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::import::{DatedMatch, KnownMatches};
use crate::error::{Error, nearest};
use crate::input::RowFault;
use crate::input::results::Results;
use crate::kinds::tournament::engine::log::Decision;
use crate::message::{Message, Setting};
use crate::model::words::{excerpt, first_few, fold, shortlist, typed};
use crate::model::{
    CareerId, Claim, Fighter, FighterId, FighterRef, FullScore, MatchId, ReportedResult, Seat,
    Side, Winner,
};

/// Suggesting a name for a misspelt one is slow, so it is done at most this many times.
const MOST_SUGGESTIONS: usize = 30;

/// Finds the career behind a name, among all the names that a roster's fighters have ever had.
pub struct NameResolver<'a> {
    /// In the order of their ids.
    known: &'a [Fighter],
    /// The index in `known` of the first fighter of the roster's current version.
    first_current: usize,
    /// Whether an unknown name is a newcomer rather than a fault.
    is_open: bool,
    /// Maps the id of a fighter in an earlier version to its latest id.
    latest: &'a dyn Fn(FighterId) -> FighterId,
    by_name: FxHashMap<String, Vec<usize>>,
    /// Memoises each spelling in the file: its first line, and whom it resolved to.
    seen: IndexMap<String, (u32, Result<Player, Message>)>,
    suggestions: usize,
}

/// Whom a name in the file stands for: a known career or a newcomer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    Known(CareerId),
    /// Keyed by its name, with case and spacing normalised.
    New(String),
}

/// One way in which a name is written.
struct Spelling<'a> {
    name: &'a str,
    /// Its first line in the file, or `None` if only the roster has it.
    line: Option<u32>,
    player: Player,
}

/// The results of a file, with seats for names.
#[derive(Default)]
pub struct SeatedResults {
    /// In seat order, each with its name as it was first written.
    pub players: IndexMap<Player, String>,
    pub decisions: Vec<Decision>,
    pub faults: Vec<RowFault>,
    /// Whether any fault is a name that could not be resolved.
    pub has_unknown_name: bool,
    /// How many rows are byes.
    pub byes: usize,
    /// How many rows repeat a match that the roster has already.
    pub known: usize,
    pub warnings: Vec<Error>,
}

impl SeatedResults {
    fn seat_of(&mut self, player: &Player, name: &str) -> Seat {
        let index = self.players.get_index_of(player).unwrap_or_else(|| {
            let name = name.split_whitespace().join(" ");
            self.players.insert_full(player.clone(), name).0
        });
        Seat::from_index(index)
    }
}

/// Whether this is a placeholder for a missing opponent.
fn is_nobody(name: &str) -> bool {
    let word = fold(name.trim_matches(['(', ')', '[', ']', '-', '–', '—', '*', '?', ' ']));
    ["", "bye", "n/a", "not paired", "tbd"].contains(&&*word)
}

fn plain(name: &str) -> String {
    typed(name).split_whitespace().join(" ")
}

impl<'a> NameResolver<'a> {
    /// The last `current` of those `known` are the roster as it is now.
    pub fn new(
        known: &'a [Fighter],
        current: usize,
        is_open: bool,
        latest: &'a dyn Fn(FighterId) -> FighterId,
    ) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (at, fighter) in known.iter().enumerate() {
            by_name.entry(plain(&fighter.name)).or_default().push(at);
        }
        let first_current = known.len().saturating_sub(current);
        Self {
            known,
            first_current,
            is_open,
            latest,
            by_name,
            seen: IndexMap::new(),
            suggestions: 0,
        }
    }

    pub fn seat(mut self, results: &Results, mut known: KnownMatches) -> SeatedResults {
        let mut seated = SeatedResults::default();
        // Claim the stored matches first, so that the second loop sees which of a day's matches are unclaimed.
        let mut new = Vec::new();
        for &(line, ref reported) in &results.rows {
            let dated = (!known.is_empty())
                .then(|| self.dated(line, reported))
                .flatten();
            match dated.is_some_and(|row| known.claim(row, results.side_order)) {
                true => seated.known += 1,
                false => new.push((line, reported, dated)),
            }
        }
        for (line, reported, dated) in new {
            let added = match seated.known > 0 && dated.is_some_and(|row| known.has_another(row)) {
                true => Err(message!(
                    "the roster has another result for this pair and day; to correct it, import its own file with {}",
                    Setting::Replace
                )),
                false => self.add(line, reported, &mut seated),
            };
            if let Err(problem) = added {
                seated.faults.push(RowFault { line, problem });
            }
        }
        seated.has_unknown_name = self.seen.values().any(|(_, player)| player.is_err());
        seated.warnings = self.near_namesakes();
        seated
    }

    /// The row as a dated match, if it has a day and the roster has both its fighters.
    fn dated(&mut self, line: u32, reported: &ReportedResult) -> Option<DatedMatch> {
        let sides = reported.sides.as_ref()?;
        let (day, (score, winner)) = (reported.played_on?, outcome(&reported.claim, sides).ok()?);
        let mut career = |side: &FighterRef| {
            let name = Some(side.written()).filter(|name| !is_nobody(name))?;
            match self.player(line, side, &name) {
                Ok(Player::Known(career)) => Some(career),
                Ok(Player::New(_)) | Err(_) => None,
            }
        };
        Some(DatedMatch {
            day,
            careers: [career(&sides[0])?, career(&sides[1])?],
            winner,
            score: score.map(|score| score.total),
        })
    }

    /// An error says what is wrong with the row, which then seats nobody.
    fn add(
        &mut self,
        line: u32,
        reported: &ReportedResult,
        seated: &mut SeatedResults,
    ) -> Result<(), Message> {
        let sides = reported.sides.as_ref();
        let sides = sides.ok_or("it does not name its fighters")?;
        let names = sides.each_ref().map(FighterRef::written);
        let is_bye = |name: &str| is_nobody(name) && !self.by_name.contains_key(&plain(name));
        if names.iter().any(|name| is_bye(name)) {
            seated.byes += 1;
            return Ok(());
        }
        let [a, b] = [0, 1].map(|side| self.player(line, &sides[side], &names[side]));
        let players = [a?, b?];
        if players[0] == players[1] {
            return Err(message!("{} cannot meet itself", sides[0]));
        }
        let (score, winner) = outcome(&reported.claim, sides)?;

        let seats = [0, 1].map(|side| seated.seat_of(&players[side], &names[side]));
        seated.decisions.push(Decision {
            id: MatchId::from_index(seated.decisions.len()),
            sides: seats,
            score: score.cloned(),
            winner: winner.map(|side| side.of(seats)),
            is_forfeit: reported.claim.is_forfeit(),
            played_on: reported.played_on,
        });
        Ok(())
    }

    fn player(&mut self, line: u32, wanted: &FighterRef, written: &str) -> Result<Player, Message> {
        if let Some((_, player)) = self.seen.get(written) {
            return player.clone();
        }
        let player = match wanted {
            FighterRef::Id(id) => self.with_id(*id),
            FighterRef::Name(name) => self.called(name),
        };
        self.seen.insert(written.to_owned(), (line, player.clone()));
        player
    }

    fn with_id(&self, id: FighterId) -> Result<Player, Message> {
        let latest = (self.latest)(id);
        let found = self.known.binary_search_by_key(&latest, |known| known.id);
        let known = found.map(|at| Player::Known(self.known[at].career));
        known.map_err(|_| message!("the roster has no fighter id:{id}"))
    }

    /// Among namesakes, a current fighter comes before a former one, and then an exact spelling before a loose one.
    fn called(&mut self, name: &str) -> Result<Player, Message> {
        let namesakes = self.by_name.get(&plain(name)).into_iter().flatten();
        let best = namesakes
            .max_set_by_key(|&&at| (at >= self.first_current, self.known[at].name == name));
        let bearers = best.into_iter().map(|&at| &self.known[at]);
        match bearers.unique_by(|fighter| fighter.career).collect_vec()[..] {
            [only] => Ok(Player::Known(only.career)),
            [] if self.is_open => Ok(Player::New(plain(name))),
            [] => {
                self.suggestions += 1;
                let current = self.known[self.first_current..].iter();
                let names = current.map(|fighter| &*fighter.name);
                let near = (self.suggestions <= MOST_SUGGESTIONS).then(|| nearest(name, names));
                let guess = match near.unwrap_or_default().first() {
                    Some(near) => format!("; did you mean {}?", excerpt(near)),
                    None => String::new(),
                };
                Err(message!("{} is not in the roster{guess}", excerpt(name)))
            }
            ref several => {
                let ids = several.iter().map(|fighter| format!("id:{}", fighter.id));
                let ids = first_few(ids, 6);
                Err(message!("{} could be any of {ids}", excerpt(name)))
            }
        }
    }

    /// Points out the names that differ only in case or spacing, whether or not they were taken for one.
    fn near_namesakes(&self) -> Vec<Error> {
        let squeezed = |name: &str| fold(&name.replace(char::is_whitespace, ""));
        let mut spellings = IndexMap::<String, Vec<Spelling>>::new();
        for (name, (line, player)) in &self.seen {
            if let Ok(player) = player {
                spellings.entry(squeezed(name)).or_default().push(Spelling {
                    name,
                    line: Some(*line),
                    player: player.clone(),
                });
            }
        }
        for Fighter { name, career, .. } in &self.known[self.first_current..] {
            if let Some(group) = spellings.get_mut(&squeezed(name))
                && group.iter().all(|spelling| spelling.name != name)
            {
                group.push(Spelling {
                    name,
                    line: None,
                    player: Player::Known(*career),
                });
            }
        }
        let (mut merged, mut apart) = (Vec::new(), Vec::new());
        for group in spellings.values().filter(|group| group.len() > 1) {
            let places = group.iter().map(|Spelling { name, line, .. }| match line {
                Some(line) => format!("{} (line {line})", excerpt(name)),
                None => format!("{} (the roster)", excerpt(name)),
            });
            let is_one = group.iter().map(|spelling| &spelling.player).all_equal();
            if is_one { &mut merged } else { &mut apart }.push(first_few(places, 6));
        }
        let warning = |names: Vec<String>, how: &str, hint: Message| {
            let cause = format!("names that differ only in case or spacing are taken for {how}");
            let listed = shortlist(names.iter().cloned(), names.len());
            (!names.is_empty()).then(|| Error::failed(cause).details(listed).hint(hint))
        };
        let rename = message!(
            "if they are different fighters, rename one and import the file again with {}",
            Setting::Replace
        );
        let unify = message!(
            "if they are the same fighter, use one spelling and import the file again with {}",
            Setting::Replace
        );
        let merged = warning(merged, "one fighter", rename);
        let apart = warning(apart, "different fighters", unify);
        merged.into_iter().chain(apart).collect()
    }
}

/// The score and the winning side.
fn outcome<'a>(
    claim: &'a Claim,
    sides: &[FighterRef; 2],
) -> Result<(Option<&'a FullScore>, Option<Side>), Message> {
    let side_of = |is_it: &dyn Fn(&FighterRef) -> bool| {
        sides
            .iter()
            .position(is_it)
            .map(|at| [Side::A, Side::B][at])
    };
    let side_for = |winner: &Winner| match winner {
        Winner::Side(side) => Some(*side),
        Winner::Named(winner) => side_of(&|fighter| fighter == winner),
    };
    let score = claim.score();
    let named = match claim {
        Claim::Forfeit { absent, .. } => side_of(&|fighter| !absent.contains(fighter)),
        Claim::Win { winner, .. } => side_of(&|fighter| fighter == winner),
        Claim::Walkover { winner, .. } => side_for(winner),
        Claim::Sides { winner, .. } => winner.as_ref().and_then(side_for),
    };
    let ahead = score.and_then(FullScore::winner);
    match (named, ahead) {
        (Some(named), Some(ahead)) if named != ahead => {
            Err("its winner has the lower score".into())
        }
        _ => Ok((score, named.or(ahead))),
    }
}
