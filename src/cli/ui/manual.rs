//! A tournament that people play: shows what is to be played, and asks how it went.

use super::play::PlayOptions;
use super::{prompt, results, stage, terminal};
use crate::actions::enter::enter;
use crate::actions::find;
use crate::cli::Context;
use crate::error::{Reason, Result};
use crate::kinds::tournament::{self, Fixture};
use crate::kinds::{Battle, EntryRequest};
use crate::model::words::is_typed_alike;
use crate::model::{Claim, MatchId, MatchRef, ReportedResult, Side, Winner};
use crate::store::Store;

const HELP: &str = "Give a score such as 2-1 or 11-9,11-5, the winner's name, or tie. Enter passes over this match, and q stops.";

enum Reply {
    Result(Claim),
    Pass,
    Stop,
}

pub fn run(options: &PlayOptions, store: &Store, battle: &Battle, context: &Context) -> Result<()> {
    if options.is_quiet && !options.asks {
        return Ok(());
    }
    if battle.steps == 0 {
        let narrator =
            store.in_snapshot(|| (battle.kind.narrator)(store, battle, 0, &options.narration))?;
        stage::narrate(narrator.opening())?;
    }
    if options.may_ask() {
        results::show_fixtures(
            &store
                .in_snapshot(|| tournament::fixtures(store, battle))?
                .due,
        )?;
        ask_for_results(options, store, battle, context)?;
    }
    results::show_state(
        store,
        battle.id,
        !options.may_ask(),
        &options.narration,
        context,
    )
}

fn ask_for_results(
    options: &PlayOptions,
    store: &Store,
    battle: &Battle,
    context: &Context,
) -> Result<()> {
    terminal::note("");
    terminal::note(HELP);
    let due = || {
        store.in_snapshot(|| Ok(tournament::fixtures(store, &find::by_id(store, battle.id)?)?.due))
    };
    let in_round = due()?
        .iter()
        .filter(|fixture| fixture.is_in_earliest_round)
        .count() as u64;
    let mut left = if options.ends_with_round {
        in_round
    } else {
        options.steps.unwrap_or(u64::MAX)
    };
    let mut passed: Vec<MatchId> = Vec::new();
    // Others may be entering results too, so the matches are read anew for each question.
    while left > 0
        && let Some(fixture) = due()?
            .into_iter()
            .find(|fixture| !passed.contains(&fixture.id))
    {
        let question = format!("{}?", fixture.title);
        match prompt::choose(&question, HELP, |answer| understand(answer, &fixture))? {
            None | Some(Reply::Stop) => break,
            Some(Reply::Pass) => passed.push(fixture.id),
            Some(Reply::Result(claim)) => {
                let reported = ReportedResult {
                    number: Some(MatchRef::Number(fixture.id)),
                    sides: Some(fixture.sides),
                    claim,
                    played_on: None,
                };
                match enter(
                    context,
                    store,
                    battle.id,
                    &EntryRequest::Result(reported),
                    false,
                ) {
                    Ok(summary) => stage::narrate(summary.lines)?,
                    Err(mut error) if matches!(error.reason, Reason::Failed | Reason::Conflict) => {
                        error.details.clear();
                        context.show_error(error);
                        continue;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        left -= 1;
    }
    Ok(())
}

/// A name counts before the words that it may look like. With a score after it, it is a shoot-out.
fn understand(answer: &str, fixture: &Fixture) -> Option<Reply> {
    let winner = |name: &str| {
        fixture
            .names
            .iter()
            .position(|own| is_typed_alike(own, name.trim()))
    };
    let won = |at: usize| Claim::Sides {
        score: None,
        winner: Some(Winner::Side([Side::A, Side::B][at])),
    };
    let with_score = || {
        answer.match_indices(' ').find_map(|(at, _)| {
            let winner = fixture.sides[winner(&answer[..at])?].clone();
            Claim::of_score(answer[at..].parse().ok()?, Some(winner)).ok()
        })
    };
    let score = answer
        .parse()
        .ok()
        .and_then(|written| Claim::of_score(written, None).ok());
    match (
        winner(answer).map(won).or(score).or_else(with_score),
        answer,
    ) {
        (Some(claim), _) => Some(Reply::Result(claim)),
        (None, "tie" | "draw") => Some(Reply::Result(Claim::TIE)),
        (None, "") => Some(Reply::Pass),
        (None, "q" | "quit") => Some(Reply::Stop),
        (None, _) => None,
    }
}
