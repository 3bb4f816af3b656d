//! The options that `play`, `render` and `trace` share.

use std::path::PathBuf;

use anyhow::Result;
use ash::vk;

use super::exit::Usage;
use crate::{
    Alpha, Error, FrameDesc, FrameFormat, Light, Stage,
    effects::{self, AnyEffect, MAX_EFFECTS, Rate, Shape, Shutter},
    history::MAX_SIDE,
    media::{Matrix, Range},
    scene::SceneKind,
};

/// A source and what is done to it.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct PipelineOptions {
    /// scene:quad, scene:arena or scene:flyby; a video; PNG frames (in/ or in/%04d.png); or - for Y4M
    #[arg(default_value = "scene:quad")]
    pub(super) input: PathBuf,

    /// An effect; repeat it to chain them. `afterimage effects` lists them
    #[arg(short, long = "effect", value_name = "NAME[:KEY=VALUE,...]")]
    pub(super) effects: Vec<String>,

    /// Show the input left of the middle and the result right of it
    #[arg(long)]
    pub(super) split: bool,

    /// Average linear light, or encoded values as FFmpeg's tmix does
    #[arg(long, value_name = "linear|encoded", default_value = "linear", value_parser = light)]
    pub(super) light: Light,

    /// The shader stage that runs the effects; the results agree
    #[arg(long, value_name = "auto|fragment|compute", default_value_t = Stage::Auto)]
    pub(super) stage: Stage,

    /// A scene's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size, help_heading = "Input")]
    pub(super) size: Option<vk::Extent2D>,

    /// A scene's samples per pixel [default: 1]
    #[arg(long, value_name = "N", value_parser = samples, help_heading = "Input")]
    pub(super) msaa: Option<u32>,

    /// The rate of a scene or of PNG frames, such as 60, 29.97 or 30000/1001 [default: 60]
    #[arg(long, value_name = "R", help_heading = "Input")]
    pub(super) input_fps: Option<Rate>,

    /// Override the input's YUV matrix
    #[arg(long, value_name = "bt601|bt709|bt2020", help_heading = "Input")]
    pub(super) matrix: Option<Matrix>,

    /// Override the input's YUV range
    #[arg(long, value_name = "limited|full", help_heading = "Input")]
    pub(super) range: Option<Range>,

    /// Blend to this rate, before the effects
    #[arg(long, value_name = "R", help_heading = "Time")]
    pub(super) fps: Option<Rate>,

    /// The exposure of each blended frame, where 360 is one frame [default: 360]
    #[arg(long, value_name = "DEG", value_parser = degrees, help_heading = "Time")]
    pub(super) shutter: Option<f64>,

    /// equal, ascending, descending, pyramid or gaussian, across the exposure [default: equal]
    #[arg(long, value_name = "W", help_heading = "Time")]
    pub(super) shutter_weights: Option<Shape>,

    /// The first output frame, counted from 0; a range equals the same frames of a whole run
    #[arg(long, value_name = "N", default_value_t, value_parser = clap::value_parser!(u64).range(..=u64::from(u32::MAX)), help_heading = "Time")]
    pub(super) start: u64,

    /// How many frames to output [default: all, or 120 when rendering a scene]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=u64::from(u32::MAX)), help_heading = "Time")]
    pub(super) frames: Option<u64>,
}

impl PipelineOptions {
    /// The scene that the input names, if it names one.
    pub(super) fn scene(&self) -> Result<Option<SceneKind>> {
        let input: String = self.input.to_string_lossy().to_lowercase();
        let Some(name) = input.strip_prefix("scene:").filter(|_| !self.input.exists()) else {
            return Ok(None);
        };
        effects::params::choose("scene", name, SceneKind::KEYWORDS).map_err(Usage)?;
        Ok(name.parse().ok())
    }

    /// The blend from `input` to the output's rate, if any was asked for.
    pub(super) fn shutter(&self, input: Rate) -> Option<Shutter> {
        (self.fps.is_some() || self.shutter.is_some() || self.shutter_weights.is_some()).then(|| Shutter {
            input,
            output: self.fps.unwrap_or(input),
            degrees: self.shutter.unwrap_or(360.0),
            shape: self.shutter_weights.unwrap_or_default(),
        })
    }

    /// Refuses whatever can be refused before the input or a device is opened, and returns the effects.
    pub(super) fn checked_effects(&self) -> Result<Vec<Box<dyn AnyEffect>>> {
        Error::check_limit("effects in a chain", self.effects.len() as u64, MAX_EFFECTS as u64)
            .map_err(Usage::of)?;
        let is_scene: bool = self.scene()?.is_some();
        if is_scene {
            let shutter: Option<Shutter> = self.shutter(self.input_fps.unwrap_or(Rate::SIXTY));
            shutter.map(|shutter| shutter.history()).transpose().map_err(Usage::of)?;
        } else if self.size.is_some() || self.msaa.is_some() {
            return Err(Usage::of("--size and --msaa are for scenes; footage keeps its own size").into());
        }
        let mut effects: Vec<Box<dyn AnyEffect>> =
            self.effects.iter().map(|text| effects::parse(text)).collect::<Result<_, _>>()?;
        // Footage may turn out to have alpha.
        let alpha: Alpha = if is_scene { Alpha::Opaque } else { Alpha::Straight };
        let frames = FrameDesc { alpha, ..FrameDesc::new(vk::Extent2D::default(), FrameFormat::Rgba8) };
        for effect in &mut effects {
            match effect.check(frames, is_scene) {
                Err(error @ Error::Unsuitable { .. }) => return Err(Usage::of(error).into()),
                other => other?,
            }
        }
        Ok(effects)
    }
}

fn light(text: &str) -> Result<Light, String> {
    Ok([Light::Linear, Light::Encoded][effects::params::choose("keyword", text, &["linear", "encoded"])?])
}

fn size(text: &str) -> Result<vk::Extent2D, String> {
    let side = |side: &str| -> Option<u64> { side.trim().parse().ok().filter(|&pixels| pixels > 0) };
    let sides =
        text.split_once(['x', 'X', '×', ':']).and_then(|(width, height)| side(width).zip(side(height)));
    let (width, height) = sides.ok_or("write a width and a height above zero, such as 1920x1080")?;
    Error::check_limit("pixels a side", width.max(height), MAX_SIDE).map_err(|error| error.to_string())?;
    Ok(vk::Extent2D { width: width as u32, height: height as u32 })
}

fn samples(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|&count: &u32| count.is_power_of_two() && count <= 64)
        .ok_or("write 1, 2, 4, 8, 16, 32 or 64")
}

fn degrees(text: &str) -> Result<f64, &'static str> {
    let number: Option<f64> = text.trim_end_matches('°').parse().ok();
    number
        .filter(|degrees| (0.0..f64::INFINITY).contains(degrees))
        .ok_or("write a number of degrees that is not negative")
}
