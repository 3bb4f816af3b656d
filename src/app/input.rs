//! The input, opened as far as it can be without a device.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::options::PipelineOptions;
use crate::{
    effects::Rate,
    media::{self, Colour, FrameReader, Pixels, ReadOptions, Video},
    scene::SceneKind,
};

const SCENE_SIZE: vk::Extent2D = vk::Extent2D { width: 1280, height: 720 };

pub(super) enum Input {
    Scene(SceneKind, Video),
    Footage(Arc<dyn FrameReader>),
}

impl Input {
    pub(super) fn open(options: &PipelineOptions) -> Result<Self> {
        let Some(kind) = options.scene()? else {
            let corrections =
                ReadOptions { rate: options.input_fps, matrix: options.matrix, range: options.range };
            return Ok(Self::Footage(media::open(&options.input, &corrections)?.into()));
        };
        let vk::Extent2D { width, height } = options.size.unwrap_or(SCENE_SIZE);
        let video = Video {
            width,
            height,
            pixels: Pixels::Rgb { bits: 8, alpha: false },
            rate: options.input_fps.unwrap_or(Rate::SIXTY),
            pixel_aspect: (1, 1),
            colour: Colour::untagged(width, height),
            frames: None,
        };
        Ok(Self::Scene(kind, video))
    }

    pub(super) fn video(&self) -> &Video {
        match self {
            Self::Scene(_, video) => video,
            Self::Footage(reader) => reader.video(),
        }
    }
}
