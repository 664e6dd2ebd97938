//! Canvases as GIF and PNG.

use std::io::Write;
use std::time::Duration;

use super::canvas::{Canvas, SEE_THROUGH};
use crate::error::{Error, Result};

/// The pixels that an animation shows so far, so that only the changes need storing.
pub struct PreviousFrame(Vec<u8>);

/// An encoder of an animated GIF.
pub struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    shown: PreviousFrame,
}

impl PreviousFrame {
    pub fn nothing_of(canvas: &Canvas) -> Self {
        Self(vec![SEE_THROUGH; canvas.pixels.len()])
    }

    fn changes(&mut self, canvas: &Canvas) -> Vec<u8> {
        let pixels = canvas.pixels.iter().zip(&self.0);
        let changes = pixels
            .map(|(new, old)| if new == old { SEE_THROUGH } else { *new })
            .collect();
        self.0.copy_from_slice(&canvas.pixels);
        changes
    }

    /// A PNG that is see-through where nothing has changed.
    pub fn layer(&mut self, canvas: &Canvas) -> Result<Vec<u8>> {
        let mut layer = Vec::new();
        indexed_png(&mut layer, canvas, &self.changes(canvas))?;
        Ok(layer)
    }
}

impl<W: Write> Gif<W> {
    /// For frames of the size of this canvas.
    pub fn new(out: W, canvas: &Canvas) -> Result<Self> {
        let mut encoder = gif::Encoder::new(out, canvas.width as u16, canvas.height as u16, &[])
            .map_err(gif_failure)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(gif_failure)?;
        Ok(Self {
            encoder,
            shown: PreviousFrame::nothing_of(canvas),
        })
    }

    pub fn add(&mut self, canvas: &Canvas, duration: Duration) -> Result<()> {
        let mut frame = gif::Frame::from_palette_pixels(
            canvas.width as u16,
            canvas.height as u16,
            self.shown.changes(canvas),
            canvas.palette_bytes(),
            Some(SEE_THROUGH),
        );
        let hundredths = (duration.as_secs_f64() * 100.0).round() as u16;
        (frame.delay, frame.dispose) = (hundredths, gif::DisposalMethod::Keep);
        self.encoder.write_frame(&frame).map_err(gif_failure)
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_failure)
    }
}

fn gif_failure(cause: gif::EncodingError) -> Error {
    match cause {
        gif::EncodingError::Io(cause) => cause.into(),
        other => Error::failed(format!("cannot encode the GIF: {other}")),
    }
}

pub fn png(out: impl Write, canvas: &Canvas) -> Result<()> {
    indexed_png(out, canvas, &canvas.pixels)
}

fn indexed_png(out: impl Write, canvas: &Canvas, pixels: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(out, canvas.width, canvas.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(canvas.palette_bytes());
    if pixels.contains(&SEE_THROUGH) {
        // The opacity of the first colours of the palette.
        encoder.set_trns([0].as_slice());
    }
    // The other filters are for smooth pictures.
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| {
        writer
            .write_image_data(pixels)
            .and_then(|()| writer.finish())
    });
    Ok(written.map_err(std::io::Error::from)?)
}
