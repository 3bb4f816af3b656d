//! `afterimage trace`: what the frame loop records, and what validation says when a barrier is weakened.

mod breaking;
mod lanes;
mod record;
mod svg;
mod text;
mod timeline;

use std::process::ExitCode;

use anyhow::Result;

use self::{record::Subject, timeline::Timeline};
use super::{cli::print, device::DeviceOptions, options::PipelineOptions};
use crate::{effects::params::choose, keywords, sync::Scope};

const EXAMPLES: &str = "\
The loop runs until the ring has wrapped around. Without a window it then resets the history, redoes
a frame and lengthens the ring. With --frames, the timeline shows just those frames. Barriers do not depend
on pictures, so a scene is 160x90 unless --size is given, and only the header of footage is read.

Examples:
  afterimage trace -e motion-blur
  afterimage trace scene:arena -e velocity-blur --msaa 4 --format svg > timeline.svg
  afterimage trace -e onion-skin --list
  afterimage trace -e motion-blur --break ring.reuse
  afterimage trace --window --break swapchain.acquired";

keywords! {
    /// How a timeline is written.
    pub enum Format {
        /// For a terminal.
        #[default]
        Text = "text",
        /// For programs.
        Json = "json",
        /// A diagram, with a lane for each image.
        Svg = "svg",
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Options {
    /// How to write the timeline of passes, barriers, submits and waits
    #[arg(long, value_name = "text|json|svg", default_value_t = Format::Text)]
    format: Format,

    /// Print the names of this pipeline's barriers, one a line
    #[arg(long, conflicts_with_all = ["format", "broken"])]
    list: bool,

    /// Weaken this barrier under validation, and print the layer's report. Exit 3 if it sees no hazard
    #[arg(long = "break", value_name = "NAME", conflicts_with = "format")]
    broken: Option<String>,

    /// The end of the barrier that --break weakens [default: each in turn]
    #[arg(long, value_name = "source|destination", value_parser = scope, requires = "broken")]
    scope: Option<Scope>,

    /// Trace the loop of `play`, with its window and swapchain, in place of that of `render`
    #[arg(long)]
    window: bool,

    #[command(flatten)]
    pipeline: PipelineOptions,

    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    let only_timeline: bool = !options.list && options.broken.is_none();
    let mut subject = Subject::open(&options.pipeline, only_timeline, options.window)?;
    if let Some(name) = &options.broken {
        return breaking::run(&mut subject, &options.device, name, options.scope);
    }
    let timeline: Timeline = subject.record(&options.device, Default::default())?;
    options.device.verdict()?;
    print(match options.format {
        _ if options.list => timeline.barrier_names().iter().map(|name| format!("{name}\n")).collect(),
        Format::Text => text::write(&timeline),
        Format::Json => serde_json::to_string_pretty(&timeline)? + "\n",
        Format::Svg => svg::write(&timeline),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn scope(text: &str) -> Result<Scope, String> {
    Ok(Scope::BOTH[choose("scope", text, &Scope::BOTH.map(|scope| scope.to_string()))?])
}
