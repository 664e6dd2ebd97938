//! Plays a stored battle: step by step for a person, or flat out behind a progress bar.

use std::io::{self, IsTerminal};
use std::time::Duration;

use super::Args;
use crate::analysis::odds::{self, Question, Sampling};
use crate::battle::run::{self, GO_ON, Pace, STOP};
use crate::cli::args::database::Database;
use crate::cli::ui::screen::Screen;
use crate::cli::ui::{prompt, signals, stage, terminal};
use crate::error::{Fault, Result};
use crate::kinds::duels::Lineup;
use crate::kinds::narration::{Line, MOST_NARRATED, Narrator};
use crate::kinds::ring::rows::Round;
use crate::kinds::royale::rows::Combat;
use crate::kinds::{Engine, Plan};
use crate::model::{Battle, BattleKind};
use crate::store::{Batch, BattleRef, EVERY, Store};

const TICK_ON_SCREEN: Duration = Duration::from_millis(80);

pub struct Ready {
    pub store: Store,
    pub battle: Battle,
    pub plan: Plan,
    pub engine: Engine,
}

pub fn play(args: &Args, mut ready: Ready, database: &Database) -> Result<()> {
    let is_narrated =
        !args.quiet && matches!(&ready.plan, Plan::Ring(cast, _) if cast.size() <= MOST_NARRATED);
    let is_shown = is_narrated || args.ask || args.watch || args.odds;
    let max_steps = args.steps.unwrap_or(u64::MAX);
    stage::announce(&ready.battle)?;
    if ready.battle.steps > 0 && !args.quiet {
        terminal::say(format!("Resuming after {}.", ready.battle.progress()))?;
    }
    let played = if is_shown {
        play_stepwise(
            args,
            &mut ready,
            max_steps,
            args.ask || is_narrated && args.may_ask(),
        )
    } else {
        play_flat_out(args, &mut ready, max_steps)
    };

    let battle = ready.store.battle(&BattleRef::Id(ready.battle.id))?;
    let resume = database.command(&format!("battle --resume {}", battle.id));
    match played {
        Err(error) if error.fault == Fault::Database => {
            return Err(error.hint(format!("then resume with: {resume}")));
        }
        Err(error) if error.fault != Fault::Interrupted => {
            return Err(error.details([format!("battle {battle} stands at {}", battle.progress())]));
        }
        _ if is_shown && !args.quiet => terminal::say("")?,
        _ => {}
    }
    if !battle.is_finished() {
        return terminal::say_command(
            &format!("Paused after {}. Resume with:", battle.progress()),
            &resume,
        );
    }
    stage::conclude(&ready.store, &battle)?;
    if !args.quiet {
        terminal::say_command(
            "See more with:",
            &database.command(&format!("report {}", battle.id)),
        )?;
    }
    Ok(())
}

fn play_flat_out(
    args: &Args,
    Ready {
        store,
        battle,
        engine,
        ..
    }: &mut Ready,
    max_steps: u64,
) -> Result<()> {
    let length = max_steps.min(battle.setup.planned_steps - battle.steps);
    let bar = (!args.quiet).then(|| terminal::progress(&battle.kind().count_steps(length), length));
    run::record(engine, max_steps, store, battle, |steps| {
        bar.iter()
            .for_each(|bar| bar.set_position(steps - battle.steps));
        if signals::caught().is_some() {
            STOP
        } else {
            GO_ON
        }
    })
}

/// Each step is committed before it is shown.
fn play_stepwise(
    args: &Args,
    Ready {
        store,
        battle,
        plan,
        engine,
    }: &mut Ready,
    max_steps: u64,
    mut is_asking: bool,
) -> Result<()> {
    let mut view = match plan {
        _ if args.quiet => View::Nothing,
        Plan::Landscape(scenario, _) => View::Screen(Screen::new(scenario)),
        Plan::Ring(..) | Plan::Royale(..) => View::Narration(Narrator::new(
            Lineup::read(store, battle)?,
            &Round::all(store, battle.id, EVERY)?,
        )),
    };
    if let (View::Narration(narrator), BattleKind::Ring) = (&view, battle.kind()) {
        stage::narrate(narrator.opening())?;
    }
    if args.watch && !is_asking && terminal::is_attended() {
        terminal::note("Ctrl-C pauses.");
    }
    view.show(&Batch::opening(), engine, args.odds)?;
    run::run(engine, max_steps, Pace::Stepwise, |batch, engine| {
        store.write(|writer| writer.append(battle, &batch))?;
        view.show(&batch, engine, args.odds)?;
        if is_asking && !batch.is_last() && batch.steps.end - battle.steps < max_steps {
            match ask_to_go_on(battle.kind())? {
                Answer::Next => {}
                Answer::All => is_asking = false,
                Answer::Stop => return Ok(STOP),
            }
            if let View::Screen(screen) = &mut view {
                screen.start_afresh();
            }
        } else if args.watch && io::stdout().is_terminal() {
            signals::sleep(TICK_ON_SCREEN)?;
        }
        signals::check().map(|()| GO_ON)
    })
}

enum View<'a> {
    Nothing,
    Narration(Narrator),
    Screen(Screen<'a>),
}

impl View<'_> {
    fn show(&mut self, batch: &Batch, engine: &Engine, with_odds: bool) -> Result<()> {
        match (self, engine) {
            (Self::Screen(screen), Engine::Landscape(landscape)) => screen.show(&landscape.frame()),
            (Self::Narration(narrator), Engine::Ring(ring)) => {
                batch
                    .rows::<Round>()
                    .iter()
                    .try_for_each(|round| stage::narrate(narrator.round(round)))?;
                if with_odds && !batch.is_last() {
                    let sampling = Sampling {
                        trials: Some(10_000),
                        ..Sampling::default()
                    };
                    let odds =
                        Question::of_ring(ring).answer(sampling, &|_, _| signals::check())?;
                    stage::narrate(
                        odds::report::summary(ring.cast(), &odds, narrator.labels())
                            .map(Line::Detail)
                            .into(),
                    )?;
                }
                Ok(())
            }
            (Self::Narration(narrator), _) => batch
                .rows::<Combat>()
                .iter()
                .try_for_each(|combat| stage::narrate(narrator.combat(combat))),
            _ => Ok(()),
        }
    }
}

enum Answer {
    Next,
    All,
    Stop,
}

fn ask_to_go_on(kind: BattleKind) -> Result<Answer> {
    let understand = |answer: &str| match answer {
        "" | "y" | "yes" => Some(Answer::Next),
        "a" | "all" => Some(Answer::All),
        "n" | "no" | "q" => Some(Answer::Stop),
        _ => None,
    };
    let question = format!("Next {}? [Y]es, [a]ll, [n]o:", kind.step_noun());
    Ok(prompt::choose(
        &question,
        "Answer y or Enter for the next, a for all, or n to stop.",
        understand,
    )?
    .unwrap_or(Answer::Stop))
}
