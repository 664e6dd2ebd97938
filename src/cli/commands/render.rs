//! `tourney render`.

use std::path::PathBuf;

use crate::battle::find::BattleRef;
use crate::cli::args::database::{Database, choose_battle};
use crate::cli::args::target::Target;
use crate::cli::ui::drawing::{Style, each_frame, painter, ticks_to_draw, write_gif};
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Result};
use crate::kinds::landscape::{self, past};
use crate::model::words::count;
use crate::picture::encode;
use crate::store::Store;

/// Draw a landscape as a GIF, or as a PNG for each frame
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tourney render -o run.gif\n  tourney render 3 --frames pictures --every 10 --size 1200"
)]
#[group(skip)]
#[command(group(clap::ArgGroup::new("target").required(true).multiple(true)))]
pub struct Args {
    /// The battle, by id or name [default: the latest landscape]
    battle: Option<BattleRef>,
    /// Write an animation to this file
    #[arg(short, long, value_name = "FILE.gif", group = "target")]
    output: Option<PathBuf>,
    /// Write a PNG for each frame into this folder
    #[arg(long, value_name = "DIR", group = "target")]
    frames: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    database.read_existing(|store| render(args, store, database))
}

fn render(args: &Args, store: &Store, database: &Database) -> Result<()> {
    let battle = choose_battle(store, args.battle.as_ref(), Some(&landscape::KIND))?;
    let drawn = ticks_to_draw(store, &battle, &args.style)?.len();
    let frames = count(drawn, "frame");
    signals::catch();
    if let Some(path) = &args.output {
        if !path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
        {
            return Err(
                Error::usage(format!("{} does not end in .gif", path.display()))
                    .hint("-o writes a GIF; --frames DIR writes PNG files"),
            );
        }
        Target::new(path, database)?.write(|out| write_gif(out, store, &battle, &args.style))?;
        terminal::say(format!("Wrote {frames} to {}.", path.display()))?;
    }
    if let Some(folder) = &args.frames {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file("create", folder, &cause))?;
        let digits = battle.steps.to_string().len().max(4);
        let scenario = past::scenario(&battle)?;
        let mut painter = painter(store, &battle, &scenario, &args.style)?;
        each_frame(store, &battle, &args.style, |frame| {
            let path = folder.join(format!("tick-{:0digits$}.png", frame.tick));
            Target::new(&path, database)?.write(|out| encode::png(out, painter.paint(&frame)))
        })?;
        terminal::say(format!("Wrote {frames} into {}.", folder.display()))?;
        let files = folder.read_dir().into_iter().flatten().flatten();
        let present = files
            .filter(|file| file.file_name().to_string_lossy().starts_with("tick-"))
            .count();
        if present > drawn {
            terminal::warn(format!(
                "that folder also holds {} from before",
                count(present - drawn, "frame")
            ));
        }
    }
    Ok(())
}
