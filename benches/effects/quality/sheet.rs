//! Labelled crops, side by side in one PNG.

use std::{fs::File, io::BufWriter, path::Path};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::picture::Picture;

/// The side of a crop, whose pixels are those of a frame 1920 wide.
const CROP: usize = 300;
const GAP: usize = 6;
const LINE: usize = 18;
/// A crop, two lines of text above it, and the gaps.
const CELL: [usize; 2] = [CROP + GAP, 2 * LINE + CROP + GAP];
const PAPER: u8 = 20;

pub struct Sheet(Picture);

impl Sheet {
    pub fn new(columns: usize, rows: usize) -> Self {
        let (width, height) = (GAP + columns * CELL[0], GAP + rows * CELL[1]);
        Self(Picture { width, height, pixels: vec![[PAPER, PAPER, PAPER, 255]; width * height] })
    }

    /// Fills a cell with the part of `frame` round `middle`. Smaller frames are enlarged without filtering.
    pub fn add(
        &mut self,
        [column, row]: [usize; 2],
        frame: &Picture,
        middle: [f64; 2],
        [title, subtitle]: [&str; 2],
    ) {
        let (left, top) = (GAP + column * CELL[0], GAP + row * CELL[1]);
        self.write([left, top], title, 255);
        self.write([left, top + LINE], subtitle, 160);
        let zoom: usize = (1920 / frame.width).max(1);
        let [from_x, from_y] = frame.place(middle).map(|at| at - CROP / zoom / 2);
        for (x, y) in (0..CROP * CROP).map(|index| (index % CROP, index / CROP)) {
            let pixel: [u8; 4] = frame.pixels[(from_y + y / zoom) * frame.width + from_x + x / zoom];
            self.0.pixels[(top + 2 * LINE + y) * self.0.width + left + x] = pixel;
        }
    }

    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = png::Encoder::new(file, self.0.width as u32, self.0.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.0.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    fn write(&mut self, [mut left, top]: [usize; 2], text: &str, ink: u8) {
        for glyph in
            text.chars().filter_map(|letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16))
        {
            for (index, &coverage) in glyph.pixels().iter().enumerate() {
                let gray: u8 = PAPER + (u32::from(ink - PAPER) * u32::from(coverage) / 255) as u8;
                let (x, y) = (left + index % glyph.width(), top + index / glyph.width());
                self.0.pixels[y * self.0.width + x] = [gray, gray, gray, 255];
            }
            left += glyph.width();
        }
    }
}
