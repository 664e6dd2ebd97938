//! `tourney replay`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use crate::battle::find::BattleRef;
use crate::battle::recall;
use crate::cli::args::database::{Database, choose_battle};
use crate::cli::ui::screen::Screen;
use crate::cli::ui::{signals, stage, terminal};
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::store::{Access, Store};

/// Play a stored battle again in the terminal
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney replay 1 --from 5 --delay 200")]
pub struct Args {
    /// The battle, by id or name [default: the latest]
    battle: Option<BattleRef>,
    /// Start at this round, combat or tick
    #[arg(
        long,
        value_name = "STEP",
        default_value_t = 0,
        hide_default_value = true
    )]
    from: u64,
    /// Milliseconds between steps [default: an easy pace at a terminal, else 0]
    #[arg(long, value_name = "MS")]
    delay: Option<u64>,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    let store = database.open_existing(Access::Read)?;
    let battle = store.in_snapshot(|| choose_battle(&store, args.battle.as_ref(), None))?;
    if args.from > battle.steps {
        return Err(Error::usage(format!(
            "battle {battle} has only {}",
            battle.kind.count_steps(battle.steps)
        ))
        .hint("give --from a smaller step"));
    }
    let delay = match args.delay {
        Some(milliseconds) => Duration::from_millis(milliseconds),
        None if io::stdout().is_terminal() => battle.kind.easy_pace,
        None => Duration::ZERO,
    };
    signals::catch();
    stage::announce(&battle)?;
    let told = narrate(&store, &battle, args.from, delay);
    store.in_snapshot(|| {
        // Before the narration's own error, which would blame the record.
        recall::check_is_unchanged(&store, &battle).and(told)?;
        terminal::say("")?;
        match battle.is_finished() {
            true => stage::conclude(&store, &battle),
            false => terminal::say(format!(
                "The battle is unfinished, after {}.",
                battle.progress()
            )),
        }
    })
}

fn narrate(store: &Store, battle: &Battle, from: u64, delay: Duration) -> Result<()> {
    let mut narrator =
        store.in_snapshot(|| (battle.kind.narrator)(store, battle, from.saturating_sub(1)))?;
    stage::narrate(narrator.opening())?;
    let mut screen = Screen::default();
    narrator.replay(store, battle, from, &mut |scene| {
        signals::sleep(delay)?;
        stage::show(scene, &mut screen)
    })
}
