//! Draws a landscape's stored frames or a ring's steps, for a file or a page.

use std::io::Write;
use std::time::Duration;

use itertools::Itertools;

use crate::actions::FrontEnd;
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::landscape::past;
use crate::model::words::first_few;
use crate::output::raster::encode::{Gif, PreviousFrame};
use crate::output::raster::{Canvas, Painter};
use crate::output::svg::ListPainter;
use crate::report::{Chart, Report, RingSteps};
use crate::scenario::{Frame, Scenario};
use crate::store::Store;

/// How a landscape's animation is drawn.
pub struct Style {
    /// The width in pixels.
    pub size: u32,
    pub fps: u16,
    /// Only every so many stored frames are drawn, and the last.
    pub every: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            size: 800,
            fps: 10,
            every: 1,
        }
    }
}

pub fn write_gif(
    out: &mut dyn Write,
    store: &Store,
    battle: &Battle,
    painter: &mut Painter,
    style: &Style,
    front: &dyn FrontEnd,
) -> Result<()> {
    let mut gif = Gif::new(out, painter.canvas())?;
    let duration = Duration::from_secs(1) / style.fps.into();
    each_frame(store, battle, style, front, |frame| {
        gif.add(painter.paint(&frame), duration)
    })?;
    gif.finish()
}

/// The steps in a ring's report, or why it has none.
pub fn steps_of(report: &Report) -> Result<&RingSteps> {
    report.ring_steps().ok_or_else(|| {
        Error::failed("this ring is still too large to draw step by step")
            .hint("play on: its last rounds are drawn")
    })
}

/// `beat` is how long a walker takes for a link.
pub fn write_ring_gif(
    out: &mut dyn Write,
    ring: &RingSteps,
    width: u32,
    beat: Duration,
    front: &dyn FrontEnd,
) -> Result<()> {
    let mut painter = ListPainter::new(ring, width)?;
    let mut gif = Gif::new(out, painter.canvas())?;
    each_step(ring, &mut painter, front, &mut |at, canvas| {
        gif.add(canvas, beat * ring.steps[at].beats().into())
    })?;
    gif.finish()
}

pub fn each_step(
    ring: &RingSteps,
    painter: &mut ListPainter,
    front: &dyn FrontEnd,
    each: &mut dyn FnMut(usize, &Canvas) -> Result<()>,
) -> Result<()> {
    warn_of_missing_letters(&painter.missing, front);
    let progress = front.progress("Drawing", ring.steps.len() as u64);
    for (at, step) in ring.steps.iter().enumerate() {
        progress(at as u64);
        front.check_is_wanted()?;
        each(at, painter.paint(step)?)?;
    }
    Ok(())
}

/// Keeps a page small enough to send.
const FRAMES_OF_A_PAGE: usize = 150;

/// Draws the animation that a report has left room for, if it has: its whole course, or only its latest frame.
pub fn animate(
    report: &mut Report,
    is_whole: bool,
    store: &Store,
    battle: &Battle,
    front: &dyn FrontEnd,
) -> Result<()> {
    for chart in report
        .sections
        .iter_mut()
        .flat_map(|section| &mut section.charts)
    {
        if let Chart::Animation(layers) = chart {
            let (scenario, ticks) = (past::scenario(battle)?, past::frame_ticks(store, battle)?);
            let style = Style {
                every: ticks.len().div_ceil(FRAMES_OF_A_PAGE),
                ..Style::default()
            };
            let mut painter = painter(store, battle, &scenario, &style, front)?;
            let mut shown = PreviousFrame::nothing_of(painter.canvas());
            let mut add = |frame: Frame| {
                layers.push((frame.tick, shown.layer(painter.paint(&frame))?));
                Ok(())
            };
            match ticks.last() {
                Some(&last) if !is_whole => add(past::frame(store, battle.id, last)?)?,
                _ => each_frame(store, battle, &style, front, add)?,
            }
        }
    }
    Ok(())
}

pub fn ticks_to_draw(store: &Store, battle: &Battle, style: &Style) -> Result<Vec<u64>> {
    let stored = past::frame_ticks(store, battle)?;
    let drawn = stored.iter().step_by(style.every).chain(stored.last());
    Ok(drawn.copied().dedup().collect())
}

pub fn painter<'a>(
    store: &Store,
    battle: &Battle,
    scenario: &'a Scenario,
    style: &Style,
    front: &dyn FrontEnd,
) -> Result<Painter<'a>> {
    let censuses = past::censuses(store, battle, scenario.species.len())?;
    let populations = censuses
        .iter()
        .map(|ticks| ticks.iter().map(|census| census.population).collect())
        .collect();
    let painter = Painter::new(scenario, populations, style.size);
    warn_of_missing_letters(painter.missing_letters(), front);
    Ok(painter)
}

pub fn each_frame(
    store: &Store,
    battle: &Battle,
    style: &Style,
    front: &dyn FrontEnd,
    mut each: impl FnMut(Frame) -> Result<()>,
) -> Result<()> {
    let ticks = ticks_to_draw(store, battle, style)?;
    let progress = front.progress("Drawing", ticks.len() as u64);
    for (tick, drawn) in ticks.into_iter().zip(0..) {
        progress(drawn);
        front.check_is_wanted()?;
        each(store.in_snapshot(|| past::frame(store, battle.id, tick))?)?;
    }
    Ok(())
}

pub fn warn_of_missing_letters(letters: &[char], front: &dyn FrontEnd) {
    if !letters.is_empty() {
        let cause = format!(
            "no installed font has {}, so the picture shows boxes",
            first_few(letters, 8)
        );
        let warning =
            Error::failed(cause).hint("install a font for that script, such as Noto Sans; a bracket or a table can also be an .svg");
        front.warn(&warning);
    }
}
