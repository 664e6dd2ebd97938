//! Canvases as GIF and PNG.

use std::io::Write;

use super::canvas::{Canvas, SEE_THROUGH};
use crate::error::{Error, Result};

pub struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    hundredths_a_frame: u16,
    shown: Vec<u8>,
}

impl<W: Write> Gif<W> {
    /// For frames of the size of this canvas.
    pub fn new(out: W, canvas: &Canvas, fps: u16) -> Result<Self> {
        let mut encoder = gif::Encoder::new(out, canvas.width as u16, canvas.height as u16, &[])
            .map_err(gif_failure)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(gif_failure)?;
        Ok(Self {
            encoder,
            hundredths_a_frame: (100 + fps / 2) / fps,
            shown: vec![SEE_THROUGH; canvas.pixels.len()],
        })
    }

    /// Stores only the pixels that change, which is what keeps the file small.
    pub fn add(&mut self, canvas: &Canvas) -> Result<()> {
        let changes: Vec<u8> = canvas
            .pixels
            .iter()
            .zip(&self.shown)
            .map(|(new, old)| if new == old { SEE_THROUGH } else { *new })
            .collect();
        self.shown.copy_from_slice(&canvas.pixels);
        let mut frame = gif::Frame::from_palette_pixels(
            canvas.width as u16,
            canvas.height as u16,
            changes,
            canvas.palette_bytes(),
            Some(SEE_THROUGH),
        );
        (frame.delay, frame.dispose) = (self.hundredths_a_frame, gif::DisposalMethod::Keep);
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
    let mut encoder = png::Encoder::new(out, canvas.width, canvas.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(canvas.palette_bytes());
    let written = encoder.write_header().and_then(|mut writer| {
        writer
            .write_image_data(&canvas.pixels)
            .and_then(|()| writer.finish())
    });
    Ok(written.map_err(std::io::Error::from)?)
}
