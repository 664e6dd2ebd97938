//! Steps through a simulated battle, or lets it run.

use std::rc::Rc;

use axum::response::Response;
use maud::{Markup, html};

use crate::error::{Error, Result};
use crate::kinds::{Battle, Line, Scene};
use crate::model::Named;
use crate::model::words::printable;
use crate::store::Store;
use crate::web::reply;
use crate::web::runs::{self, RunManner, RunState};
use crate::web::visit::Visit;
use crate::web::wording::sentences;

/// Telling a step means going through those before it.
const MOST_TOLD_STEPS: u64 = 5000;

pub fn controls(visit: &Visit, battle: &Battle) -> Markup {
    let state = visit.app.runs.state(battle.id);
    let button = |how: &str, words: &str, is_first: bool| {
        html! {
            form id={ "play-" (how) } method="post" action={ "/battles/" (battle.id) "/play" } data-stays {
                input type="hidden" name="how" value=(how);
                button.plain[!is_first] { (words) }
            }
        }
    };
    html! {
        @if !battle.is_finished() && !battle.is_manual && !battle.kind.is_imported() {
            @if let Some(RunState::Playing(_) | RunState::Stopping) = state {
                (button("pause", "Pause", true))
            } @else {
                (button(RunManner::Step.name(), &format!("Next {}", battle.progress.noun), true))
                @if battle.kind.check_entries.is_some() { (button(RunManner::Round.name(), "Next round", false)) }
                (button(RunManner::Paced.name(), "Play", false))
                (button(RunManner::ToTheEnd.name(), "To the end", false))
            }
            @if let Some(RunState::Failed(error)) = &state {
                div.refused role="alert" { @for sentence in sentences(error) { p { (printable(&sentence)) } } }
            }
        }
    }
}

pub fn play(visit: &Visit) -> Result<Response> {
    let (app, id) = (&visit.app, visit.battle_id()?);
    match visit.form.text("how") {
        Some("pause") => app.runs.stop(id),
        how => {
            let manner = how
                .and_then(RunManner::from_name)
                .ok_or_else(|| Error::usage("that is no way to play a battle"))?;
            runs::start(app, id, manner)?;
            if manner != RunManner::Paced {
                app.runs.wait_for(id);
            }
        }
    }
    Ok(reply::redirect(&format!("/battles/{id}")))
}

/// The latest step of a simulation, as it is narrated. That tells the fighters' figures, and so is the host's alone.
pub fn last_step(visit: &Visit, store: &Store, battle: &Battle) -> Result<Markup> {
    let is_simulated =
        !battle.is_manual && !battle.kind.is_imported() && battle.kind.has_fighters();
    if !visit.is_host() || !is_simulated || !(1..=MOST_TOLD_STEPS).contains(&battle.steps) {
        return Ok(html! {});
    }
    let mut narrator = (battle.kind.narrator)(store, battle, battle.steps - 1, &Rc::default())?;
    let mut scenes = Vec::new();
    narrator.replay(store, battle, battle.steps, &mut |scene| {
        if let Scene::Lines(lines) = scene {
            scenes.push(lines);
        }
        Ok(())
    })?;
    Ok(html! {
        section #story { div.story { @for line in scenes.into_iter().flatten() {
            @match line {
                Line::Heading(text) => h2 { (printable(&text)) },
                Line::Result(text) => p.result { (printable(&text)) },
                other => p { (printable(&other.into_text())) },
            }
        } } }
    })
}
