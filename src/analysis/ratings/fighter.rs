//! One fighter's rating within its roster, and how its Elo has gone.

use chrono::NaiveDate;
use itertools::Itertools;

use super::report::{is_level, points};
use crate::error::Result;
use crate::message::{Action, Setting};
use crate::model::words::thousands;
use crate::model::{Cell, Table, row};
use crate::ratings::bradley_terry::Meetings;
use crate::ratings::history::{DuelHistory, RatedDuel};
use crate::ratings::scale::{Ratings, interval};
use crate::ratings::{AVERAGE, Origins, RatingScope, elo};
use crate::report::{Audience, Chart, LineChart, Report, Section, Series, TextLayout};
use crate::scenario::Color;
use crate::store::{Career, Store};

/// A rating needs every duel of the roster, so with more duels than this it is computed only if asked for.
const MOST_DUELS_UNASKED: u64 = 500_000;

/// What one of the fighter's duels did to its Elo.
struct EloChange {
    contest: RatedDuel,
    foe: usize,
    score: f64,
    gain: f64,
    elo: f64,
}

/// Adds the sections `rating` and `course`. `asked` is the one section that is wanted, if any.
pub fn add_to(
    report: &mut Report,
    store: &Store,
    career: &Career,
    origins: Origins,
    asked: Option<&str>,
) -> Result<()> {
    let scope = RatingScope::of_roster(&career.roster, origins);
    let is_asked = |key: &str| ["rating", "course"].contains(&&*key.to_lowercase());
    let (rating, course) = match asked {
        Some(key) if !is_asked(key) => Default::default(),
        None if scope.steps(store)? > MOST_DUELS_UNASKED => {
            let (fighter, by_simulated) = (format!("id:{}", career.fighter), origins.simulated);
            let ask = Action::RateFighter {
                fighter,
                by_simulated,
            };
            report.lead.push(message!(
                "Its rating takes the whole history to work out: `{}`.",
                ask
            ));
            Default::default()
        }
        _ => rate(store, career, &scope, report)?.unwrap_or_default(),
    };
    let columns = "rating low high error place pool_size elo";
    let rating =
        Section::new("rating", "Rating", Table::new(columns, rating)).only_for(Audience::Programs);
    report.sections.extend([rating, course.section()]);
    Ok(())
}

/// The latest duel first.
#[derive(Default)]
struct EloHistory {
    rows: Vec<Vec<Cell>>,
    /// The oldest first.
    elos: Vec<(NaiveDate, f64)>,
}

fn rate(
    store: &Store,
    career: &Career,
    scope: &RatingScope,
    report: &mut Report,
) -> Result<Option<(Option<Vec<Cell>>, EloHistory)>> {
    let (mut meetings, mut contests) = (Meetings::default(), Vec::new());
    let field = DuelHistory::read(store, scope, |contest| {
        meetings.add(contest.sides);
        contests.push(contest);
    })?;
    let Some(own) = field.records.get_index_of(&career.id) else {
        let unrated = message!(
            "It has no rating: beside the roster's real results, simulated ones count only with {}.",
            Setting::Simulated
        );
        report.basis = field.has_left_out.then(|| unrated.to_owned());
        return Ok(None);
    };
    let swings = elo_changes(own, contests, field.records.len());
    let peak = swings.iter().rev().max_by(|a, b| a.elo.total_cmp(&b.elo));
    let Some((last, peak)) = swings.last().zip(peak) else {
        return Ok(None);
    };

    let fit = Ratings::of_history(meetings, &field)?;
    let (rating, error) = (fit.values[own], fit.errors(&[own], 1)[0]);
    let interval = error.map(|error| interval(rating, error));
    let pool = field
        .pools
        .iter()
        .positions(|pool| *pool == field.pools[own]);
    let pool = pool.map(|other| fit.values[other]).collect_vec();
    let is_ahead = |other: &&f64| **other > rating && !is_level(**other, rating);
    let place = 1 + pool.iter().filter(is_ahead).count();
    let between = interval.map(|ends| format!(", between {:.0} and {:.0}", ends.low, ends.high));
    let (now, best, day) = (last.elo, peak.elo, peak.contest.day);
    report.lead.push(message!(
        "Rated {rating:.0}{}: place {} of {}. Its Elo is {now:.0}, and was at best {best:.0}, on {day}.",
        between.unwrap_or_default(),
        thousands(place),
        thousands(pool.len())
    ));
    report.basis = Some(message!(
        "Its ratings rest on the roster's {}",
        field.basis()
    ));
    let (low, high) = interval.map(|ends| (ends.low, ends.high)).unzip();
    let facts = row![
        points(rating),
        low.map(points),
        high.map(points),
        error.map(points),
        place,
        pool.len(),
        points(last.elo)
    ];
    Ok(Some((Some(facts), EloHistory::of(store, &field, &swings)?)))
}

fn elo_changes(own: usize, contests: Vec<RatedDuel>, size: usize) -> Vec<EloChange> {
    let mut swings = Vec::new();
    elo::run(contests, size, elo::USUAL_K, |&contest, gain, ratings| {
        let (foe, score, gain) = match contest.sides.map(|side| side as usize) {
            [a, b] if a == own => (b, contest.score(), gain),
            [a, b] if b == own => (a, 1.0 - contest.score(), -gain),
            _ => return,
        };
        swings.push(EloChange {
            contest,
            foe,
            score,
            gain,
            elo: ratings[own],
        });
    });
    swings
}

impl EloHistory {
    fn of(store: &Store, field: &DuelHistory, swings: &[EloChange]) -> Result<Self> {
        let cells = |swing: &EloChange| {
            let contest = swing.contest;
            let foe = store.career_with_id(field.career(swing.foe))?;
            let result = match swing.score {
                1.0 => "win",
                0.0 => "loss",
                _ => "tie",
            };
            let when = row![contest.day.to_string(), contest.battle, contest.number];
            let change = row![Cell::Rounded(swing.gain, 1), points(swing.elo)];
            Ok([when, row![foe.name, foe.id, result], change].concat())
        };
        Ok(Self {
            rows: swings.iter().rev().map(cells).collect::<Result<_>>()?,
            elos: swings
                .iter()
                .map(|swing| (swing.contest.day, swing.elo))
                .collect(),
        })
    }

    fn section(self) -> Section {
        let columns = "date battle_id step foe_name foe_career_id result change elo";
        let table = Table::new(columns, self.rows);
        let section = Section::new("course", "Elo, duel by duel, the latest first", table)
            .hiding("foe_career_id")
            .sparing("step change battle_id")
            .previewing(5);
        let [(first, _), .., (last, _)] = self.elos[..] else {
            return section;
        };
        let elos = std::iter::once(AVERAGE).chain(self.elos.iter().map(|(_, elo)| *elo));
        let points = elos.enumerate().map(|(duels, elo)| [duels as f64, elo]);
        let line = Series::line("", Color::hex(0x3d_7fd6), points.collect());
        let chart = LineChart::new(&format!("duels, from {first} to {last}"), "Elo", [line]);
        let layout = TextLayout::Trend([first, last].map(|day| day.to_string()));
        section.charting(Chart::Lines(chart.in_text(layout)))
    }
}
