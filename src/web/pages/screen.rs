//! The page for a projector. Whoever opens it, it has only what a watcher may see.

use std::sync::Arc;

use itertools::Itertools;
use maud::{Markup, html};

use crate::actions::find;
use crate::web::app::FollowedBattle;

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
    let live = format!("/battles/{}/screen", visit.battle_id()?);
    match visit.is_shared() {
        true => screen(visit, &[visit.followed()?], live),
        false => screen(visit, &[], live),
    }
}

/// All shared tournaments that are under way, such as the groups of a cup and then its knockout.
pub fn of_all(visit: &Visit) -> Result<Document> {
    screen(visit, &visit.on_now()?, "/screen".to_owned())
}

fn screen(visit: &Visit, all: &[Arc<FollowedBattle>], live: String) -> Result<Document> {
    let (mut sections, mut champion) = (Vec::new(), None);
    let [mut now, mut next, mut results] = [const { Vec::new() }; 3];
    for FollowedBattle { battle, overview } in all.iter().map(|one| &**one) {
        let mut report = visit.read(|store| {
            let battle = find::by_id(store, battle.id)?;
            let mut report = for_a_page(public::report(store, &battle, None)?);
            animate(&mut report, false, store, &battle, visit).map(|()| report)
        })?;
        champion = report.champion.take();
        let label = (all.len() > 1).then(|| battle.label());
        sections.extend(
            centrepieces(report)
                .into_iter()
                .map(|section| match &label {
                    Some(label) => section.part_of(label),
                    None => section,
                }),
        );
        if let Some(overview) = overview {
            let labelled = |one: MatchView| MatchView {
                // Each battle has a board 1.
                place: one.place.map(|place| match &label {
                    Some(label) => format!("{label} · {place}"),
                    None => place,
                }),
                round: label.clone().unwrap_or(one.round),
                ..one
            };
            let [own_now, own_next] = overview.now_and_next(MOST_NEXT.div_ceil(all.len()));
            now.extend(own_now.into_iter().map(labelled));
            next.extend(own_next.into_iter().map(labelled));
            results.extend(overview.latest_results(MOST_RESULTS.div_ceil(all.len())));
        }
    }
    let (title, state, overview) = match all {
        [] => ("tourney".to_owned(), None, None),
        [only] => {
            let waiting = only.overview.as_ref().and_then(Overview::waiting_round);
            let waiting = waiting.map(|round| format!("Round {round} is about to be paired"));
            (
                only.battle.label(),
                waiting.or(Some(only.battle.progress())),
                only.overview.as_ref(),
            )
        }
        _ => {
            let event = all
                .iter()
                .map(|one| one.battle.event.clone())
                .all_equal_value();
            (
                event.ok().flatten().unwrap_or("On now".to_owned()),
                None,
                None,
            )
        }
    };
    let up_next = html! { @if !next.is_empty() { (fixtures("next", "Up next", &next, overview)) } };
    let content = html! {
        header {
            h1 { (printable(&title)) }
            @if let Some(champion) = champion { p.champion { (printable(&champion)) } } @else if let Some(state) = state { p { (state) } }
        }
        div.panels.crowded[now.len() > MANY] #panels data-parts {
            @if all.is_empty() { p.aside { "The screen shows only what is shared. A battle appears here as soon as it is." } }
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
    let frame = PageFrame {
        title: &title,
        live: Some(live),
        is_screen: true,
        ..PageFrame::default()
    };
    Ok(frame.around(None, content))
}

/// The rounds of the bracket that are in play, or the first that fit once anyone has reached them; a ring's steps; or else the report's main section with its first chart.
fn centrepieces(
    Report {
        mut sections, main, ..
    }: Report,
) -> Vec<Section> {
    let is_drawn = sections.iter().any(Section::is_centrepiece);
    sections.retain(|section| {
        if is_drawn {
            section.is_centrepiece()
        } else {
            section.key == main
        }
    });
    for section in &mut sections {
        section.notes.clear();
        // The room wants the points and what breaks their ties, and no column can be asked back there.
        let details = "seat ratio losses ties byes forfeit_wins forfeit_losses absences absence_points adjustment";
        section.hidden.extend(details.split(' ').map(str::to_owned));
        section.spare = "score_against played wins score_for head_to_head sonneborn_berger";
        section.charts.retain_mut(|chart| match chart {
            Chart::Tree(tree) => {
                tree.crop(MOST_IN_A_ROUND, MOST_ROUNDS);
                tree.branches
                    .iter()
                    .flat_map(|branch| &branch.slots)
                    .any(|slot| slot.seed.is_some())
            }
            Chart::Ring { .. } | Chart::RingSteps(_) | Chart::Animation(_) => true,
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
                @if has_one_round { small { " " (printable(&matches[0].round)) } }
                @if let Some([a, b]) = sides { small { " · " (printable(a)) " v " (printable(b)) } }
            }
            @if let Some(idle) = overview.and_then(Overview::not_playing).filter(|_| id == "now") { p.idle { (printable(&idle)) } }
            ul.turning { @for one in matches {
                li {
                    @if let Some(place) = one.place.as_ref().or((!has_one_round).then_some(&one.round)) { b { (printable(place)) } }
                    span { (printable(&one.names[0])) } " " span { i { "v " } (printable(&one.names[1])) }
                }
            } }
        }
    }
}
