//! A frame on the CPU.

use ash::vk;

/// sRGB codes, row by row.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn new(extent: vk::Extent2D, rgba: &[u8]) -> Self {
        Self {
            width: extent.width as usize,
            height: extent.height as usize,
            pixels: bytemuck::cast_slice(rgba).to_vec(),
        }
    }

    /// The pixel at these fractions of the width and the height.
    pub fn place(&self, [x, y]: [f64; 2]) -> [usize; 2] {
        [(x * self.width as f64) as usize, (y * self.height as f64) as usize]
    }

    /// Over red, green and blue, between a left, top, right and bottom that are fractions of the frame.
    pub fn mean_square_error(&self, truth: &Self, region: [f64; 4]) -> f64 {
        let ([left, top], [right, bottom]) =
            (self.place([region[0], region[1]]), self.place([region[2], region[3]]));
        let squares =
            (top..bottom).flat_map(|y| y * self.width + left..y * self.width + right).flat_map(|index| {
                (0..3).map(move |c| u64::from(self.pixels[index][c].abs_diff(truth.pixels[index][c])).pow(2))
            });
        squares.sum::<u64>() as f64 / (3 * (right - left) * (bottom - top)) as f64
    }
}
