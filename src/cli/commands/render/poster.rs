//! A picture of a battle with fighters.

use std::path::Path;

use super::{Picture, RenderArgs};
use crate::animation::warn_of_missing_letters;
use crate::cli::args::target::OutputFile;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::Result;
use crate::kinds::{Battle, Request};
use crate::output::svg::{Poster, PosterKind};
use crate::store::Store;

const USUAL_ROWS: u16 = 20;

pub fn render(
    args: &RenderArgs,
    (path, picture): (&Path, Picture),
    store: &Store,
    battle: &Battle,
    context: &Context,
) -> Result<()> {
    context.refuse(&["--fps --every"], "a still picture")?;
    if picture == Picture::Svg {
        context.refuse(&["--size"], "an SVG, which fits any size")?;
    }
    let wanted = args.section.or(args.top.map(|_| PosterKind::Standings));
    if wanted != Some(PosterKind::Standings) {
        context.refuse(&["--top"], "a bracket or a ring")?;
    }
    let target = OutputFile::new(path, args.overwrite, context)?;

    let mut report = (battle.kind.report)(store, battle, &Request::default())?;
    report.name = args.title.clone().or(report.name);
    let poster = Poster::new(
        &report,
        wanted,
        args.top.unwrap_or(USUAL_ROWS).into(),
        context,
    )?;
    let bytes = match picture {
        Picture::Png => {
            let png = poster.png(args.size)?;
            warn_of_missing_letters(&png.missing, context);
            png.bytes
        }
        Picture::Svg | Picture::Gif => poster.svg.into_bytes(),
    };
    target.write(|out| Ok(out.write_all(&bytes)?))?;
    let (subject, path) = (poster.subject, path.display());
    terminal::say(format!("Wrote the {subject} to {path}."))
}
