//! Moving a picture about the frame's centre, a step at a time.

use crate::params;

params! {
    /// One step of movement: scale, then turn, then shift.
    pub struct Transform {
        /// Scale for each step.
        zoom: f64 = 1.0, in 0.1..=10.0;
        /// Extra horizontal scale for each step.
        stretch: f64 = 1.0, in 0.1..=10.0;
        /// Degrees clockwise for each step.
        rotate: f64 = 0.0, in -360.0..=360.0;
        /// Extra degrees at the centre, falling to none at the corners.
        twist: f64 = 0.0, in -720.0..=720.0;
        /// Pixels to the right for each step.
        shift_x: f64 = 0.0, in -16384.0..=16384.0;
        /// Pixels down for each step.
        shift_y: f64 = 0.0, in -16384.0..=16384.0;
    }
}

impl Transform {
    pub(super) fn moves(&self) -> bool {
        *self != Self::default()
    }

    /// `struct Transform` of `shaders/effects/transform.glsl`.
    pub(super) fn constants(&self) -> [f32; 8] {
        let [across, down] = [self.zoom * self.stretch, self.zoom].map(f64::recip);
        let (sine, cosine) = self.rotate.to_radians().sin_cos();
        [across, down, self.shift_x, self.shift_y, cosine, sine, self.twist / 360.0, 0.0]
            .map(|value| value as f32)
    }
}
