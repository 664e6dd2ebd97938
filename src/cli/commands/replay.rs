//! `tourney replay`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use crate::battle::recall;
use crate::cli::args::database::{Database, choose_battle};
use crate::cli::ui::screen::Screen;
use crate::cli::ui::{signals, stage, terminal};
use crate::error::{Error, Result};
use crate::kinds::duels::Lineup;
use crate::kinds::landscape::past;
use crate::kinds::narration::Narrator;
use crate::kinds::ring::rows::Round;
use crate::kinds::royale::rows::Combat;
use crate::model::BattleKind;
use crate::store::{Access, BattleRef, EVERY};

/// Combats are read in pages, so that no read stays open through a delay.
const PAGE: u64 = 1000;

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
    let battle = choose_battle(&store, args.battle.as_ref(), None)?;
    if args.from > battle.steps {
        return Err(Error::usage(format!(
            "battle {battle} has only {}",
            battle.kind().count_steps(battle.steps)
        ))
        .hint("give --from a smaller step"));
    }
    let easy_pace = match battle.kind() {
        BattleKind::Ring => 1200,
        BattleKind::Royale => 400,
        BattleKind::Landscape => 80,
    };
    let delay = Duration::from_millis(args.delay.unwrap_or(if io::stdout().is_terminal() {
        easy_pace
    } else {
        0
    }));
    signals::catch();
    stage::announce(&battle)?;
    match battle.kind() {
        BattleKind::Ring => {
            let rounds = Round::all(&store, battle.id, EVERY)?;
            let (before, shown) =
                rounds.split_at(rounds.partition_point(|round| round.round < args.from));
            let mut narrator = Narrator::new(Lineup::read(&store, &battle)?, before);
            stage::narrate(narrator.opening())?;
            shown.iter().try_for_each(|round| {
                signals::sleep(delay).and_then(|()| stage::narrate(narrator.round(round)))
            })?;
        }
        BattleKind::Royale => {
            let narrator = Narrator::new(Lineup::read(&store, &battle)?, &[]);
            for first in (args.from..=battle.steps).step_by(PAGE as usize) {
                let mut page = Vec::new();
                Combat::scan(
                    &store,
                    battle.id,
                    first..=battle.steps.min(first + PAGE - 1),
                    |combat| page.push(combat),
                )?;
                page.iter().try_for_each(|combat| {
                    signals::sleep(delay).and_then(|()| stage::narrate(narrator.combat(combat)))
                })?;
            }
        }
        BattleKind::Landscape => {
            let scenario = recall::scenario(&battle)?;
            let mut screen = Screen::new(&scenario);
            for tick in past::frame_ticks(&battle)
                .into_iter()
                .filter(|tick| *tick >= args.from)
            {
                signals::sleep(delay)?;
                screen.show(&past::frame(&store, battle.id, tick)?)?;
            }
        }
    }
    terminal::say("")?;
    if battle.is_finished() {
        stage::conclude(&store, &battle)
    } else {
        terminal::say(format!(
            "The battle is unfinished, after {}.",
            battle.progress()
        ))
    }
}
