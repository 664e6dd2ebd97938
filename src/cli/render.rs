//! `tourney render`.

use std::io::Write;
use std::path::PathBuf;

use indicatif::ProgressIterator;
use itertools::Itertools;

use super::shared::database::{Database, choose_battle};
use super::shared::files::Target;
use super::shared::{flags, signals, terminal};
use crate::error::{Error, Result};
use crate::model::words::count;
use crate::model::{Battle, BattleKind, Frame};
use crate::picture::Painter;
use crate::picture::encode::{self, Gif};
use crate::recall;
use crate::scenario::Scenario;
use crate::store::{Access, BattleRef, Store};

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

#[derive(clap::Args)]
pub struct Style {
    /// The picture's width in pixels
    #[arg(long, value_name = "PIXELS", default_value_t = Style::default().size, value_parser = clap::value_parser!(u32).range(200..=4000))]
    pub size: u32,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = Style::default().fps, value_parser = clap::value_parser!(u16).range(1..=50))]
    pub fps: u16,
    /// Draw only every Nth stored frame, and the last
    #[arg(long, value_name = "N", default_value_t = Style::default().every, value_parser = flags::positive())]
    pub every: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self { size: 800, fps: 10, every: 1 }
    }
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    let store = database.open_existing(Access::Read)?;
    let battle = choose_battle(&store, args.battle.as_ref(), Some(BattleKind::Landscape))?;
    let frames = count(ticks_to_draw(&battle, &args.style).len(), "frame");
    signals::catch();
    if let Some(path) = &args.output {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif")) {
            return Err(Error::usage(format!("{} does not end in .gif", path.display()))
                .hint("-o writes a GIF; --frames DIR writes PNG files"));
        }
        Target::new(path, database)?.write(|out| write_gif(out, &store, &battle, &args.style))?;
        terminal::say(format!("Wrote {frames} to {}.", path.display()))?;
    }
    if let Some(folder) = &args.frames {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file("create", folder, &cause))?;
        let digits = battle.steps.to_string().len().max(4);
        let scenario = recall::scenario(&battle)?;
        let mut painter = painter(&store, &battle, &scenario, &args.style)?;
        each_frame(&store, &battle, &args.style, |frame| {
            let path = folder.join(format!("tick-{:0digits$}.png", frame.tick));
            Target::new(&path, database)?.write(|out| encode::png(out, painter.paint(&frame)))
        })?;
        terminal::say(format!("Wrote {frames} into {}.", folder.display()))?;
    }
    Ok(())
}

pub fn write_gif(out: &mut dyn Write, store: &Store, battle: &Battle, style: &Style) -> Result<()> {
    let scenario = recall::scenario(battle)?;
    let mut painter = painter(store, battle, &scenario, style)?;
    let mut gif = Gif::new(out, painter.canvas(), style.fps)?;
    each_frame(store, battle, style, |frame| gif.add(painter.paint(&frame)))?;
    gif.finish()
}

fn ticks_to_draw(battle: &Battle, style: &Style) -> Vec<u64> {
    let stored = recall::frame_ticks(battle);
    stored.iter().step_by(style.every).chain(stored.last()).copied().dedup().collect()
}

fn painter<'a>(store: &Store, battle: &Battle, scenario: &'a Scenario, style: &Style) -> Result<Painter<'a>> {
    let censuses = store.censuses(battle, scenario.species.len())?;
    let populations = censuses.iter().map(|ticks| ticks.iter().map(|census| census.population).collect()).collect();
    Ok(Painter::new(scenario, populations, style.size))
}

fn each_frame(store: &Store, battle: &Battle, style: &Style, mut each: impl FnMut(Frame) -> Result<()>) -> Result<()> {
    let ticks = ticks_to_draw(battle, style);
    let bar = terminal::progress("Drawing", ticks.len() as u64);
    ticks
        .into_iter()
        .progress_with(bar)
        .try_for_each(|tick| signals::check().and_then(|()| each(store.frame(battle.id, tick)?)))
}
