//! A ring's linked list as an animation, or as a picture of each step.

use std::path::Path;
use std::time::Duration;

use super::{Picture, RenderArgs, write_frames};
use crate::animation::{Style, each_step, steps_of, write_ring_gif};
use crate::cli::args::target::OutputFile;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::Result;
use crate::kinds::{Battle, Request};
use crate::model::words::count;
use crate::output::svg::ListPainter;
use crate::report::RingStep;
use crate::store::Store;

pub fn render(
    args: &RenderArgs,
    output: Option<(&Path, Picture)>,
    store: &Store,
    battle: &Battle,
    context: &Context,
) -> Result<()> {
    context.refuse(&["--section --title --top --every"], "a ring's steps")?;
    let report = (battle.kind.report)(store, battle, &Request::default())?;
    let ring = steps_of(&report)?;
    let width = args.size.unwrap_or(Style::default().size);
    let frames = count(ring.steps.len(), "frame");
    match output {
        Some((path, Picture::Gif)) => {
            let per_link = |fps: u16| Duration::from_secs(1) / fps.into();
            let beat = args.fps.map_or(RingStep::USUAL_BEAT, per_link);
            OutputFile::new(path, args.overwrite, context)?
                .write(|out| write_ring_gif(out, ring, width, beat, context))?;
            terminal::say(format!("Wrote {frames} to {}.", path.display()))?;
        }
        Some(_) => context.refuse(&["--frames"], "a still picture of a ring")?,
        None => {}
    }
    write_frames(args, context, ("step-", ring.steps.len()), |save| {
        let mut save = |at, canvas: &_| save(&format!("{at:04}"), canvas);
        each_step(
            ring,
            &mut ListPainter::new(ring, width)?,
            context,
            &mut save,
        )
    })?;
    if let round @ 1.. = ring.steps[0].round {
        let size = ring.places.len();
        terminal::note(format!(
            "They start after round {round}, when {size} were left."
        ));
    }
    Ok(())
}
