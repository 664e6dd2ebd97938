//! A match as a card: to read, or with the form for its result.

use itertools::{Itertools, chain};
use maud::{Markup, html};

use crate::kinds::{Battle, MatchView, Overview};
use crate::model::words::{printable, thousands};
use crate::model::{MatchEnding, Named, Seat};
use crate::web::app::FollowedBattle;
use crate::web::form::WebForm;
use crate::web::visit::Visit;

/// Half of the largest Swiss.
const MOST_CARDS: usize = 1024;
/// So many entrants can have two matches at once.
const SEARCHABLE_FROM: usize = 4;

/// The matches of some tournaments that wait for a result, in one list.
pub fn due(visit: &Visit, all: &[&FollowedBattle]) -> Markup {
    let tournaments = all
        .iter()
        .filter_map(|one| Some((&one.battle, one.overview.as_ref()?)));
    let due = tournaments
        .clone()
        .flat_map(|(battle, overview)| overview.due().map(move |one| (battle, overview, one)));
    let count: usize = tournaments
        .clone()
        .map(|(_, overview)| overview.due().len())
        .sum();
    let entrants: usize = tournaments
        .clone()
        .map(|(_, overview)| overview.entrants.len())
        .sum();
    let has_form = |battle: &Battle| visit.may_enter(battle) && battle.is_manual;
    let has_forms = tournaments.clone().any(|(battle, _)| has_form(battle));
    let own = |battle: &Battle, text: String| {
        if all.len() > 1 {
            format!("{}, {text}", battle.label())
        } else {
            text
        }
    };
    html! {
        @for (battle, overview) in tournaments.clone() {
            @if let Some(round) = overview.waiting_round() { p.aside { (printable(&own(battle, format!("Round {round} is not paired yet.")))) } }
        }
        @if count > 0 {
            section #fixtures {
                h2 { "To be played" }
                @if has_forms { p.hint { "Choose the winner, or give the score." } }
                @if entrants >= SEARCHABLE_FROM { input type="search" placeholder="Find a name" aria-label="Find a match by a name"; }
                div.matches.scroll[!has_forms] data-parts {
                    @for (battle, overview, one) in due.take(MOST_CARDS) {
                        @let one = MatchView { round: own(battle, one.round), ..one };
                        @if has_form(battle) { (result_form(battle, overview, &one, &WebForm::default())) } @else { (card(battle, overview, &one)) }
                    }
                }
                @for (_, overview) in tournaments { @if let Some(idle) = overview.not_playing() { p.note { (printable(&idle)) } } }
                @if count > MOST_CARDS { p.note { "These are the first " (thousands(MOST_CARDS)) " of " (thousands(count)) ". Search for a name to find that player's match." } }
            }
        }
    }
}

fn heading(one: &MatchView) -> Markup {
    let length = (one.best_of > 1).then(|| format!("best of {}", one.best_of));
    let mut facts = chain!(
        [one.round.clone(), format!("match {}", one.id)],
        length,
        one.day.clone()
    );
    html! { h3 { @if let Some(place) = &one.place { b { (place) } " " } (printable(&facts.join(" · "))) } }
}

/// What the search box looks in.
fn words(one: &MatchView) -> String {
    chain(&one.names, &one.place).join(" ")
}

fn side_name(overview: &Overview, side: usize) -> Markup {
    html! { @if let Some(sides) = overview.sides() { " " small { (printable(&sides[side])) } } }
}

pub fn card(battle: &Battle, overview: &Overview, one: &MatchView) -> Markup {
    html! {
        div.match id={ "match-" (battle.id) "-" (one.id) } data-words=(words(one)) {
            (heading(one))
            @for (side, (seat, name)) in one.seats.iter().zip(&one.names).enumerate() {
                @match seat {
                    Some(seat) => p.side { a href={ "/battles/" (battle.id) "/seats/" (seat) } { (printable(name)) } (side_name(overview, side)) },
                    None if one.result.is_none() => p.side.unknown { (name) },
                    None => {}
                }
            }
            @if let Some((_, result)) = &one.result { p.result { (printable(result)) "." } }
        }
    }
}

/// `sent` fills it in again, if it was sent for these same two. For a match that is decided, it is a correction.
pub fn result_form(
    battle: &Battle,
    overview: &Overview,
    one: &MatchView,
    sent: &WebForm,
) -> Markup {
    let [Some(a), Some(b)] = one.seats else {
        return card(battle, overview, one);
    };
    let is_own = ["a_seat", "b_seat"].map(|name| sent.id(name).ok().map(Seat)) == one.seats;
    let typed = |name| sent.text(name).filter(|_| is_own);
    // A correction starts from the score that stands, which would otherwise be lost unnoticed.
    let standing = |side| {
        one.score
            .filter(|_| !is_own)
            .map(|score| score.of_side(side))
    };
    let is_chosen = |ending: MatchEnding| typed("ending") == Some(ending.name());
    let pick = |ending: MatchEnding, words: Markup| {
        html! { label.pick { input type="radio" name="ending" value=(ending) checked[is_chosen(ending)]; span { (words) } } }
    };
    let names = one.names.each_ref().map(|name| printable(name));
    let forfeits = [
        (MatchEnding::AForfeits, format!("{} forfeits", names[0])),
        (MatchEnding::BForfeits, format!("{} forfeits", names[1])),
        (MatchEnding::BothForfeit, "Both forfeit".to_owned()),
    ];
    let is_unfolded =
        typed("score").is_some() || forfeits.iter().any(|(ending, _)| is_chosen(*ending));
    let replaces = one.result.as_ref().map(|(step, _)| step);
    html! {
        form.match id={ (if replaces.is_some() { "correction-" } else { "result-" }) (battle.id) "-" (one.id) "-" (a) "-" (b) } data-words=(words(one)) data-stays autocomplete="off"
            method="post" action={ "/battles/" (battle.id) "/matches/" (one.id) } aria-label={ (names[0]) " against " (names[1]) } {
            input type="hidden" name="a_seat" value=(a);
            input type="hidden" name="b_seat" value=(b);
            @if let Some(step) = replaces { input type="hidden" name="replaces" value=(step) data-follows="refusal"; }
            (heading(one))
            @for (side, (ending, score)) in [(MatchEnding::AWins, "a_score"), (MatchEnding::BWins, "b_score")].into_iter().enumerate() {
                div.side {
                    (pick(ending, html! { (names[side]) (side_name(overview, side)) em { " wins" } }))
                    input name=(score) value=[typed(score).map(str::to_owned).or(standing(side))] inputmode="decimal" placeholder="score" aria-label={ "Score of " (names[side]) };
                }
            }
            div.side {
                @if one.may_tie { (pick(MatchEnding::Tie, html! { "Tie" })) }
                button.plain type="reset" { "Clear" }
                button { @if replaces.is_some() { "Correct" } @else { "Save" } }
            }
            details open[is_unfolded] {
                summary { "Sets, shoot-out or forfeit" }
                label.entry { span { "Sets or shoot-out, " (names[0]) " first" }
                    input name="score" value=[typed("score")] placeholder="11-9, 9-11, 11-5 or 2-2 (4-3)";
                }
                @for (ending, words) in forfeits { (pick(ending, html! { (words) })) }
            }
        }
    }
}
