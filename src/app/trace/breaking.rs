//! `--break`: weakens one barrier, and shows what the validation layer makes of it.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::{
    record::Subject,
    timeline::{Barrier, Timeline},
};
use crate::{
    app::{cli::print, device::DeviceOptions, exit::Usage},
    effects::params::choose,
    host::Message,
    sync::{Scope, Trace},
};

const NO_HAZARD: u8 = 3;

/// Weakens `only` that scope of the barrier, or else each in a run of its own.
pub(super) fn run(
    subject: &mut Subject,
    device: &DeviceOptions,
    name: &str,
    only: Option<Scope>,
) -> Result<ExitCode> {
    // The timer adds barriers of its own on a software device, which would mask ours.
    let device = DeviceOptions { validate: true, stats: false, ..device.clone() };
    let sees_hazards: Result<bool> = device.instance().map(|instance| instance.sees_hazards());
    // A wrong name is a mistake whatever layer there is.
    let validate: bool = matches!(sees_hazards, Ok(true));
    let intact: Timeline = subject.record(&DeviceOptions { validate, ..device.clone() }, Trace::default())?;
    let names: Vec<&str> = intact.barrier_names();
    let chosen = choose("barrier", name, &names)
        .map_err(|message| Usage(format!("{message} (--list prints those of this pipeline)")))?;
    let name: &str = names[chosen];
    ensure!(
        sees_hazards?,
        "--break needs a newer validation layer, because this one would miss the hazard; install the \
         Vulkan SDK or conda-forge's vulkan-validation-layers, and point VK_LAYER_PATH at it"
    );
    // A report proves something only if there is none while the barrier is whole.
    device.verdict()?;

    let uses: Vec<&Barrier> = intact.barriers().filter(|barrier| barrier.name == name).collect();
    print(format!("{name}: {}\n", uses[0].why))?;
    let mut caught: bool = false;
    for scope in Scope::BOTH.into_iter().filter(|&scope| only.is_none_or(|only| only == scope)) {
        if uses.iter().all(|barrier| barrier.end(scope).is_empty()) {
            print(format!("\nIts {scope} scope is empty already.\n"))?;
            continue;
        }
        // SAFETY: nothing looks at the frames of this run.
        let broken: Timeline = subject.record(&device, unsafe { Trace::weakening(name, scope) })?;
        ensure!(broken.barrier_names().contains(&name), "the run ended before it reached {name}");
        let hazards: Vec<Message> = device.messages.take().into_iter().filter(Message::is_hazard).collect();
        caught |= !hazards.is_empty();
        print(match hazards.first().map(without_advice) {
            Some(first) => format!("\nWith its {scope} scope emptied, the layer reports:\n\n{first}"),
            None => format!("\nWith its {scope} scope emptied, the layer reports no hazard.\n"),
        })?;
    }
    if caught {
        return Ok(ExitCode::SUCCESS);
    }
    log::info!(
        "no hazard was seen; docs/synchronization.md says what validation misses, and what can mask a barrier"
    );
    Ok(ExitCode::from(NO_HAZARD))
}

/// The layer follows a report with advice on mending it, which can be many times as long.
fn without_advice(report: &Message) -> String {
    report
        .to_string()
        .lines()
        .filter(|line| !line.starts_with("Vulkan insight"))
        .flat_map(|line| [line, "\n"])
        .collect()
}
