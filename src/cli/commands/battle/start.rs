//! Turns the flags of `battle` into a new battle.

use super::BattleArgs;
use crate::actions::cast::usual_challengers;
use crate::actions::start::{self, LoadedBattle, StartRequest};
use crate::cli::args::files;
use crate::cli::context::Context;
use crate::cli::ui::prompt;
use crate::error::{Error, Result};
use crate::kinds::{BattleOptions, SeedBy};
use crate::rules::Cast;
use crate::scenario::Scenario;
use crate::store::Store;

/// The sizes of ring that a person is offered.
const FEWEST_OFFERED: usize = 4;
const MOST_OFFERED: usize = 19;

pub fn start(args: &BattleArgs, context: &Context) -> Result<(Store, Vec<LoadedBattle>)> {
    let kind = args
        .kind
        .unwrap_or(start::usual_kind(args.scenario.is_some()));
    context.refuse_foreign(kind)?;
    let tournament = &args.tournament;
    if !matches!(tournament.seed_by, Some(SeedBy::History)) {
        context.refuse(&["--simulated"], "seeds that are not --seed-by history")?;
    }
    let read_scenario = |name| files::read_source(name, Scenario::built_in);
    let options = BattleOptions {
        rules: args.field.rules()?,
        scenario: args.scenario.as_deref().map(read_scenario).transpose()?,
        overrides: args.set.clone(),
        keeps_strikes: args.strikes,
        ticks: args.ticks,
        frames_every: args.frames_every,
        tournament: tournament.options(),
        advance: tournament.advance,
        best: tournament.best,
        groups: tournament.groups,
    };
    let request = StartRequest {
        kind: Some(kind),
        seed: args.seed,
        name: args.name.as_deref(),
        event: args.event.as_deref(),
        options,
        roster: args.field.roster.as_deref(),
        condition: args.field.condition.as_deref(),
        selection: args.selection.selection()?,
        from_battles: &tournament.from_battle,
        from_event: tournament.from_event.as_deref(),
        by_simulated: tournament.simulated,
        files: &files::inputs(),
        ask_size: args.play_options().may_ask().then_some(ask_for_size),
    };
    start::start(context, &request)
}

fn ask_for_size(eligible: &Cast) -> Result<usize> {
    let usual = usual_challengers(eligible);
    let most = MOST_OFFERED.min(eligible.size());
    if most < FEWEST_OFFERED {
        return Ok(usual);
    }
    let understand = |answer: &str| match answer {
        "" => Some(usual),
        _ => answer
            .parse()
            .ok()
            .filter(|size| (FEWEST_OFFERED..=most).contains(size)),
    };
    let question = format!("How many challengers, {FEWEST_OFFERED} to {most}? [{usual}]");
    let help = format!(
        "Give a whole number from {FEWEST_OFFERED} to {most}; for more, start again with --challengers N or --all."
    );
    prompt::choose(&question, &help, understand)?.ok_or_else(|| {
        Error::usage("the input ended before the number of challengers; nothing was started")
            .hint("give it with --challengers N")
    })
}
