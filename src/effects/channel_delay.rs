//! `channel-delay`: red, green and blue from different moments.

use super::{Effect, Job, Pass, Preset, built_in};
use crate::{Result, keywords, params, sync::Recorder};

keywords! {
    /// How the delayed channels join the present frame, as in an image editor's layers.
    pub enum Blend {
        /// The delayed channels alone.
        #[default]
        Replace = "replace",
        /// The sum, up to 1.
        Add = "add",
        /// The product.
        Multiply = "multiply",
        /// The inverse of the product of the inverses.
        Screen = "screen",
        /// The absolute difference.
        Difference = "difference",
        /// Multiply in the shadows and screen in the highlights.
        Overlay = "overlay",
        /// The greater.
        Lighten = "lighten",
        /// The lesser.
        Darken = "darken",
    }
}

params! {
    /// Red, green and blue from different moments, on encoded values.
    pub struct ChannelDelay {
        /// How many frames back red comes from.
        red: u32 = 0, in 0..=1023;
        /// How many frames back green comes from.
        green: u32 = 2, in 0..=1023;
        /// How many frames back blue comes from.
        blue: u32 = 4, in 0..=1023;
        /// Take each channel from its frame's luma.
        gray: bool = false;
        /// Show the differences between the frames instead.
        motion: bool = false;
        /// Soften the channels, over up to 1% of the height.
        smoothing: f64 = 0.0, in 0.0..=1.0;
        /// Red's gain. Below zero it is inverted.
        red_gain: f64 = 1.0, in -2.0..=2.0;
        /// Green's gain. Below zero it is inverted.
        green_gain: f64 = 1.0, in -2.0..=2.0;
        /// Blue's gain. Below zero it is inverted.
        blue_gain: f64 = 1.0, in -2.0..=2.0;
        /// The level below which channels turn black.
        threshold: f64 = 0.0, in 0.0..=0.99;
        /// How the channels join the present frame.
        blend: Blend = Blend::Replace;
        /// How much of the blend shows.
        intensity: f64 = 1.0, in 0.0..=1.0;
        /// How bright the present frame is under the blend.
        input_mix: f64 = 1.0, in 0.0..=1.0;
        /// Lift faint trails.
        fade: f64 = 0.0, in 0.0..=1.0;
    }
}

impl Effect for ChannelDelay {
    const NAME: &'static str = "channel-delay";
    const SUMMARY: &'static str = "Red, green and blue from different moments";
    const PRESETS: &'static [Preset] = &[
        Preset { name: "prism", settings: "" },
        Preset { name: "classic", settings: "gray=true,motion=true,input-mix=0" },
        Preset { name: "reverse", settings: "red=4,blue=0,gray=true,motion=true,input-mix=0" },
        Preset {
            name: "subtle",
            settings: "green=1,blue=2,gray=true,motion=true,blend=add,intensity=0.5,input-mix=0",
        },
        Preset { name: "extreme", settings: "green=4,blue=8,motion=true,blend=add,input-mix=0" },
        Preset {
            name: "rgb-trails",
            settings: "green=3,blue=6,motion=true,blend=screen,intensity=0.8,input-mix=0",
        },
        Preset { name: "strobe", settings: "green=0,blue=1,motion=true,blend=difference,input-mix=0" },
    ];
    type State = Pass;

    fn start() -> Pass {
        built_in!(Self::NAME, "effects/channel_delay").on_encoded_values().with_rows(2)
    }

    fn adds_colour(&self) -> bool {
        true
    }

    fn history(&self) -> u32 {
        self.red.max(self.green).max(self.blue).saturating_add(1)
    }

    fn reads(&self, age: u32) -> bool {
        [0, self.red, self.green, self.blue].contains(&age)
    }

    fn record(&self, pass: &mut Pass, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct Params {
            delays: [u32; 3],
            smoothing_distance: u32,
            gains: [f32; 3],
            smoothing: f32,
            threshold: f32,
            input_mix: f32,
            intensity: f32,
            exponent: f32,
        }
        let params = Params {
            delays: [self.red, self.green, self.blue],
            smoothing_distance: (self.smoothing * f64::from(job.input.desc().extent.height) / 100.0).ceil()
                as u32,
            gains: [self.red_gain, self.green_gain, self.blue_gain].map(|gain| gain as f32),
            smoothing: self.smoothing as f32,
            threshold: self.threshold as f32,
            input_mix: self.input_mix as f32,
            intensity: self.intensity as f32,
            exponent: (1.0 - self.fade / 2.0) as f32,
        };
        let variants = [
            self.gray.into(),
            self.motion.into(),
            (self.smoothing > 0.0).into(),
            self.blend as u32,
            (self.fade > 0.0).into(),
        ];
        pass.prepare(job, variants)?.record(recorder, &params, &[]);
        Ok(())
    }
}
