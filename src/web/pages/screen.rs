//! The page for a projector. Whoever opens it, it has only what a watcher may see.

use maud::{Markup, html};

use crate::analysis::public;
use crate::animation::animate;
use crate::error::Result;
use crate::kinds::{MatchView, Overview};
use crate::model::words::printable;
use crate::report::{Chart, Report, Section};
use crate::web::layout::{PageFrame, qr_code};
use crate::web::links::Role;
use crate::web::reply::Document;
use crate::web::sections::Linking;
use crate::web::visit::Visit;
use crate::web::wording::for_a_page;

/// A larger part of a bracket cannot be read from the back of the room.
const MOST_IN_A_ROUND: usize = 8;
const MOST_ROUNDS: usize = 3;
const MOST_NEXT: usize = 8;
const MOST_RESULTS: usize = 10;
/// With more matches than this, they get the larger part of the screen.
const MANY: usize = 12;

pub fn page(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    let (battle, label) = (&followed.battle, followed.battle.label());
    let frame = PageFrame {
        title: &label,
        live: Some(format!("/battles/{}/screen", battle.id)),
        is_screen: true,
        ..PageFrame::default()
    };
    if !visit.is_shared() {
        return Ok(PageFrame { title: "tourney", ..frame }.around(None, html! {
            header { h1 { "This battle is not shared" } }
            p.aside { "The screen shows only what a watcher may see. Share the battle on its own page, and it will appear here." }
        }));
    }
    let report = visit.read(|store| {
        let mut report = for_a_page(public::report(store, battle, None)?);
        animate(&mut report, false, store, battle, visit)?;
        Ok(report)
    })?;
    let (champion, sections) = (report.champion.clone(), centrepieces(report));
    let overview = followed.overview.as_ref();
    let [now, next] = overview
        .map(|overview| overview.now_and_next(MOST_NEXT))
        .unwrap_or_default();
    let results = overview
        .map(|overview| overview.latest_results(MOST_RESULTS))
        .unwrap_or_default();
    let up_next = html! { @if !next.is_empty() { (fixtures("next", "Up next", &next, overview)) } };
    let content = html! {
        header {
            h1 { (printable(&label)) }
            @match (champion, overview.and_then(Overview::waiting_round)) {
                (Some(champion), _) => p.champion { (printable(&champion)) },
                (None, Some(round)) => p { "Round " (round) " is about to be paired" },
                (None, None) => p { (battle.progress()) },
            }
        }
        div.panels.crowded[now.len() > MANY] #panels data-parts {
            @if !now.is_empty() { (fixtures("now", "On now", &now, overview)) }
            @if sections.is_empty() { (up_next) } @else { (Linking::default().draw(&sections)?) }
        }
        div #side data-parts {
            @if !sections.is_empty() { (up_next) }
            @if !results.is_empty() {
                section #results { h2 { "Latest results" } ul.turning {
                    @for (_, result) in results.iter().flat_map(|one| &one.result) { li { (printable(result)) } }
                } }
            }
            div.follow {
                (qr_code(&visit.app.link(&visit.links, Role::Watcher), "The watcher's link as a QR code"))
                p { @if visit.app.address.ip().is_loopback() { "For this computer only" } @else { "Follow on your phone" } }
            }
        }
    };
    Ok(frame.around(None, content))
}

/// The rounds of the bracket that are in play, or the first that fit once anyone has reached them; or else the report's main section with its first chart.
fn centrepieces(
    Report {
        mut sections, main, ..
    }: Report,
) -> Vec<Section> {
    let has_tree = |section: &Section| matches!(section.charts.first(), Some(Chart::Tree(_)));
    let has_bracket = sections.iter().any(has_tree);
    sections.retain(|section| {
        if has_bracket {
            has_tree(section)
        } else {
            section.key == main
        }
    });
    for section in &mut sections {
        section.notes.clear();
        section.charts.retain_mut(|chart| match chart {
            Chart::Tree(tree) => {
                tree.crop(MOST_IN_A_ROUND, MOST_ROUNDS);
                tree.branches
                    .iter()
                    .flat_map(|branch| &branch.slots)
                    .any(|slot| slot.seed.is_some())
            }
            Chart::Ring { .. } | Chart::Animation(_) => true,
            _ => false,
        });
    }
    sections.retain(|section| !section.is_only_drawn || !section.charts.is_empty());
    sections
}

fn fixtures(id: &str, title: &str, matches: &[MatchView], overview: Option<&Overview>) -> Markup {
    let sides = overview.and_then(Overview::sides);
    let has_one_round = matches.iter().all(|one| one.round == matches[0].round);
    html! {
        section id=(id) {
            h2 {
                (title)
                @if has_one_round { small { " " (matches[0].round) } }
                @if let Some([a, b]) = sides { small { " · " (printable(a)) " v " (printable(b)) } }
            }
            ul.turning { @for one in matches {
                li {
                    @if let Some(place) = one.place.as_ref().or((!has_one_round).then_some(&one.round)) { b { (place) } }
                    span { (printable(&one.names[0])) } " " span { i { "v " } (printable(&one.names[1])) }
                }
            } }
        }
    }
}
