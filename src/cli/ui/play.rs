//! Plays a stored battle: step by step for a person, or flat out behind a progress bar.

use std::ops::ControlFlow;
use std::rc::Rc;

use indicatif::ProgressBar;

use super::pace::Pacer;
use super::stage::ScenePlayer;
use super::{manual, prompt, results, signals, stage, terminal};
use crate::actions::run::{self, GO_ON, Pace, STOP};
use crate::actions::start::LoadedBattle;
use crate::actions::{find, resume};
use crate::analysis::odds::{self, RingQuestion, Sampling};
use crate::cli::Context;
use crate::error::{Reason, Result};
use crate::kinds::{Engine, Line, Narrator, Remainder, Scene};
use crate::model::words::count;
use crate::narration::Narration;
use crate::store::{Batch, Store};

/// Asking for flavour has a battle told step by step, unless it has more steps than this.
const MOST_FLAVOURED: u64 = 500;

/// How the user wants a battle played.
#[derive(Default)]
pub struct PlayOptions {
    /// Pause after so many.
    pub steps: Option<u64>,
    pub ends_with_round: bool,
    /// Even if the answers are piped in.
    pub asks: bool,
    pub asks_nothing: bool,
    pub is_quiet: bool,
    pub shows_odds: bool,
    pub is_watched: bool,
    /// Milliseconds between the steps that are watched.
    pub delay: Option<u64>,
    pub narration: Rc<Narration>,
}

impl PlayOptions {
    /// Whether there is somebody to put questions to.
    pub fn may_ask(&self) -> bool {
        self.asks || terminal::is_attended() && !self.asks_nothing && !self.is_quiet
    }
}

pub fn play(
    options: &PlayOptions,
    store: &mut Store,
    ready: LoadedBattle,
    context: &Context,
) -> Result<()> {
    let id = ready.battle.id;
    let resume = || context.command("battle --resume").operand(id);
    signals::catch_to_pause(resume());
    let played = play_and_tell(options, store, ready, context);
    if played
        .as_ref()
        .is_err_and(|error| error.reason == Reason::ClosedPipe)
        && let Ok(battle) = find::by_id(store, id)
        && !battle.is_finished()
    {
        terminal::note(format!(
            "The output was closed, so battle {battle} is paused after {}. Resume with `{}`.",
            battle.progress(),
            resume()
        ));
    }
    played
}

fn play_and_tell(
    options: &PlayOptions,
    store: &mut Store,
    mut ready: LoadedBattle,
    context: &Context,
) -> Result<()> {
    let wants_flavour = !options.narration.is_plain();
    let is_flavoured = wants_flavour && ready.battle.progress.planned <= MOST_FLAVOURED;
    let is_narrated = !options.is_quiet && (ready.plan.is_narrated() || is_flavoured);
    let is_shown = is_narrated || options.asks || options.is_watched || options.shows_odds;
    let round = ready
        .engine
        .steps_left_in_round()
        .filter(|_| options.ends_with_round);
    let max_steps = round.or(options.steps).unwrap_or(u64::MAX);
    stage::announce(&ready.battle)?;
    if ready.battle.steps > 0 && !options.is_quiet {
        terminal::say(format!("Resuming after {}.", ready.battle.progress()))?;
    }
    if ready.plan.is_manual() {
        return manual::run(options, store, &ready.battle, context);
    }
    let played = if is_shown {
        let is_asking = options.asks || is_narrated && options.may_ask() && !options.is_watched;
        play_stepwise(options, store, &mut ready, max_steps, is_asking)
    } else {
        play_flat_out(options, store, &mut ready, max_steps)
    };

    let battle = find::by_id(store, ready.battle.id)?;
    let mut resume = context.command("battle --resume").operand(battle.id);
    if options.is_watched {
        resume = resume.switch("--watch");
    }
    match played {
        Err(error) if matches!(error.reason, Reason::Database(_)) => {
            return Err(error.hint(format!("then resume with `{resume}`")));
        }
        Err(error) if error.reason != Reason::Interrupted => {
            return Err(error.details([format!("battle {battle} stands at {}", battle.progress())]));
        }
        _ if is_shown && !options.is_quiet => terminal::say("")?,
        _ => {}
    }
    if !battle.is_finished() && ready.engine.steps_left_in_round() == Some(0) {
        // A round waits to be paired.
        return results::show_state(store, battle.id, false, &options.narration, context);
    }
    if !battle.is_finished() {
        return terminal::say_command(
            &format!("Paused after {}. Resume with:", battle.progress()),
            &resume,
        );
    }
    store.in_snapshot(|| {
        resume::check_is_unchanged(store, &battle)?;
        stage::conclude(store, &battle, Some(&*ready.engine), &options.narration)
    })?;
    if !options.is_quiet {
        if wants_flavour && !is_shown {
            let replay = context
                .command("replay")
                .operand(battle.id)
                .flag("--narration", "NAME");
            terminal::say_command(
                "The battle was too long to narrate. Replay all of it with:",
                replay,
            )?;
        }
        terminal::say_command(
            "See more with:",
            context.command("report").operand(battle.id),
        )?;
    }
    Ok(())
}

fn play_flat_out(
    options: &PlayOptions,
    store: &mut Store,
    LoadedBattle { battle, engine, .. }: &mut LoadedBattle,
    max_steps: u64,
) -> Result<()> {
    let (progress, noun) = (battle.progress, battle.progress.noun);
    let length = max_steps.min(progress.planned.saturating_sub(progress.done));
    let bar = (!options.is_quiet).then(|| terminal::progress(&count(length, noun), length));
    run::record(&mut **engine, max_steps, store, battle, until_a_signal(bar))
}

/// Moves the bar on by each batch's steps.
pub fn until_a_signal(bar: Option<ProgressBar>) -> impl Fn(u64) -> ControlFlow<()> {
    move |steps| {
        bar.iter().for_each(|bar| bar.inc(steps));
        signals::caught().map_or(GO_ON, |_| STOP)
    }
}

/// Each step is committed before it is shown.
fn play_stepwise(
    options: &PlayOptions,
    store: &Store,
    LoadedBattle { battle, engine, .. }: &mut LoadedBattle,
    max_steps: u64,
    mut is_asking: bool,
) -> Result<()> {
    let narrator = (!options.is_quiet)
        .then(|| (battle.kind.narrator)(store, battle, battle.steps, &options.narration));
    let pacer = options
        .is_watched
        .then(|| Pacer::new(options.delay, battle.kind, true));
    pacer
        .iter()
        .filter(|_| !is_asking)
        .for_each(Pacer::tell_keys);
    let mut view = LiveView {
        narrator: narrator.transpose()?,
        player: ScenePlayer::new(pacer, options.is_watched),
        has_odds: options.shows_odds,
    };
    if let Some(narrator) = &view.narrator {
        stage::narrate(narrator.opening())?;
    }
    view.show(&Batch::opening(), &**engine)?;
    view.player.wait()?;
    run::run(&mut **engine, max_steps, Pace::Stepwise, |batch, engine| {
        run::commit(store, battle, &batch)?;
        view.show(&batch, engine)?;
        let has_more = !batch.is_last() && batch.steps.end - battle.steps < max_steps;
        if is_asking && has_more {
            match ask_to_go_on(battle.progress.noun)? {
                GoOn::Next => {}
                GoOn::All => is_asking = false,
                GoOn::Stop => return Ok(STOP),
            }
            view.player.start_afresh();
        } else if has_more {
            // Before the next step is played, so that stopping leaves none unseen.
            view.player.wait()?;
        }
        signals::check().map(|()| GO_ON)
    })
}

struct LiveView {
    /// `None` if nothing is shown.
    narrator: Option<Box<dyn Narrator>>,
    player: ScenePlayer,
    has_odds: bool,
}

impl LiveView {
    fn show(&mut self, batch: &Batch, engine: &dyn Engine) -> Result<()> {
        if let Some(narrator) = &mut self.narrator {
            narrator.follow(batch, engine, &mut |scene| self.player.show(scene))?;
        }
        if self.has_odds
            && !batch.is_last()
            && let Some(Remainder::Survivors(cast, survivors)) = engine.remainder()
        {
            let question = RingQuestion::among(cast, survivors);
            let sampling = Sampling {
                trials: Some(10_000),
                ..Sampling::default()
            };
            let odds = question.answer(sampling, &|_, _| signals::check())?;
            let summary = odds::report::summary(&question.cast, &odds);
            self.player
                .show(Scene::Lines(summary.map(Line::Detail).into()))?;
        }
        Ok(())
    }
}

enum GoOn {
    Next,
    All,
    Stop,
}

fn ask_to_go_on(noun: &str) -> Result<GoOn> {
    let understand = |answer: &str| match answer {
        "" | "y" | "yes" => Some(GoOn::Next),
        "a" | "all" => Some(GoOn::All),
        "n" | "no" | "q" => Some(GoOn::Stop),
        _ => None,
    };
    let question = format!("Next {noun}? [Y]es, [a]ll, [n]o:");
    let help = "Answer y or Enter for the next, a for all, or n to stop.";
    Ok(prompt::choose(&question, help, understand)?.unwrap_or(GoOn::Stop))
}
