//! A landscape as an animation, as its frames, or as the last of them.

use std::path::Path;

use super::{Picture, RenderArgs, write_frames};
use crate::animation::{Style, each_frame, painter, ticks_to_draw, write_gif};
use crate::cli::args::target::OutputFile;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::landscape::past;
use crate::model::words::count;
use crate::output::raster::encode;
use crate::store::Store;

pub fn render(
    args: &RenderArgs,
    output: Option<(&Path, Picture)>,
    store: &Store,
    battle: &Battle,
    context: &Context,
) -> Result<()> {
    context.refuse(&["--section --title --top"], "a landscape")?;
    let usual = Style::default();
    let style = Style {
        size: args.size.unwrap_or(usual.size),
        fps: args.fps.unwrap_or(usual.fps),
        every: args.every.unwrap_or(usual.every),
    };
    let ticks = ticks_to_draw(store, battle, &style)?;
    let scenario = past::scenario(battle)?;
    let frames = count(ticks.len(), "frame");
    let mut painter = painter(store, battle, &scenario, &style, context)?;
    match output {
        Some((path, Picture::Gif)) => {
            OutputFile::new(path, args.overwrite, context)?
                .write(|out| write_gif(out, store, battle, &mut painter, &style, context))?;
            terminal::say(format!("Wrote {frames} to {}.", path.display()))?;
        }
        Some((path, Picture::Png)) => {
            let frame = past::frame(store, battle.id, ticks.last().copied().unwrap_or(0))?;
            OutputFile::new(path, args.overwrite, context)?
                .write(|out| encode::png(out, painter.paint(&frame)))?;
            terminal::say(format!("Wrote tick {} to {}.", frame.tick, path.display()))?;
        }
        Some((_, Picture::Svg)) => {
            return Err(
                Error::usage("a landscape is drawn in pixels, and has no SVG")
                    .hint("write a .gif or a .png"),
            );
        }
        None => {}
    }
    let digits = battle.steps.to_string().len().max(4);
    write_frames(args, context, ("tick-", ticks.len()), |save| {
        each_frame(store, battle, &style, context, |frame| {
            save(&format!("{:0digits$}", frame.tick), painter.paint(&frame))
        })
    })
}
