//! Plays a stored battle: step by step for a person, or flat out behind a progress bar.

use std::ops::ControlFlow;
use std::rc::Rc;

use indicatif::ProgressBar;

use super::pace::Pacer;
use super::screen::Screen;
use super::{manual, prompt, signals, stage, terminal};
use crate::actions::run::{self, GO_ON, Pace, STOP};
use crate::actions::start::Ready;
use crate::actions::{find, recall};
use crate::analysis::odds::{self, Question, Sampling};
use crate::command::command;
use crate::error::{Fault, Result};
use crate::kinds::tournament::engine::Director;
use crate::kinds::{Engine, Headway, Line, Narrator};
use crate::model::words::count;
use crate::narration::Narration;
use crate::store::{Batch, Store};

/// Asking for flavour has a battle told step by step, unless it has more steps than this.
const MOST_FLAVOURED: u64 = 500;

/// How the user wants a battle played.
#[derive(Default)]
pub struct Manner {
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

impl Manner {
    /// Whether there is somebody to put questions to.
    pub fn may_ask(&self) -> bool {
        self.asks || terminal::is_attended() && !self.asks_nothing && !self.is_quiet
    }
}

pub fn play(manner: &Manner, mut store: Store, ready: Ready) -> Result<()> {
    let id = ready.battle.id;
    let resume = || command("battle --resume").operand(id);
    signals::catch_to_pause(resume());
    let played = play_and_tell(manner, &mut store, ready);
    if played
        .as_ref()
        .is_err_and(|error| error.fault == Fault::ClosedPipe)
        && let Ok(battle) = find::by_id(&store, id)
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

fn play_and_tell(manner: &Manner, store: &mut Store, mut ready: Ready) -> Result<()> {
    let wants_flavour = !manner.narration.is_plain();
    let is_flavoured = wants_flavour && ready.battle.headway.planned <= MOST_FLAVOURED;
    let is_narrated = !manner.is_quiet && (ready.plan.is_narrated() || is_flavoured);
    let is_shown = is_narrated || manner.asks || manner.is_watched || manner.shows_odds;
    let tournament = ready
        .engine
        .as_a::<Director>()
        .map(|director| &director.tournament);
    let is_manual = tournament.is_some_and(|tournament| tournament.terms.is_manual);
    let round = tournament
        .filter(|_| manner.ends_with_round)
        .map(|tournament| tournament.board.ready_in_round().count() as u64);
    let max_steps = round.or(manner.steps).unwrap_or(u64::MAX);
    stage::announce(&ready.battle)?;
    if ready.battle.steps > 0 && !manner.is_quiet {
        terminal::say(format!("Resuming after {}.", ready.battle.progress()))?;
    }
    if is_manual {
        return manual::attend(manner, store, &ready.battle);
    }
    let played = if is_shown {
        let is_asking = manner.asks || is_narrated && manner.may_ask();
        play_stepwise(manner, store, &mut ready, max_steps, is_asking)
    } else {
        play_flat_out(manner, store, &mut ready, max_steps)
    };

    let battle = find::by_id(store, ready.battle.id)?;
    let resume = command("battle --resume").operand(battle.id);
    match played {
        Err(error) if matches!(error.fault, Fault::Database(_)) => {
            return Err(error.hint(format!("then resume with `{resume}`")));
        }
        Err(error) if error.fault != Fault::Interrupted => {
            return Err(error.details([format!("battle {battle} stands at {}", battle.progress())]));
        }
        _ if is_shown && !manner.is_quiet => terminal::say("")?,
        _ => {}
    }
    if !battle.is_finished() {
        return terminal::say_command(
            &format!("Paused after {}. Resume with:", battle.progress()),
            &resume,
        );
    }
    store.in_snapshot(|| {
        recall::check_is_unchanged(store, &battle)?;
        stage::conclude(store, &battle, &manner.narration)
    })?;
    if !manner.is_quiet {
        if wants_flavour && !is_shown {
            let replay = command("replay")
                .operand(battle.id)
                .flag("--narration", "NAME");
            terminal::say_command("It was too long to tell. Hear it all with:", replay)?;
        }
        terminal::say_command("See more with:", command("report").operand(battle.id))?;
    }
    Ok(())
}

fn play_flat_out(
    manner: &Manner,
    store: &mut Store,
    Ready { battle, engine, .. }: &mut Ready,
    max_steps: u64,
) -> Result<()> {
    let Headway {
        done,
        planned,
        noun,
    } = battle.headway;
    let length = max_steps.min(planned.saturating_sub(done));
    let bar = (!manner.is_quiet).then(|| terminal::progress(&count(length, noun), length));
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
    manner: &Manner,
    store: &Store,
    Ready { battle, engine, .. }: &mut Ready,
    max_steps: u64,
    mut is_asking: bool,
) -> Result<()> {
    let narrator = (!manner.is_quiet)
        .then(|| (battle.kind.narrator)(store, battle, battle.steps, &manner.narration));
    let mut view = View {
        narrator: narrator.transpose()?,
        screen: Screen::default(),
        has_odds: manner.shows_odds,
    };
    if let Some(narrator) = &view.narrator {
        stage::narrate(narrator.opening())?;
    }
    let pacer = Pacer::new(manner.delay, battle.kind.easy_pace);
    if manner.is_watched && !is_asking {
        pacer.tell_keys();
    }
    view.show(&Batch::opening(), &**engine)?;
    run::run(&mut **engine, max_steps, Pace::Stepwise, |batch, engine| {
        run::commit(store, battle, &batch)?;
        view.show(&batch, engine)?;
        let has_more = !batch.is_last() && batch.steps.end - battle.steps < max_steps;
        if is_asking && has_more {
            match ask_to_go_on(battle.headway.noun)? {
                Answer::Next => {}
                Answer::All => is_asking = false,
                Answer::Stop => return Ok(STOP),
            }
            view.screen.start_afresh();
        } else if manner.is_watched && has_more {
            return pacer.wait();
        }
        signals::check().map(|()| GO_ON)
    })
}

struct View {
    /// `None` if nothing is shown.
    narrator: Option<Box<dyn Narrator>>,
    screen: Screen,
    has_odds: bool,
}

impl View {
    fn show(&mut self, batch: &Batch, engine: &dyn Engine) -> Result<()> {
        if let Some(narrator) = &mut self.narrator {
            narrator.follow(batch, engine, &mut |scene| {
                stage::show(scene, &mut self.screen)
            })?;
        }
        if self.has_odds
            && !batch.is_last()
            && let Some(question) = Question::of(engine)
        {
            let sampling = Sampling {
                trials: Some(10_000),
                ..Sampling::default()
            };
            let odds = question.answer(sampling, &|_, _| signals::check())?;
            let summary = odds::report::summary(&question.cast, &odds);
            stage::narrate(summary.map(Line::Detail).into())?;
        }
        Ok(())
    }
}

enum Answer {
    Next,
    All,
    Stop,
}

fn ask_to_go_on(noun: &str) -> Result<Answer> {
    let understand = |answer: &str| match answer {
        "" | "y" | "yes" => Some(Answer::Next),
        "a" | "all" => Some(Answer::All),
        "n" | "no" | "q" => Some(Answer::Stop),
        _ => None,
    };
    let question = format!("Next {noun}? [Y]es, [a]ll, [n]o:");
    Ok(prompt::choose(
        &question,
        "Answer y or Enter for the next, a for all, or n to stop.",
        understand,
    )?
    .unwrap_or(Answer::Stop))
}
