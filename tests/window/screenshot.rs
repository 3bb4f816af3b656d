//! Pixels from the screen or from a PNG.

use std::{fs::File, io::BufReader, ops::Range, path::Path};

pub type Rgb = [u8; 3];

#[derive(Clone, Default, PartialEq)]
pub struct Screenshot {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Rgb>,
}

impl Screenshot {
    /// An 8-bit RGB file.
    pub fn load(path: &Path) -> Option<Self> {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
        let mut bytes: Vec<u8> = vec![0; reader.output_buffer_size()?];
        let png::OutputInfo { width, height, .. } = reader.next_frame(&mut bytes).ok()?;
        Some(Self { width, height, pixels: bytes.as_chunks().0.to_vec() })
    }

    pub fn save(&self, path: &Path) -> Option<()> {
        let mut encoder = png::Encoder::new(File::create(path).ok()?, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().ok()?.write_image_data(self.pixels.as_flattened()).ok()
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// Whether the pixel exists and is within 1 code of `colour`.
    pub fn shows(&self, [x, y]: [u32; 2], colour: Rgb) -> bool {
        let near = |found: Rgb| found.iter().zip(colour).all(|(found, wanted)| found.abs_diff(wanted) <= 1);
        x < self.width && y < self.height && near(self.pixels[(y * self.width + x) as usize])
    }

    /// How many pixels of an area show `colour`.
    pub fn count(&self, across: Range<u32>, down: Range<u32>, colour: Rgb) -> usize {
        down.flat_map(|y| across.clone().map(move |x| [x, y])).filter(|&at| self.shows(at, colour)).count()
    }

    /// Whether `picture` is here, within 1 code, with its top left corner `left` pixels from the edge.
    pub fn holds(&self, picture: &Self, left: u32, columns: Range<u32>) -> bool {
        let same =
            |x: u32, y: u32| self.shows([left + x, y], picture.pixels[(y * picture.width + x) as usize]);
        (0..picture.height).all(|y| columns.clone().all(|x| same(x, y)))
    }
}
