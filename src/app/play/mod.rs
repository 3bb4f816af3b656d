//! `afterimage play` and the demos: the pipeline in a window.

mod clock;
mod command;
mod edit;
mod events;
mod keys;
mod painter;
mod panel;
mod player;
mod rack;
mod snapshot;
mod window;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use anyhow::Result;
use ash::vk;
use clap::Parser;

pub(super) use self::events::Desktop;
use self::{
    edit::Edit,
    rack::Comparison,
    window::{Launch, Viewer},
};
use super::{device::DeviceOptions, exit, input::Input, options::PipelineOptions};
use crate::{
    Stage,
    effects::{AnyEffect, params::choose},
    present::{Call, Fault},
    scene::SceneKind,
};

const EXAMPLES: &str = "\
Examples:
  afterimage play -e onion-skin
  afterimage play scene:arena -e velocity-blur:shutter=180 --split
  afterimage play clip.mp4 -e channel-delay:preset=classic
  ffmpeg -f v4l2 -i /dev/video0 -pix_fmt yuv420p -f yuv4mpegpipe - | afterimage play - -e motion-extract";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Options {
    #[command(flatten)]
    pipeline: PipelineOptions,

    #[command(flatten)]
    device: DeviceOptions,

    /// For tests: make a swapchain call report a result once in N frames
    #[arg(long, hide = true, value_name = "CALL:RESULT:N", value_parser = fault)]
    fail_on_purpose: Vec<Fault>,
}

/// Shows one effect on a scene, split down the middle.
#[derive(Parser)]
#[command(version)]
struct DemoOptions {
    /// Close after this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,

    #[command(flatten)]
    device: DeviceOptions,
}

/// What a key or a control asks for.
#[derive(Clone, Debug)]
enum Action {
    TogglePause,
    Step,
    Reset,
    ToggleFreeze,
    /// To this frame.
    Seek(u64),
    /// By this many seconds.
    Skip(f64),
    Open(PathBuf),
    Edit(Edit),
    Compare(Comparison),
    MoveSplit(f64),
    TogglePanel,
    ToggleFullScreen,
    LeaveFullScreen,
    SavePng,
    CopyCommand,
    Quit,
}

/// Runs a window until it is closed or has shown `--frames`, and leaves what validation reported in `device`.
pub(super) fn show(
    desktop: &mut Desktop,
    options: &PipelineOptions,
    device: &DeviceOptions,
    input: Input,
) -> Result<()> {
    desktop.run(launch_with(options, device, options.checked_effects()?, input))
}

pub(super) fn run(options: &Options) -> Result<()> {
    let launch =
        Launch { faults: options.fail_on_purpose.clone(), ..launch(&options.pipeline, &options.device)? };
    watched(launch)
}

/// Runs the window. Validation's reports count after a failure too, which must also clean up rightly.
fn watched(launch: Launch) -> Result<()> {
    let device: DeviceOptions = launch.device.clone();
    match (Desktop::connect()?.run(launch), device.verdict()) {
        (Err(failure), Err(reports)) => Err(reports.context(failure)),
        (outcome, verdict) => outcome.and(verdict),
    }
}

/// The whole of a demo program: reads `--frames` and `--device` from the command line, and shows
/// `scene` in a window, with `effect` on the right half. Tab opens the panel.
pub fn demo(scene: SceneKind, effect: impl Into<Box<dyn AnyEffect>>) -> ExitCode {
    /// Gives the options that a demo does not take their defaults.
    #[derive(Parser)]
    struct Defaults {
        #[command(flatten)]
        pipeline: PipelineOptions,
    }

    exit::run(|| {
        let DemoOptions { frames, device } = DemoOptions::parse();
        let defaults: PipelineOptions = Defaults::parse_from(["demo", &format!("scene:{scene}")]).pipeline;
        let options = PipelineOptions { split: true, stage: Stage::Fragment, frames, ..defaults };
        watched(Launch { effects: vec![effect.into()], panel: false, ..launch(&options, &device)? })?;
        Ok(ExitCode::SUCCESS)
    })
}

/// Whatever can be refused is refused here, before a window appears.
fn launch(options: &PipelineOptions, device: &DeviceOptions) -> Result<Launch> {
    let effects: Vec<Box<dyn AnyEffect>> = options.checked_effects()?;
    Ok(launch_with(options, device, effects, Input::open(options)?))
}

fn launch_with(
    options: &PipelineOptions,
    device: &DeviceOptions,
    effects: Vec<Box<dyn AnyEffect>>,
    input: Input,
) -> Launch {
    Launch {
        options: options.clone(),
        device: device.clone(),
        input,
        opened: Instant::now(),
        effects,
        faults: Vec::new(),
        panel: true,
    }
}

fn fault(text: &str) -> Result<Fault, String> {
    use vk::Result as R;
    let [call, result, period] = text.split(':').collect::<Vec<&str>>()[..] else {
        return Err("write it as in acquire:out-of-date:5".to_owned());
    };
    let results = [
        R::SUBOPTIMAL_KHR,
        R::ERROR_OUT_OF_DATE_KHR,
        R::ERROR_OUT_OF_DEVICE_MEMORY,
        R::ERROR_DEVICE_LOST,
        R::ERROR_UNKNOWN,
    ];
    Ok(Fault {
        call: [Call::Acquire, Call::Present][choose("call", call, &["acquire", "present"])?],
        result: results[choose(
            "result",
            result,
            &["suboptimal", "out-of-date", "out-of-memory", "device-lost", "unknown"],
        )?],
        period: period.parse().map_err(|_| format!("\"{period}\" is not a number of frames"))?,
    })
}
