//! `cargo bench`: every effect on GPU timestamps, beside the textbook method and the device's copy
//! bandwidth. The built program also runs by itself. `docs/benchmarks.md` has the method.

mod bandwidth;
mod bench;
mod case;
mod footage;
mod plot;
mod quality;
mod report;
mod sync;
mod tables;
mod targets;

use std::path::PathBuf;

use afterimage::host::{Gpu, GpuOptions, Instance, InstanceOptions};
use anyhow::Result;
use clap::Parser;

use self::{bench::Bench, report::Report};

/// One part of the report.
type Section = fn(&mut Bench, &mut Report) -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("targets", targets::section),
    ("effects", tables::effects),
    ("history", tables::history),
    ("shapes", tables::shapes),
    ("sync", sync::section),
    ("quality", quality::section),
];

#[derive(Parser)]
#[command(about = "Times afterimage's effects with GPU timestamps")]
struct Options {
    /// The sections to run [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(SECTIONS.iter().map(|(name, _)| name)))]
    sections: Vec<String>,
    /// The device's number, or part of its name
    #[arg(long)]
    device: Option<String>,
    /// The folder for the tables, JSON and pictures
    #[arg(long, default_value = "target/bench")]
    output: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let instance = Instance::new(InstanceOptions::default())?;
    let gpu = Gpu::open(&instance, options.device.as_deref(), GpuOptions::default())?;
    let mut report = Report::new(&options.output, &gpu.adapter().name)?;
    let mut bench = Bench::new(gpu, &options.output)?;
    report.fact("copy bandwidth in GB/s", bench.bandwidth / 1e9);
    for (name, section) in SECTIONS {
        if options.sections.is_empty() || options.sections.iter().any(|chosen| chosen == name) {
            section(&mut bench, &mut report)?;
        }
    }
    report.data("cases", bench.to_json());
    report.finish()
}
