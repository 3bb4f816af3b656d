//! Films a scene through a chain, with frames in flight.

use afterimage::{
    Chain, Frame, FrameFormat, Recorder, Ring, Stage, Transfer, effects,
    gpu::Buffer,
    host::{Frames, Gpu},
    scene::{Moment, Scene, SceneKind},
};

use crate::{
    picture::{decode, desc, encode},
    rig::{destination, read_back},
};

pub const KINDS: [SceneKind; 3] = [SceneKind::Quad, SceneKind::Arena, SceneKind::Flyby];
pub const INTERVAL: f64 = 1.0 / 60.0;

pub type Pixels = Vec<[u8; 4]>;

pub fn at(time: f64) -> Moment {
    Moment { time, interval: INTERVAL, cut: false }
}

/// The frames are first, so that they finish before the rest is dropped.
pub struct Studio {
    pub frames: Frames,
    pub scene: Scene,
    pub chain: Chain,
    pub stage: Stage,
    result: Ring,
    downloads: Vec<Buffer>,
    gpu: Gpu,
}

impl Studio {
    pub fn new(gpu: &Gpu, kind: SceneKind, [width, height]: [u32; 2], samples: u32, specs: &[&str]) -> Self {
        let desc = desc(width, height, FrameFormat::Rgba8);
        let mut chain = Chain::new(gpu.context(), desc).unwrap();
        specs.iter().for_each(|spec| chain.add(effects::parse(spec).unwrap()).unwrap());
        Self {
            // SAFETY: everything that is recorded with is a later field.
            frames: unsafe { Frames::new(gpu, gpu.queue(), 3) }.unwrap(),
            scene: Scene::new(gpu.context(), kind, samples).unwrap(),
            chain,
            stage: Stage::Compute,
            result: Ring::new(gpu.context(), "result", desc, 1).unwrap(),
            downloads: Vec::new(),
            gpu: gpu.clone(),
        }
    }

    /// Records one frame without waiting for it. With no moment, the chain redoes the last frame.
    pub fn step(&mut self, moment: Option<Moment>) -> &mut Self {
        let bytes = destination(&self.gpu, self.result.desc());
        let record = |recorder: &mut Recorder<'_>, _: &mut _| -> afterimage::Result<()> {
            if let Some(moment) = moment {
                let with_motion = self.chain.needs_motion();
                let input = self.chain.input(recorder)?;
                self.scene.record(recorder, input, moment, with_motion)?;
            }
            let frame = Frame { stage: self.stage, motion: self.scene.motion(), ..Frame::default() };
            self.chain.record(recorder, &frame, &mut self.result)?;
            read_back(recorder, self.result.frame(0)?, &bytes);
            Ok(())
        };
        self.frames.submit(record).unwrap();
        self.downloads.push(bytes);
        self
    }

    pub fn resize(&mut self, [width, height]: [u32; 2]) {
        let extent = ash::vk::Extent2D { width, height };
        let resize = |recorder: &mut Recorder<'_>, _: &mut _| {
            self.chain.resize(extent, recorder.retired())?;
            self.result.resize(extent, recorder.retired())
        };
        self.frames.submit(resize).unwrap();
    }

    /// Waits, and returns the results since the last call.
    pub fn results(&mut self) -> Vec<Pixels> {
        self.frames.finish().unwrap();
        self.downloads.drain(..).map(|bytes| bytemuck::cast_slice(bytes.mapped()).to_vec()).collect()
    }

    /// The frame at `time`, after one that came before it.
    pub fn shoot(&mut self, time: f64) -> Pixels {
        self.step(Some(at(time - INTERVAL))).step(Some(at(time))).results().pop().unwrap()
    }
}

/// What a camera would see: the mean, in linear light, of 64 renders across one interval round `time`.
pub fn exposed(studio: &mut Studio, time: f64) -> Vec<[f64; 3]> {
    for index in 0..64 {
        studio.step(Some(at(time + INTERVAL * ((f64::from(index) + 0.5) / 64.0 - 0.5))));
    }
    let (renders, light) = (
        studio.results(),
        (0..=255).map(|code| decode(Transfer::Srgb, f64::from(code) / 255.0)).collect::<Vec<f64>>(),
    );
    let mean = |pixel: usize, c: usize| {
        renders.iter().map(|render| light[usize::from(render[pixel][c])]).sum::<f64>() / 64.0
    };
    (0..renders[0].len())
        .map(|pixel| [0, 1, 2].map(|c| 255.0 * encode(Transfer::Srgb, mean(pixel, c))))
        .collect()
}

pub fn psnr(picture: &[[u8; 4]], reference: &[[f64; 3]]) -> f64 {
    let errors =
        picture.iter().zip(reference).flat_map(|(got, wanted)| (0..3).map(|c| f64::from(got[c]) - wanted[c]));
    let mean_square = errors.map(|error| error * error).sum::<f64>() / (3 * picture.len()) as f64;
    10.0 * (255.0 * 255.0 / mean_square).log10()
}
