//! The table of ratings.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::message::{Action, Message, Setting};
use crate::model::statistics::Estimate;
use crate::model::time::local_day;
use crate::model::words::{count, thousands};
use crate::model::{Cell, Table, Tally, row};
use crate::ratings::bradley_terry::Meetings;
use crate::ratings::history::DuelHistory;
use crate::ratings::scale::{MOST_FOR_ALL_ERRORS, Ratings, interval};
use crate::ratings::{RatingMethod, RatingScope, elo};
use crate::report::{Audience, Chart, Report, Section, tally_cells};
use crate::sorting::OrderInPlace;
use crate::store::{Career, Store};

const PREVIEWED: usize = 30;
const CHARTED: usize = 40;
/// In a pool too large to invert the Hessian, each interval takes a linear solve of its own.
const MOST_SOLVED: usize = 1000;

/// How ratings are computed, and which of them are listed.
pub struct RatingsOptions {
    pub method: RatingMethod,
    /// For Elo.
    pub k: f64,
    pub min_duels: u64,
    /// Keep only so many of each pool.
    pub top: Option<usize>,
}

struct RatingLine {
    /// The fighter's position in the duel history.
    position: usize,
    pool: usize,
    /// Within its pool.
    place: usize,
    rating: f64,
}

pub fn report(store: &Store, scope: &RatingScope, options: &RatingsOptions) -> Result<Report> {
    let (mut meetings, mut contests) = (Meetings::default(), Vec::new());
    let field = DuelHistory::read(store, scope, |contest| match options.method {
        RatingMethod::BradleyTerry => meetings.add(contest.sides),
        RatingMethod::Elo => contests.push(contest),
    })?;
    let size = field.records.len();
    if size == 0 {
        return Err(no_duels(scope, &field));
    }
    let fit = (options.method == RatingMethod::BradleyTerry)
        .then(|| Ratings::of_history(meetings, &field));
    let fit = fit.transpose()?;
    let lines = match &fit {
        Some(fit) => rank(&field, &fit.values),
        None => rank(&field, &elo::run(contests, size, options.k, |_, _, _| ())),
    };
    let shown = shown(&field, &lines, options).collect_vec();
    let solved = options
        .top
        .map_or(CHARTED, |top| top.clamp(CHARTED, MOST_SOLVED));
    let positions = shown.iter().map(|line| line.position).collect_vec();
    let errors = match &fit {
        Some(fit) => fit.errors(&positions, solved),
        None => vec![None; shown.len()],
    };
    let has_all_errors = fit.as_ref().map(|_| !errors.contains(&None));
    let mut rows = Vec::new();
    let mut chart = Vec::new();
    let mut rosters = Vec::new();
    for (line, error) in shown.into_iter().zip(errors) {
        let career = store.career_with_id(field.career(line.position))?;
        let estimate = error.map(|error| (interval(line.rating, error), error));
        if line.pool == 1 && chart.len() < CHARTED {
            let [value, low, high] = [line.rating; 3];
            let bar = estimate.map_or(Estimate { value, low, high }, |(estimate, _)| estimate);
            chart.push((career.name.clone(), bar));
        }
        rows.push(cells(line, &career, field.records[line.position], estimate));
        if !rosters.contains(&career.roster) {
            rosters.push(career.roster);
        }
    }
    let columns = "place name career_id rating low high duels wins losses ties pool error \
                   fighter_id roster";
    let mut section = Section::new("ratings", "The strongest first", Table::new(columns, rows))
        .hiding("career_id error fighter_id")
        .hiding_if(field.pools.iter().all_equal(), "pool")
        .hiding_if(rosters.len() > 1, "wins losses ties")
        .hiding_if(rosters.len() <= 1, "roster")
        .hiding_if_empty("low high")
        .sparing("roster ties duels pool losses wins")
        .previewing(PREVIEWED)
        .topped(options.top)
        .charting(Chart::Intervals(chart));
    section.notes = notes(&field, &lines, options);
    let title = match options.method {
        RatingMethod::BradleyTerry => "Ratings by Bradley-Terry".to_owned(),
        RatingMethod::Elo => format!("Ratings by Elo, with K = {}", options.k),
    };
    let since = scope
        .since
        .map(|since| format!(" since {}", local_day(since)));
    let rated = count(size, "fighter") + &since.unwrap_or_default();
    let sections = vec![summary(&field, options, has_all_errors), section];
    Ok(Report {
        basis: Some(message!("{rated}, from {}", field.basis())),
        caveat: (has_all_errors == Some(false)).then(|| {
            message!("In a pool of more than {}, intervals are slow to find, so only the first {} rows have one. {} gives up to {} theirs.", thousands(MOST_FOR_ALL_ERRORS), thousands(solved), Setting::Top, thousands(MOST_SOLVED))
        }),
        ..Report::new(title, "ratings", sections)
    })
}

fn no_duels(scope: &RatingScope, field: &DuelHistory) -> Error {
    if field.has_left_out {
        return Error::failed(
            "no real result meets those flags, and the roster has others that are real",
        )
        .hint(message!("{} takes its simulated duels", Setting::Simulated));
    }
    let is_narrowed = !scope.battles.is_empty()
        || scope.roster.is_some()
        || scope.kind.is_some()
        || scope.since.is_some()
        || !scope.origins.are_left_open();
    let error = match is_narrowed {
        true => Error::failed("no duel on record meets those flags").hint("leave some of them out"),
        false => Error::failed("there is no duel on record, so nobody can be rated"),
    };
    let (play, import) = (Action::StartWithLuck, Action::ImportResults(None));
    error.hint(message!(
        "`{}` simulates some, and `{}` brings your own",
        play,
        import
    ))
}

/// By pool, and then the best first. Those whose ratings are the same share a place.
fn rank(field: &DuelHistory, ratings: &[f64]) -> Vec<RatingLine> {
    let line = |(position, (&pool, &rating))| RatingLine {
        position,
        pool,
        place: 1,
        rating,
    };
    let rated = field.pools.iter().zip(ratings).enumerate();
    let mut lines = rated.map(line).collect_vec();
    lines.order_by(|a, b| a.pool.cmp(&b.pool).then(b.rating.total_cmp(&a.rating)));
    for pool in lines.chunk_by_mut(|a, b| a.pool == b.pool) {
        let mut place = 1;
        for equals in pool.chunk_by_mut(|a, b| is_level(a.rating, b.rating)) {
            equals.order_by_key(|line| line.position);
            equals.iter_mut().for_each(|line| line.place = place);
            place += equals.len();
        }
    }
    lines
}

/// A smaller gap is only the rounding of the fit.
pub(super) fn is_level(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-4
}

fn shown<'a>(
    field: &'a DuelHistory,
    lines: &'a [RatingLine],
    options: &'a RatingsOptions,
) -> impl Iterator<Item = &'a RatingLine> {
    lines
        .chunk_by(|a, b| a.pool == b.pool)
        .flat_map(move |pool| {
            let seasoned = pool
                .iter()
                .filter(move |line| field.records[line.position].duels() >= options.min_duels);
            let last = options.top.and_then(|top| seasoned.clone().nth(top - 1));
            seasoned.take_while(move |line| last.is_none_or(|last| line.place <= last.place))
        })
}

pub(super) fn points(rating: f64) -> Cell {
    Cell::Rounded(rating, 0)
}

fn cells(
    line: &RatingLine,
    career: &Career,
    tally: Tally,
    estimate: Option<(Estimate, f64)>,
) -> Vec<Cell> {
    let (interval, error) = estimate.unzip();
    let (low, high) = interval.map(|ends| (ends.low, ends.high)).unzip();
    [
        row![line.place, &career.name, career.id, points(line.rating)],
        row![low.map(points), high.map(points), tally.duels()],
        tally_cells(tally),
        row![line.pool, error.map(points), career.fighter, &career.roster],
    ]
    .concat()
}

fn summary(field: &DuelHistory, options: &RatingsOptions, has_all_errors: Option<bool>) -> Section {
    let is_elo = options.method == RatingMethod::Elo;
    let facts = row![
        options.method.to_string(),
        is_elo.then_some(options.k),
        field.battles,
        field.duels,
        field.simulations.duels(),
        field.records.len(),
        field.pools.iter().copied().max(),
        has_all_errors,
        Some(field.simulations.rules().join(", ")).filter(|names| !names.is_empty()),
        field.simulations.repeats
    ];
    let columns = "method k battles duels simulated fighters pools has_exact_errors rules repeats";
    Section::new("basis", "What they rest on", Table::new(columns, [facts]))
        .sparing("rules k duels battles")
        .only_for(Audience::Programs)
}

fn notes(field: &DuelHistory, lines: &[RatingLine], options: &RatingsOptions) -> Vec<Message> {
    /// A spread of ratings that is rarely exceeded if the duels have any luck.
    const WIDE: f64 = 2000.0;
    let mut notes =
        vec!["The mean is 1500, and a lead of 200 points wins three times in four.".into()];
    if options.method == RatingMethod::BradleyTerry {
        notes[0] += " Low and high are a 95% interval.";
        let range = lines.iter().map(|line| line.rating).minmax().into_option();
        let spread = range.map_or(0.0, |(least, most)| most - least);
        let luckless = field.simulations.luckless_duels();
        if spread > WIDE && luckless > 0 {
            notes.push(message!(
                "The ratings spread over {} points, because {} had rules without luck. Where \
                 the stronger fighter always wins, rating gaps grow without limit: read the order, and not the gaps.",
                thousands(spread as u64),
                count(luckless, "duel")
            ));
        }
    }
    let pools = lines
        .chunk_by(|a, b| a.pool == b.pool)
        .map(<[_]>::len)
        .collect_vec();
    if pools.len() > 1 {
        notes.push(message!(
            "There are {} pools, the largest of {}. No chain of duels links them, so their \
             ratings do not compare, and each has a mean and places of its own.",
            thousands(pools.len()),
            count(pools[0], "fighter")
        ));
    }
    let duels = field.records.values().map(|tally| tally.duels());
    let hidden = duels.filter(|duels| *duels < options.min_duels).count();
    if hidden > 0 {
        notes.push(message!(
            "Not shown: {} with fewer than {}.",
            count(hidden, "fighter"),
            count(options.min_duels, "duel")
        ));
    }
    notes
}
