//! `afterimage render`: the pipeline into a file or a pipe.

use std::{path::PathBuf, thread};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{
    device::DeviceOptions,
    exit::{self, Usage},
    frame_loop::FrameLoop,
    input::Input,
    options::PipelineOptions,
    pipeline::Pipeline,
};
use crate::{
    host::Gpu,
    media::{self, Chroma, Pixels, WriteOptions},
};

const SCENE_FRAMES: u64 = 120;

const EXAMPLES: &str = "\
Examples:
  afterimage render clip.mp4 -e motion-blur:frames=8 -o out.mp4
  afterimage render game-240fps.mkv --fps 60 -o smooth.mp4
  afterimage render scene:arena --input-fps 960 --fps 60 --shutter 180 -o frames/%04d.png
  ffmpeg -i clip.mp4 -f yuv4mpegpipe - | afterimage render - -e channel-delay -o out.y4m";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Options {
    /// A video (.mp4 .mkv .mov .webm .gif .y4m), out/%04d.png, out.png for the last frame, or - for Y4M
    #[arg(short, long)]
    output: PathBuf,

    /// Replace an existing output
    #[arg(short = 'y', long)]
    overwrite: bool,

    /// FFmpeg arguments, in place of the default ones for the video encoder
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    encoder_args: Option<String>,

    #[command(flatten)]
    pipeline: PipelineOptions,

    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    media::check_output(&options.output).map_err(Usage::of)?;
    let split_words =
        |text: &str| shlex::split(text).ok_or(Usage::of("--encoder-args has a quote that is not closed"));
    let encoder_args: Option<Vec<String>> = options.encoder_args.as_deref().map(split_words).transpose()?;
    let effects = options.pipeline.checked_effects()?;
    let is_scene: bool = options.pipeline.scene()?.is_some();
    let range = PipelineOptions {
        frames: options.pipeline.frames.or(is_scene.then_some(SCENE_FRAMES)),
        ..options.pipeline.clone()
    };

    // A GPU takes long enough to open that probing the input and starting the encoder fit beside it.
    let device: DeviceOptions = options.device.clone();
    let opening = thread::spawn(move || device.headless());
    let ends = Input::open(&range).and_then(|input| {
        exit::catch_interrupts()?;
        let mut video = Pipeline::output_of(&range, input.video());
        if let Pixels::Yuv { chroma: chroma @ Chroma::Gray, .. } = &mut video.pixels
            && effects.iter().any(|effect| effect.adds_colour())
        {
            *chroma = Chroma::C444;
        }
        let how = WriteOptions {
            overwrite: options.overwrite,
            matrix: range.matrix,
            encoder_args,
            input: (!is_scene).then(|| range.input.clone()),
            start: range.start,
            frames: range.frames,
        };
        Ok((input, media::create(&options.output, &video, &how)?, video))
    });
    let gpu: Result<Gpu> = opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let ((input, writer, video), gpu) = (ends?, gpu?);
    let mut frame_loop = FrameLoop::new(gpu, &range, &options.device, input, effects, writer)?;

    let end: Option<u64> = range.frames.map(|count| range.start + count);
    let last: Option<u64> = [end, video.frames].into_iter().flatten().min();
    let progress = progress_bar(last.map(|end| end.saturating_sub(frame_loop.position())))?;
    let mut written: bool = false;
    while end.is_none_or(|end| frame_loop.position() < end) && frame_loop.step()? {
        written = frame_loop.position() > range.start;
        progress.inc(1);
    }
    ensure!(written || range.start == 0, "--start {} is past the end of the input", range.start);
    ensure!(written, "the input has no frames");
    frame_loop.drain()?;
    options.device.verdict()?;
    progress.finish_and_clear();
    frame_loop.finish()?;
    options.device.verdict()
}

/// It shows only if standard error is a terminal.
fn progress_bar(frames: Option<u64>) -> Result<ProgressBar> {
    let (bar, template) = match frames {
        Some(frames) => (ProgressBar::new(frames), "{wide_bar} {pos}/{len} frames, {per_sec:0}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {pos} frames, {per_sec:0}"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
}
