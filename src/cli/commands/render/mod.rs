//! `tourney render`.

mod landscape;
mod poster;
mod ring;

use std::path::{Path, PathBuf};

use crate::actions::find::{self, BattleRef};
use crate::cli::args::flags;
use crate::cli::args::overwrite::Overwrite;
use crate::cli::args::target::OutputFile;
use crate::cli::context::{Context, choose_battle, wrong_kind};
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Result};
use crate::kinds::{self, Kind};
use crate::message::Setting;
use crate::model::words::count;
use crate::output::raster::{Canvas, encode};
use crate::output::svg::PosterKind;

/// Draw a bracket or standings as a picture, or a ring or a landscape as a GIF
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney render cup -o bracket.png --title 'Spring cup'
  tourney render league -o table.svg --top 10
  tourney render -o run.gif
  tourney render 3 --frames pictures --every 10 --size 1200")]
#[group(skip)]
#[command(group(clap::ArgGroup::new("target").required(true).multiple(true)))]
pub struct RenderArgs {
    /// The battle, by id or name [default: the latest; for an animation, the latest ring or landscape]
    battle: Option<BattleRef>,
    /// Write to this file: .png, .svg, or for a ring or a landscape .gif
    #[arg(short, long, value_name = "FILE", group = "target")]
    output: Option<PathBuf>,
    /// The picture's width in pixels [default: 800 for an animation or a landscape, else to suit]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(200..=4000))]
    size: Option<u32>,
    #[command(flatten)]
    overwrite: Overwrite,

    /// What to draw [default: the battle's bracket or ring, else its standings]
    #[arg(long, value_name = "NAME", value_parser = flags::named::<PosterKind>(), help_heading = "Fighters")]
    section: Option<PosterKind>,
    /// The heading [default: the battle's name]
    #[arg(long, value_name = "TEXT", help_heading = "Fighters")]
    title: Option<String>,
    /// Draw so many rows of the standings [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=200), help_heading = "Fighters")]
    top: Option<u16>,

    /// Write a PNG for each frame into this folder
    #[arg(
        long,
        value_name = "DIR",
        group = "target",
        help_heading = "Animations"
    )]
    frames: Option<PathBuf>,
    /// Ticks a second, or in a ring links a second [default: 10 ticks, or 2.5 links]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=50), help_heading = "Animations")]
    fps: Option<u16>,
    /// Draw only every Nth stored frame of a landscape, and the last [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::positive(), help_heading = "Animations")]
    every: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Picture {
    Gif,
    Png,
    Svg,
}

pub fn run(args: &RenderArgs, context: &Context) -> Result<()> {
    let output = args
        .output
        .as_deref()
        .map(|path| Picture::of(path).map(|picture| (path, picture)))
        .transpose()?;
    let still = output.filter(|(_, picture)| *picture != Picture::Gif && args.frames.is_none());
    context.read_existing(|store| {
        let moves = |kind: &Kind| kind.settings().any(|own| own == Setting::Watch);
        let suited = match (still, &args.battle) {
            (None, None) => find::latest_kind(store, &moves)?.or(kinds::taking(Setting::Watch)),
            _ => None,
        };
        let others = "other battles are drawn with -o FILE.png";
        let battle =
            choose_battle(store, args.battle.as_ref(), suited).map_err(|error| match suited {
                Some(_) => error.hint(others),
                None => error,
            })?;
        signals::catch();
        match (battle.kind.has_fighters(), still) {
            (false, _) => landscape::render(args, output, store, &battle, context),
            (true, Some(output)) => poster::render(args, output, store, &battle, context),
            (true, None) if moves(battle.kind) => {
                ring::render(args, output, store, &battle, context)
            }
            (true, None) => Err(wrong_kind(&battle, "ring or a landscape").hint(others)),
        }
    })
}

/// Writes one frame as a PNG, under this number.
type SaveFrame<'a> = &'a dyn Fn(&str, &Canvas) -> Result<()>;

/// Does nothing unless a folder of frames is asked for. `draw` gives all `frames` to be saved.
fn write_frames(
    args: &RenderArgs,
    context: &Context,
    (prefix, frames): (&str, usize),
    draw: impl FnOnce(SaveFrame) -> Result<()>,
) -> Result<()> {
    let Some(folder) = &args.frames else {
        return Ok(());
    };
    std::fs::create_dir_all(folder).map_err(|cause| Error::file("create", folder, &cause))?;
    draw(&|number, canvas| {
        let path = folder.join(format!("{prefix}{number}.png"));
        OutputFile::new(&path, args.overwrite, context)?.write(|out| encode::png(out, canvas))
    })?;
    let (written, shown) = (count(frames, "frame"), folder.display());
    terminal::say(format!("Wrote {written} into {shown}."))?;

    let files = folder.read_dir().into_iter().flatten().flatten();
    let present = files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix));
    if let older @ 1.. = present.count().saturating_sub(frames) {
        let older = count(older, "frame");
        terminal::warn(format!("that folder also holds {older} from before"));
    }
    Ok(())
}

impl Picture {
    fn of(path: &Path) -> Result<Self> {
        match &*path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
        {
            "gif" => Ok(Self::Gif),
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            _ => Err(Error::usage(format!(
                "{} does not end in .png, .svg or .gif",
                path.display()
            ))
            .hint("the ending chooses the kind of picture")),
        }
    }
}
